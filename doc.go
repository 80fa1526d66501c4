// Package hmm scores, decodes and learns hidden Markov models.
//
// Put observations in a [Data]. Learn a [Model] from them with [Fit], build one with [New],
// or read one with [Load]. Then ask it for the likelihood ([Model.Score]), the best path
// ([Model.Decode]), the probability of each state given all the data ([Model.Posterior]) or
// given the data so far ([Model.NewFilter]). Package emit holds the emission families.
//
// Logarithms are natural, and everything counts from 0. Inference is exact to rounding whatever
// the length of a sequence or the size of an outlier, and never floors a probability.
package hmm

import "github.com/gohmm/hmm/internal/kernel"

// Kernel names the vector instructions in use: "avx512", "avx2", or "go" for none.
func Kernel() string { return kernel.Name() }
