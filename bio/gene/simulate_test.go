package gene

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustTrain(t testing.TB, contigs []Contig, o Options) *Model {
	t.Helper()
	m, err := Train(contigs, o)
	check(t, err)
	return m
}

func locations(genes []Gene) (all []Location) {
	for _, g := range genes {
		all = append(all, g.Location)
	}
	return all
}

func mirror(bases []byte) []byte {
	return Gene{Location: Location{Reverse: true}, bases: bases}.Bases()
}

// A species is a recipe for a genome whose genes are known.
type species struct {
	code   Code
	site   string
	spacer int
}

var bacterium = species{Bacterial, "AGGAGG", 7}

// simulate draws codons from a fixed list of favourites, which the finder's prior knows nothing of.
func (s species) simulate(genes int) (contigs []Contig, truth []Location) {
	const favourites = "GCTGCGGCAGAAGAAGATAAAAAACTGCTGTTAGGTGGCATTATCGTTGTATCTAGCACCCGTAACCAGCCGTTCTATCATATGTGC"
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(bases []byte, n int) []byte {
		for range n {
			bases = append(bases, "ACGT"[random.IntN(4)])
		}
		return bases
	}
	var genome []byte
	for range genes {
		unit := append(noise(append(noise(nil, 40+random.IntN(100)), s.site...), s.spacer), "ATG"...)
		start := len(unit) - 3
		for range 80 + random.IntN(300) {
			at := 3 * random.IntN(len(favourites)/3)
			next := favourites[at : at+3]
			if random.IntN(50) == 0 {
				next = map[Code]string{Bacterial: "TGG", Mycoplasma: "TGA"}[s.code]
			}
			unit = append(unit, next...)
		}
		unit = append(unit, []string{"TAA", map[Code]string{Bacterial: "TGA", Mycoplasma: "TAG"}[s.code]}[random.IntN(2)]...)
		l := Location{"c", len(genome) + start + 1, len(genome) + len(unit), false}
		if random.IntN(2) == 0 {
			unit, l = mirror(unit), Location{"c", len(genome) + 1, len(genome) + len(unit) - start, true}
		}
		genome, truth = slices.Concat(genome, noise(unit, 20)), append(truth, l)
	}
	return []Contig{{"c", genome}}, truth
}
