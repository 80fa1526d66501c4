package cli

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/table"
)

func init() { register("estep", estepCommand) }

func estepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "estep MODEL DATA... -o STATS",
		Short: "Gather the statistics of one shard of the data, for mstep",
		Long: `Do the first half of an EM update on one shard: whole sequences, in any number of files.

Run it for every shard, on any machines, and give all the results to "hmm mstep".`,
		Example: `  hmm estep model.json part-0.csv --sequence user --shard 0 -o 0.stats
  hmm mstep model.json *.stats --shards 8 -o next.json`,
		Args: arguments("MODEL", "DATA..."),
	}
	in := addInput(cmd)
	addMemory(cmd, 0)
	output := cmd.Flags().StringP("output", "o", "", "save the statistics to `FILE`")
	shard := cmd.Flags().String("shard", "", "a `NAME` or number that no other shard has (default: a checksum of its values)")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		if isStdout(*output) && isTerminal(os.Stdout) {
			return wrongCall("statistics are binary; send them to a file or a pipe")
		}
		m, err := loadTrained(args[0])
		if err != nil {
			return err
		}
		if err := checkNotInput(*output, args...); err != nil {
			return err
		}
		return in.readSeveral(args[1:], shapeOfTrained(m), func(r *table.Reader) error {
			d, err := readDataset(r)
			if err != nil {
				return err
			}
			if *shard == "" {
				*shard = d.checksum()
			}
			statistics, err := m.Expect(cmd.Context(), d.Data, *shard, hmm.Workers(workers(cmd)))
			if err != nil {
				return d.locate(err)
			}
			return writeFile(*output, statistics.Save)
		})
	})
	return cmd
}

// checksum has 64 bits, from the two sums that processors are quick at.
func (d *dataset) checksum() string {
	const piece = 1 << 13
	first, second := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli))
	both := io.MultiWriter(first, second)
	for symbols := range slices.Chunk(d.observations.symbols, piece) {
		_ = binary.Write(both, binary.LittleEndian, symbols) // a hash takes all that it is given
	}
	for values := range slices.Chunk(d.observations.values, piece) {
		_ = binary.Write(both, binary.LittleEndian, values)
	}
	for _, length := range d.groups.Lengths {
		_ = binary.Write(both, binary.LittleEndian, int64(length))
	}
	return fmt.Sprintf("%08x%08x", first.Sum32(), second.Sum32())
}
