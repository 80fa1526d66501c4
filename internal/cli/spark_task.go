package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/spark"
	"github.com/gohmm/hmm/table"
)

// sparkTaskCommand is what the driver runs on an executor, with a partition on standard input.
func sparkTaskCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "task pack|estep|score|decode MODEL", Hidden: true, Args: arguments("TASK", "MODEL")}
	in, shard := addInput(cmd), cmd.Flags().String("shard", "", "the partition's `NAME`")
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		m, err := loadModel(args[1])
		if err != nil {
			return err
		}
		if args[0] == "estep" {
			return gatherPartition(cmd, m, *shard)
		}
		task := map[string]func(job) error{"pack": packPartition, "score": score, "decode": (&decoder{plot: new(plot)}).run}[args[0]]
		if task == nil {
			return wrongCall(fmt.Sprintf("there is no task %q", args[0]))
		}
		err = in.parse(os.Stdin, "the data", shapeOf(m), func(r *table.Reader) error {
			return task(job{model: m, reader: r, writer: table.NewWriter(os.Stdout, table.CSV, workers(cmd)), workers: workers(cmd)})
		})
		if e, ok := errors.AsType[*table.Error](err); ok {
			e.Line = 0 // of a partition, and of no file
		}
		return err
	})
	return cmd
}

func packPartition(j job) error {
	d, err := readDataset(j.reader)
	if err != nil {
		return err
	}
	return spark.Partition{Data: d.Data, Names: j.reader.Sequences()}.Save(os.Stdout)
}

func gatherPartition(cmd *cobra.Command, m *hmm.Model, shard string) error {
	partition, err := spark.LoadPartition(os.Stdin)
	if err != nil {
		return err
	}
	statistics, err := m.Expect(cmd.Context(), partition.Data, shard, hmm.Workers(workers(cmd)))
	if err != nil {
		return partition.Locate(err)
	}
	return statistics.Save(os.Stdout)
}
