module github.com/gohmm/hmm/text/seg/bleve

go 1.26.0

require (
	github.com/blevesearch/bleve/v2 v2.6.3
	github.com/gohmm/hmm v0.0.0
)

replace github.com/gohmm/hmm => ../../..
