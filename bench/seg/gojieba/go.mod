module github.com/gohmm/hmm/bench/seg/gojieba

go 1.26.0

require github.com/yanyiwu/gojieba v1.4.6
