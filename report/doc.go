// Package report shows a model and its data to a person.
//
// A [Page] is one HTML file that works offline, with the series, the states and checks of the fit.
// [States], [Forecast], [Alarms], [Lives] and [Repetitions] each make a figure, to be saved as SVG
// or PNG. [Dot] and [Sentences] describe the chain alone.
package report
