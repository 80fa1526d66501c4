package tag

import (
	"strings"
	"testing"
)

// String writes a corpus as "speaker:token/tag", with a bar after each sentence.
func (c *Corpus) String() string {
	var parts []string
	for sentence := range c.Ends {
		for i := c.start(sentence); i < c.Ends[sentence]; i++ {
			part := c.Tokens[i]
			if c.Speakers != nil {
				part = c.Speakers[i] + ":" + part
			}
			if c.Tags != nil {
				part += "/" + c.Tags[i]
			}
			parts = append(parts, part)
		}
		parts = append(parts, "|")
	}
	return strings.Join(parts, " ")
}

const conllu = "# text = don't go\n1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n1\tdo\tdo\tAUX\tVB\t_\t3\taux\t_\t_\n2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_\n" +
	"2.1\tyou\t_\tPRON\t_\t_\t_\t_\t_\t_\n3\tgo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n\n"

var tagged = ReadOptions{Tags: true}

var files = []struct {
	text string
	ReadOptions
	want string // the corpus, or a part of the error
}{
	{"a\tD\ndog\tN\n\n\nruns\tV", tagged, "a/D dog/N | runs/V |"},
	{"\ufeffa\tD\r\ndog \t N\r\n \r\nruns\tV\r\n", tagged, "a/D dog/N | runs/V |"},
	{`""""` + "\tQ\n" + `"a"` + "\tX\n", tagged, `"/Q "a"/X |`},
	{"a\tD\rdog\tN\r", tagged, "a/D dog/N |"},
	{"#\tSYM\n\"\tQ\nNew York\tN\n,\t,\n", tagged, "#/SYM \"/Q New York/N ,/, |"},
	{"-DOCSTART- -X- O\n\nEU NNP B-ORG\n# SYM O\n", ReadOptions{Tags: true, TagColumn: "3"}, "EU/B-ORG #/O |"},
	{"sentence,word,tag\n1,a,D\n1,\",\",P\n2,go,V\n", tagged, "a/D ,/P | go/V |"},
	{conllu, tagged, "do/AUX n't/PART go/VERB |"},
	{conllu, ReadOptions{Tags: true, TagColumn: "xpos"}, "do/VB n't/RB go/VB |"},
	{conllu, ReadOptions{}, "do n't go |"},
	{"# a comment\nhello there\tgreet", ReadOptions{Tags: true, Dialogue: true}, "hello there/greet |"},
	{"a\n1,000\n\ndog\n", ReadOptions{}, "a 1,000 | dog |"},
	{"1,000\n2,500\n", ReadOptions{}, "1,000 2,500 |"},
	{";\n;\n", ReadOptions{}, "; ; |"},
	{"a,b\t\nc,d\t\n", ReadOptions{}, "a,b c,d |"},
	{"a,D\ndog,N\n", ReadOptions{TokenColumn: "1"}, "a dog |"},
	{"yes\n\",\"\nwe\n\"1,000\"\n", ReadOptions{}, "yes , we 1,000 |"},
	{"id,word\n1,a\n2,dog\n", ReadOptions{}, "a dog |"},
	{"1\ta\n2\tdog\n3\truns\n", ReadOptions{}, "a dog runs |"},
	{"word\na\nword\n", ReadOptions{TokenColumn: "word"}, "a word |"},
	{"Wort\tArt\nein\tD\n", ReadOptions{Tags: true, TagColumn: "art"}, "ein/D |"},
	{"1/2/NUM cup/N\nok/X\n", ReadOptions{Tags: true, Lines: true}, "1/2/NUM cup/N | ok/X |"},
	{"g|go to the mill|instruct\nf|okay|agree\n", tagged, "g:go to the mill/instruct f:okay/agree |"},
	{"how are you\task\nfine, thanks\tanswer\n", tagged, "how are you/ask fine, thanks/answer |"},
	{"well, hello\nyes, hello\n", ReadOptions{Dialogue: true}, "well, hello yes, hello |"},
	{"\xb9\xb7\tN\n", ReadOptions{Tags: true, Encoding: "gbk"}, "狗/N |"},

	{"a\tD\n\xb9\xb7\tN\n", tagged, "in, line 2: this is not UTF-8"},
	{"a\tD\ndog\n", tagged, "in, line 2: there should be 2 columns, not 1"},
	{"a\tD\ndog\t\n", tagged, `in, line 2: "dog" has no tag`},
	{"how are you\task\nfine, thanks\tanswer\nand\tyou too\task\n", tagged, "line 3: there should be 2 columns, not 3"},
	{"a\ndog\n", tagged, "no column of tags"},
	{"a\tD\n", ReadOptions{Tags: true, TagColumn: "3"}, "there is no column 3"},
	{"the dog runs\nit sleeps\n", ReadOptions{}, "give --lines"},
	{"well,yes\noh,no\n", ReadOptions{}, `"well,yes" could be columns`},
	{"the/D dog\n", ReadOptions{Tags: true, Lines: true}, `line 1: "dog" is not a token and a tag`},
}

func TestReader(t *testing.T) {
	for _, file := range files {
		c, err := parse(file.text, file.ReadOptions)
		if !strings.HasSuffix(file.want, "|") {
			wantError(t, err, file.want)
		} else if err != nil || c.String() != file.want {
			t.Errorf("%q: got %v, %v; want %s", file.text, c, err, file.want)
		}
	}
}

func TestReaderGoesByTheModelsTags(t *testing.T) {
	o := ReadOptions{Model: train(t, slashed(t, "a/D dog/N"), Options{})}
	for text, want := range map[string]string{"a,D\ndog,N\n": "a dog |", "1\tN\n2\tN\n3\tN\n": "1 2 3 |"} {
		if c, err := parse(text, o); err != nil || c.String() != want {
			t.Errorf("%q: got %v, %v; want %s", text, c, err, want)
		}
	}
	for _, top := range []string{"Wort\tArt\n", "Export\n", "Export\t\n\nword\ttag\n"} {
		_, err := parse(top+strings.Repeat("a\tD\ndog\tN\n", 3), o)
		wantError(t, err, "looks like a title or a header")
	}
}

func FuzzReader(f *testing.F) {
	for _, file := range files {
		f.Add(file.text, file.Tags, file.Lines, file.Dialogue)
	}
	f.Add("# ", true, false, true)
	f.Fuzz(func(t *testing.T, text string, tags, lines, dialogue bool) {
		if c, err := parse(text, ReadOptions{Tags: tags, Lines: lines, Dialogue: dialogue}); err == nil && len(c.Tokens) > 0 {
			check(t, c.check(tags))
		}
	})
}
