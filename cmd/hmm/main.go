// Command hmm fits hidden Markov models to tables, and applies them. See docs/commands.md.
package main

import (
	"os"

	"github.com/gohmm/hmm/internal/cli"
)

func main() { os.Exit(cli.Main()) }
