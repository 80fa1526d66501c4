package profile

import (
	"math"
	"slices"

	"github.com/gohmm/hmm/internal/nums"
)

// prior is what is believed of a family before its alignment is seen.
type prior struct {
	match, insert                     mixture
	fromMatch, fromInsert, fromDelete mixture
	bitsPerPosition                   float64 // that a profile should carry
}

// mixture is a weighted set of Dirichlet distributions.
type mixture []component

type component struct {
	logWeight, total float64
	alpha, logGamma  []float64 // the second holds logGamma of the first
}

func weighted(weight float64, alpha ...float64) component {
	c := component{logWeight: math.Log(weight), total: nums.Sum(alpha), alpha: alpha}
	for _, a := range alpha {
		c.logGamma = append(c.logGamma, logGamma(a))
	}
	return c
}

func dirichlet(alpha ...float64) mixture { return mixture{weighted(1, alpha...)} }

// mean gives the posterior mean probabilities, after counts times scale (Sjölander et al. 1996).
func (m mixture) mean(counts []float64, scale float64) []float64 {
	total, evidence := scale*nums.Sum(counts), make([]float64, len(m))
	for i, c := range m {
		if len(m) == 1 {
			break
		}
		evidence[i] = c.logWeight + logGamma(c.total) - logGamma(c.total+total)
		for x, count := range counts {
			if count > 0 {
				evidence[i] += logGamma(c.alpha[x]+scale*count) - c.logGamma[x]
			}
		}
	}
	mean, best := make([]float64, len(counts)), slices.Max(evidence)
	for i, c := range m {
		share := math.Exp(evidence[i]-best) / (c.total + total)
		for x, count := range counts {
			mean[x] += share * (c.alpha[x] + scale*count)
		}
	}
	return normalise(mean)
}

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

// priorOf gives HMMER's default priors, with the figures of its p7_prior.c. For proteins, the match
// mixture is Blocks9 of Sjölander et al. (1996, CABIOS 12:327), the transitions were trained by Graeme
// Mitchison, and the insertions on Pfam 1.0. Those for nucleotides were trained on the Rmark benchmark.
func priorOf(a Alphabet) *prior {
	if a != Protein {
		return &prior{
			match: mixture{
				weighted(0.24, 0.16, 0.45, 0.12, 0.39), weighted(0.26, 0.09, 0.03, 0.09, 0.04),
				weighted(0.08, 1.29, 0.40, 6.58, 0.51), weighted(0.42, 1.74, 1.49, 1.57, 1.95),
			},
			insert:    dirichlet(1, 1, 1, 1),
			fromMatch: dirichlet(2, 0.1, 0.1), fromInsert: dirichlet(0.12, 0.4), fromDelete: dirichlet(0.5, 1),
			bitsPerPosition: 0.62,
		}
	}
	return &prior{
		match: mixture{
			weighted(0.178091,
				0.270671, 0.039848, 0.017576, 0.016415, 0.014268, 0.131916, 0.012391, 0.022599, 0.020358, 0.030727,
				0.015315, 0.048298, 0.053803, 0.020662, 0.023612, 0.216147, 0.147226, 0.065438, 0.003758, 0.009621),
			weighted(0.056591,
				0.021465, 0.010300, 0.011741, 0.010883, 0.385651, 0.016416, 0.076196, 0.035329, 0.013921, 0.093517,
				0.022034, 0.028593, 0.013086, 0.023011, 0.018866, 0.029156, 0.018153, 0.036100, 0.071770, 0.419641),
			weighted(0.0960191,
				0.561459, 0.045448, 0.438366, 0.764167, 0.087364, 0.259114, 0.214940, 0.145928, 0.762204, 0.247320,
				0.118662, 0.441564, 0.174822, 0.530840, 0.465529, 0.583402, 0.445586, 0.227050, 0.029510, 0.121090),
			weighted(0.0781233,
				0.070143, 0.011140, 0.019479, 0.094657, 0.013162, 0.048038, 0.077000, 0.032939, 0.576639, 0.072293,
				0.028240, 0.080372, 0.037661, 0.185037, 0.506783, 0.073732, 0.071587, 0.042532, 0.011254, 0.028723),
			weighted(0.0834977,
				0.041103, 0.014794, 0.005610, 0.010216, 0.153602, 0.007797, 0.007175, 0.299635, 0.010849, 0.999446,
				0.210189, 0.006127, 0.013021, 0.019798, 0.014509, 0.012049, 0.035799, 0.180085, 0.012744, 0.026466),
			weighted(0.0904123,
				0.115607, 0.037381, 0.012414, 0.018179, 0.051778, 0.017255, 0.004911, 0.796882, 0.017074, 0.285858,
				0.075811, 0.014548, 0.015092, 0.011382, 0.012696, 0.027535, 0.088333, 0.944340, 0.004373, 0.016741),
			weighted(0.114468,
				0.093461, 0.004737, 0.387252, 0.347841, 0.010822, 0.105877, 0.049776, 0.014963, 0.094276, 0.027761,
				0.010040, 0.187869, 0.050018, 0.110039, 0.038668, 0.119471, 0.065802, 0.025430, 0.003215, 0.018742),
			weighted(0.0682132,
				0.452171, 0.114613, 0.062460, 0.115702, 0.284246, 0.140204, 0.100358, 0.550230, 0.143995, 0.700649,
				0.276580, 0.118569, 0.097470, 0.126673, 0.143634, 0.278983, 0.358482, 0.661750, 0.061533, 0.199373),
			weighted(0.234585,
				0.005193, 0.004039, 0.006722, 0.006121, 0.003468, 0.016931, 0.003647, 0.002184, 0.005019, 0.005990,
				0.001473, 0.004158, 0.009055, 0.003630, 0.006583, 0.003172, 0.003690, 0.002967, 0.002772, 0.002686),
		},
		insert:    dirichlet(681, 120, 623, 651, 313, 902, 241, 371, 687, 676, 143, 548, 647, 415, 551, 926, 623, 505, 102, 269),
		fromMatch: dirichlet(0.7939, 0.0278, 0.0135), fromInsert: dirichlet(0.1551, 0.1331), fromDelete: dirichlet(0.9002, 0.5630),
		bitsPerPosition: 0.59,
	}
}
