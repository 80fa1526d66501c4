package hmm

// Trained is all that a model file holds: a model and, if it has one, the record of its training.
type Trained struct {
	*Model
	Sequence string    // the column that told sequences apart in training, for whoever reads tables
	Training *Training // may be nil
}

// Training is how a model came about. It is for people: nothing computes with it.
type Training struct {
	Rows      int    `json:"rows"`
	Sequences int    `json:"sequences"`
	Stopped   string `json:"stopped"`
	// History is as in [Result].
	History []float64 `json:"history,omitempty"`
	// Candidates has the numbers of states that were compared, if there were several.
	Candidates []Comparison `json:"candidates,omitempty"`
	Warnings   []string     `json:"warnings,omitempty"`
}

// Comparison is what a [Training] keeps of a [Candidate].
type Comparison struct {
	States    int      `json:"states"`
	LogLik    float64  `json:"loglik"`
	AIC       float64  `json:"aic"`
	BIC       float64  `json:"bic"`
	HeldOut   *float64 `json:"held_out,omitempty"`
	Collapsed bool     `json:"collapsed,omitempty"` // the fit has a spike
}
