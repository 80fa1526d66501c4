// Package anomaly watches a stream of numbers or symbols, and raises an alarm when it leaves its
// usual ways.
//
// A [Watcher] from [New] learns a hidden Markov model as the rows arrive. One from
// [Model.NewWatcher] keeps to what [Train] found in normal data. Either takes a few kilobytes,
// allocates nothing once it has met its states, and can be saved and resumed.
//
// The model turns each row into a few signals, such as its surprise. Each signal has a gauge, which
// knows how far it usually strays. A row's score is the highest reading of any gauge, and its
// [Cause] names that gauge.
package anomaly
