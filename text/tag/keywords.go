package tag

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Keywords gives, for each tag of some utterances, up to so many words that most set it apart.
func Keywords(utterances, tags []string, most int) map[string][]string {
	overall, byTag := map[string]float64{}, map[string]map[string]float64{}
	total, totals := 0.0, map[string]float64{}
	for i, tag := range tags {
		if byTag[tag] == nil {
			byTag[tag] = map[string]float64{}
		}
		eachWord(utterances[i], func(word string) {
			overall[word]++
			byTag[tag][word]++
			totals[tag]++
			total++
		})
	}
	keywords := map[string][]string{}
	for tag, counts := range byTag {
		for word, count := range counts { // its term in the divergence of the tag's words from all
			counts[word] = count * math.Log(count/totals[tag]*total/overall[word])
		}
		words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
			return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
		})
		words = slices.DeleteFunc(words, func(word string) bool { return counts[word] <= 0 })
		keywords[tag] = words[:min(most, len(words))]
	}
	return keywords
}
