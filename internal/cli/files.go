package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gohmm/hmm/table"
)

// readSeveral is read for any number of files and folders, as one table.
func (in *input) readSeveral(paths []string, want table.Shape, use func(*table.Reader) error) error {
	paths, err := tablesIn(paths)
	if err != nil {
		return err
	}
	if err := in.checkKept(paths...); err != nil {
		return err
	}
	var open *os.File
	defer func() {
		_ = open.Close() // it was only read
		in.options.More = nil
	}()
	if rest := paths[1:]; len(rest) > 0 {
		in.options.More = func() (_ io.Reader, name string, err error) {
			if _ = open.Close(); len(rest) == 0 {
				return nil, "", io.EOF
			}
			name, rest = rest[0], rest[1:]
			if open, err = os.Open(name); err != nil {
				return nil, name, errors.Unwrap(err)
			}
			progress.file.Store(open)
			return open, name, nil
		}
	}
	return in.read(paths[0], want, use)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && path != "-"
}

// tablesIn replaces each folder by the tables in it and below it, in the order of their names.
func tablesIn(paths []string) (tables []string, err error) {
	if len(paths) > 1 && slices.Contains(paths, "-") {
		return nil, wrongCall("standard input cannot be read together with files")
	}
	for _, path := range paths {
		if !isFolder(path) {
			tables = append(tables, path) // reading it reports any fault
			continue
		}
		found, err := tablesInFolder(path)
		if err != nil {
			return nil, err
		}
		tables = append(tables, found...)
	}
	seen := map[string]bool{}
	for _, path := range tables {
		absolute, _ := filepath.Abs(path)
		if seen[absolute] {
			return nil, wrongCall(path + " is given twice")
		}
		seen[absolute] = true
	}
	return tables, nil
}

var tableEndings = []string{".csv", ".tsv", ".txt", ".dat", ".jsonl", ".ndjson", ".parquet", ".npy"}

func hasTableEnding(path string) bool {
	return slices.Contains(tableEndings, filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")))
}

// tablesInFolder passes over hidden files, and those such as Spark's _SUCCESS. Models are often saved
// beside their data, so a .json file is not taken for a table.
func tablesInFolder(folder string) (tables []string, err error) {
	var others []string
	err = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := filepath.Clean(path) != filepath.Clean(folder) && strings.ContainsAny(entry.Name()[:1], "._")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case hasTableEnding(path):
			tables = append(tables, path)
		default:
			others = append(others, path)
		}
		return nil
	})
	switch {
	case err == nil && len(tables) == 0:
		err = fmt.Errorf("%s: no file in this folder ends in %s; name the files instead", folder, strings.Join(tableEndings, ", "))
	case len(others) > 0:
		warn(fmt.Sprintf("%s: left out %s of another ending than a table's, such as %s", folder, counted(len(others), "file"), others[0]))
	}
	return tables, err
}
