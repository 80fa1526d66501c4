package cli

import (
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/report"
	"github.com/gohmm/hmm/table"
)

func init() { register("report", reportCommand) }

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report MODEL DATA -o PAGE.html",
		Short: "Make a web page that shows a model on some data",
		Long: `Write one HTML file that works offline. It has the series coloured by state, with zoom; the
probability of each state; the state graph; each state's values and lengths of stay against
the model's; checks of the residuals; and what "hmm fit" recorded of the training.`,
		Example: `  hmm report nile.json examples/nile.csv -o nile.html
  hmm report wear.json engines.csv --sequence unit --title "Fleet B" -o fleet.html`,
		Args: arguments("MODEL", "DATA"),
	}
	in, output := addInput(cmd), cmd.Flags().StringP("output", "o", "", "write the page to `FILE`")
	title := cmd.Flags().String("title", "", "the page's heading `TEXT` (default: from the name of DATA)")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	in.options.Clock = true
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if err := checkNotInput(*output, args...); err != nil {
			return err
		}
		m, err := loadTrained(args[0])
		if err != nil {
			return err
		}
		if *title == "" && args[1] != "-" {
			*title = "Hidden states in " + filepath.Base(args[1])
		}
		return in.read(args[1], shapeOfTrained(m), func(r *table.Reader) error {
			d, err := readDataset(r)
			if err != nil {
				return err
			}
			page := report.Page{
				Title: *title, Model: m.Model, Training: m.Training, Data: d.Data, Timeline: timelineOf(r, d.rows, d.groups),
				Workers: workers(cmd), Seed: seed(cmd),
			}
			return writeFile(*output, func(w io.Writer) error { return d.locate(page.Write(w)) })
		})
	})
	return cmd
}
