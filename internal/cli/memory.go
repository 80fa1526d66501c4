package cli

import (
	"errors"
	"math"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/docker/go-units"
	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/internal/spill"
)

// streamingMemory is the default of a command that gains little from holding its data.
const streamingMemory = 256 << 20

// addMemory gives a command the flag --memory, and lets it keep what does not fit in temporary files.
// A default of 0 is half of what the machine or the container has.
func addMemory(cmd *cobra.Command, given int64) {
	usual := "half of what there is"
	if given > 0 {
		usual = units.BytesSize(float64(given))
	}
	cmd.Flags().Func("memory", "stay within about `SIZE`, such as 300MB, by keeping larger data in $TMPDIR (default: "+usual+")", func(text string) (err error) {
		const least = 1 << 20 // a smaller number has lost its unit
		if given, err = units.RAMInBytes(text); err != nil || given < least {
			return errors.New("it must be a size with a unit, from 1MB up, such as 300MB or 4GB")
		}
		return nil
	})
	cmd.PreRunE = before(cmd.PreRunE, func() error {
		spill.Enable(func() int64 { return settleMemory(given) }, abort)
		return nil
	})
}

// settleMemory also tells the collector, which would otherwise let the heap double.
func settleMemory(given int64) int64 {
	if given == 0 {
		// A container's limit may be absent, or above what the machine has.
		given = min(memoryFrom(memlimit.FromCgroup), memoryFrom(memlimit.FromSystem)) / 2
	}
	const leastHeap = 128 << 20 // below what the trellis needs, the collector would never rest
	debug.SetMemoryLimit(min(max(given/5*3, leastHeap), debug.SetMemoryLimit(-1)))
	return given
}

func memoryFrom(source memlimit.Provider) int64 {
	bytes, err := source()
	if err != nil || bytes > math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(bytes)
}

// abort ends the program from any goroutine, and leaves every output as it was.
func abort(err error) {
	drafts.Lock() // for good, so that no other file is begun
	for file := range drafts.files {
		file.Discard()
	}
	progress.end()
	warn(err.Error())
	os.Exit(statusFailed)
}
