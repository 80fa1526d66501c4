// Package trellis runs the forward, backward and Viterbi recursions over a chain and a source
// of emission scores. It never sees an observation.
//
// Work is laid out in lanes: whole sequences, or pieces of long ones. A tile takes up to 32
// lanes through the kernels together. A task is a run of tiles for one goroutine. All of this
// is decided by the data alone, so that results do not depend on the number of workers.
//
// Two shortcuts make it fast, and both are checked rather than trusted:
//
//   - A tile works in scaled probabilities while it can prove that they lose nothing
//     (see safePrediction), and otherwise runs again in numbers that cannot underflow.
//   - A piece starts from a guess, a margin of steps early. Where two pieces meet, the guess
//     is compared with what the neighbour computed (see seam), and a piece that guessed wrong
//     runs again. A chain that does not forget its past is never cut this way.
package trellis
