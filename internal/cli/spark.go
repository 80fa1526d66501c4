package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/spark"
	"github.com/gohmm/hmm/table"
)

func init() {
	register("spark", func() *cobra.Command {
		return group("spark", "Fit, score and decode on an Apache Spark cluster",
			sparkFitCommand(),
			sparkApplyCommand("score", "Give the log-likelihood of each sequence", (*spark.Cluster).Score),
			sparkApplyCommand("decode", "Give each row its state on the most likely path", (*spark.Cluster).Decode),
			sparkTaskCommand())
	})
}

const sparkHelp = `DATA is CSV with a header, or Parquet: files, folders or patterns that every executor can read.
Rows are grouped by --sequence across all files, and ordered by --time if it is given.
What follows -- goes to spark-submit, which must be on the PATH or in $SPARK_HOME.`

// cluster holds the flags that every spark command has.
type cluster struct {
	in              *input
	master, program string
	partitions      positive
}

// addCluster gives a command those flags and its arguments, and takes away the flags that Spark has no use for.
func addCluster(in *input, names []string, without ...string) *cluster {
	c, cmd := &cluster{in: in}, in.cmd
	flags := cmd.Flags()
	flags.StringVar(&c.master, "master", "", "the cluster's `URL`, such as yarn or spark://host:7077 (default: Spark's own)")
	flags.Var(&c.partitions, "partitions", "cut the data into `N` tasks (default: one for each core, or for each 128 MB)")
	flags.StringVar(&c.program, "program", "", "ship this `FILE` to the executors, if they need hmm built for another system")
	flags.Lookup("time").Usage = "order each sequence by this `COLUMN`, of numbers or ISO 8601 times"
	cobra.CheckErr(cmd.MarkFlagRequired("sequence"))
	without = append(without, "lengths", "skip", "encoding", "delimiter", "header")
	for _, name := range without {
		cobra.CheckErr(flags.MarkHidden(name))
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if i := slices.IndexFunc(without, flags.Changed); i >= 0 {
			return fmt.Errorf("--%s does not go with Spark", without[i])
		}
		own, passed := c.split(args)
		if slices.ContainsFunc(passed, func(option string) bool { return strings.HasPrefix(option, "--deploy-mode") }) {
			return errors.New("the driver runs on this machine, so leave out --deploy-mode")
		}
		return arguments(names...)(cmd, own)
	}
	return c
}

// split parts hmm's arguments from those of spark-submit.
func (c *cluster) split(args []string) (own, passed []string) {
	if dash := c.in.cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// use starts Spark on some data, and ends it afterwards or at Ctrl-C.
func (c *cluster) use(data []string, work func(context.Context, *spark.Cluster) error) (err error) {
	progress.end() // Spark has a log of its own
	o := c.in.options
	job := spark.Job{
		Data: data, Sequence: o.Sequence, Time: o.Time, Partitions: int(c.partitions), Program: c.program, Log: os.Stderr,
		Decimal: map[table.Decimal]string{table.DecimalPoint: "point", table.DecimalComma: "comma"}[o.Decimal],
	}
	if _, job.Submit = c.split(c.in.cmd.Flags().Args()); c.master != "" {
		job.Submit = append([]string{"--master", c.master}, job.Submit...)
	}
	if job.Program == "" {
		if job.Program, err = os.Executable(); err != nil {
			return err
		}
	}
	ctx, stop := signal.NotifyContext(c.in.cmd.Context(), interrupts...)
	defer stop()
	running, err := spark.Start(ctx, job)
	if err != nil {
		return err
	}
	defer running.Close()
	return work(ctx, running)
}

func sparkApplyCommand(name, short string, apply func(*spark.Cluster, context.Context, *hmm.Model, []string, string) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " MODEL DATA... --sequence COLUMN -o FOLDER [-- OPTIONS]",
		Short: short,
		Long: `Do what "hmm ` + name + `" does, on a cluster. The results are CSV files with a header each,
in a new folder, and in no fixed order of sequences.

` + sparkHelp,
		Example: "  hmm spark " + name + " model.json hdfs:///visits --sequence user --time at --master yarn -o hdfs:///results",
	}
	c := addCluster(addInput(cmd), []string{"MODEL", "DATA..."})
	folder := cmd.Flags().StringP("output", "o", "", "write to `FOLDER`, which must not exist")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.RunE = action(func(_ *cobra.Command, args []string) error {
		args, _ = c.split(args)
		m, err := loadModel(args[0])
		if err != nil {
			return err
		}
		return c.use(args[1:], func(ctx context.Context, running *spark.Cluster) error {
			return apply(running, ctx, m, c.in.options.Columns, *folder)
		})
	})
	return cmd
}
