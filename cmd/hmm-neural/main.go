// Command hmm-neural is hmm with the ONNX runtime, which would slow every start of hmm itself.
// Install the two side by side: hmm runs this one when a call needs it. See docs/neural.md.
package main

import (
	"os"

	"github.com/gohmm/hmm/internal/cli"
	"github.com/gohmm/hmm/neural/onnx"
)

func main() {
	cli.OpenONNX = func(file []byte, output string) (cli.ONNXNetwork, error) { return onnx.Open(file, output) }
	os.Exit(cli.Main())
}
