package cli

import "github.com/spf13/cobra"

func init() { register(showCommand) }

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show MODEL",
		Short: "Describe a model for a person to read",
		Long: `Check a model and describe it: how likely each state is at the start, how long it lasts,
what it emits and where it leads. Numbers are rounded; --json prints the model in full.`,
		Example: "  hmm show nile.json",
		Args:    arguments("MODEL"),
	}
	asJSON := cmd.Flags().Bool("json", false, "print the model file, checked and at full precision")
	path := cmd.Flags().StringP("output", "o", "", "write to `FILE`")
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		if err := checkNotInput(*path, args...); err != nil {
			return err
		}
		m, err := loadModel(args[0])
		if err != nil {
			return err
		}
		if *asJSON {
			return writeFile(*path, m.Save)
		}
		return printText(*path, headline(m)+"\n\n"+describeStates(m)+"\n"+describeTransitions(m))
	})
	return cmd
}
