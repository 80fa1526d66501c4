// Gen compiles the default model. It needs Debian's python3-jieba and opencc. From text/seg:
//
//	go run ./internal/gen /usr/lib/python3/dist-packages/jieba/dict.txt default.seg
//
// The same input gives the same bytes.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"unicode"

	"github.com/gohmm/hmm/text/seg/internal/lexicon"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: gen DICTIONARY MODEL")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(dictionary, model string) error {
	entries, err := readEntries(dictionary)
	if err != nil {
		return err
	}
	simplified, err := simplifiedForms()
	if err != nil {
		return err
	}
	x, err := compile(entries, simplified)
	if err != nil {
		return err
	}
	w := lexicon.Format().NewWriter()
	x.Put(w, "")
	var file bytes.Buffer
	if _, err := w.WriteTo(&file); err != nil {
		return err
	}
	return os.WriteFile(model, file.Bytes(), 0o644)
}

type entry struct {
	word      string
	frequency float64
	tag       string
}

func readEntries(path string) ([]entry, error) {
	text, err := os.ReadFile(path)
	var entries []entry
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) != 3 {
			return nil, fmt.Errorf("%s: %q is not a word, a frequency and a tag", path, line)
		}
		frequency, err := strconv.Atoi(fields[1])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		entries = append(entries, entry{fields[0], float64(frequency), fields[2]})
	}
	return entries, err
}

// simplifiedForms asks OpenCC for the simplified form of each traditional character.
func simplifiedForms() (map[rune]rune, error) {
	var characters []rune
	var question strings.Builder
	for r := range rune(0x10000) {
		if unicode.Is(unicode.Han, r) {
			characters = append(characters, r)
			question.WriteString(string(r) + "\n")
		}
	}
	cmd := exec.Command("opencc", "-c", "t2s")
	cmd.Stdin, cmd.Stderr = strings.NewReader(question.String()), os.Stderr
	answer, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("opencc: %w", err)
	}
	forms := []rune(strings.ReplaceAll(string(answer), "\n", ""))
	if len(forms) != len(characters) {
		return nil, fmt.Errorf("opencc gave %d characters for %d", len(forms), len(characters))
	}
	// Taiwan writes 著 for both 著 and 着, which OpenCC can tell apart only in words.
	simplified := map[rune]rune{'著': '着'}
	for i, r := range characters {
		if forms[i] != r {
			simplified[r] = forms[i]
		}
	}
	return simplified, nil
}
