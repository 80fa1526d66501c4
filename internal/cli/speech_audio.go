package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/audio"
	"github.com/gohmm/hmm/internal/parallel"
)

// audioInput holds the flags that describe sound without a header.
type audioInput struct {
	cmd *cobra.Command
	raw audio.PCM
}

// addAudio gives a command the flags for reading sound.
func addAudio(cmd *cobra.Command) *audioInput {
	in := &audioInput{cmd: cmd}
	cmd.Flags().Var((*positive)(&in.raw.Rate), "rate", "read sound without a header, as from a microphone, at `HZ` samples a second")
	cmd.Flags().Var((*positive)(&in.raw.Channels), "channels", "with --rate: there are `N` channels (default 1)")
	addChoice(cmd, "samples", "with --rate: the little-endian `TYPE` of a sample: s16, s24, s32, u8 or f32 (default s16)",
		map[string]audio.Encoding{"s16": audio.Int16, "s24": audio.Int24, "s32": audio.Int32, "u8": audio.Uint8, "f32": audio.Float32}, &in.raw.Encoding)
	return in
}

// stream opens a sound and hands its reader to use, whose errors get the file's name.
func (in *audioInput) stream(path string, use func(*audio.Reader) error) error {
	log.SetOutput(io.Discard) // the FLAC library logs a plea for test files at each block of some rates
	return withFile(path, func(file *os.File, name string) (err error) {
		var r *audio.Reader
		if format := in.raw; format.Rate > 0 {
			format.Channels = cmp.Or(format.Channels, 1)
			r, err = audio.NewRawReader(file, format)
		} else if r, err = audio.NewReader(file); errors.Is(err, audio.ErrUnknownFormat) {
			err = fmt.Errorf("%w; for raw samples, give --rate", err)
		}
		if err == nil {
			err = use(r)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

// each hands whole sounds to use, on all workers. It returns the error of the first that has one.
func (in *audioInput) each(paths []string, use func(i int, s audio.Sound) error) error {
	return parallel.Try(len(paths), workers(in.cmd), func(i int) error {
		return in.stream(paths[i], func(r *audio.Reader) error {
			s, err := r.ReadAll(audio.FeatureRate)
			if err != nil {
				return err
			}
			return use(i, s)
		})
	})
}

func (in *audioInput) readAll(paths []string) ([]audio.Sound, error) {
	sounds := make([]audio.Sound, len(paths))
	return sounds, in.each(paths, func(i int, s audio.Sound) error {
		sounds[i] = s
		return nil
	})
}

// soundFiles replaces each folder among some paths with the sound files in it and below it.
func soundFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		before := len(files)
		err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && isSoundName(name) {
				files = append(files, filepath.Join(path, name))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s: there is no .wav or .flac file in this folder", path)
		}
	}
	return files, nil
}

// isSoundName knows formats that cannot be read too, so that they are refused and not passed over.
func isSoundName(name string) bool {
	endings := []string{".wav", ".wave", ".flac", ".mp3", ".m4a", ".ogg", ".opus", ".webm", ".aif", ".aiff", ".raw", ".pcm"}
	return slices.Contains(endings, strings.ToLower(filepath.Ext(name)))
}
