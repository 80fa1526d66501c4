// Package neural joins networks to hidden Markov models: a network sees, and the chain keeps order.
//
// If another model has given a row of outputs for each step, [Fit] makes a [Model] that smooths
// them, and keeps tags in a valid [Order]. Package onnx runs such models from a file. [Train] learns
// a network here, together with its chain: a multilayer perceptron or a bidirectional LSTM, with or
// without an attention layer that changes the transitions from step to step.
//
// A trained Model is also a Scorer for the packages activity and words, and a source of features
// for an ordinary model: see [Model.Hidden] and [Codebook]. To train a network of your own through
// a chain, use hmm.Model.Gradient.
package neural
