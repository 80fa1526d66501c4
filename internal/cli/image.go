package cli

import (
	"cmp"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/table"
	"github.com/gohmm/hmm/vision"
)

func init() { register("image", imageCommand) }

func imageCommand() *cobra.Command {
	return group("image", "Divide an image into regions", imageSegmentCommand(), imageEvalCommand())
}

func imageSegmentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "segment IMAGE -o LABELS.png",
		Short: "Find regions of like brightness or colour, without labels",
		Long: `Give each pixel of IMAGE a region, and print each region's size and brightness.

IMAGE is a PNG, JPEG or TIFF, grey or colour, of 8 or 16 bits. The labels are an indexed PNG whose
regions are numbered from 0, the darkest.`,
		Example: `  hmm image segment cells.tif -o labels.png --overlay check.png
  hmm image segment field.jpg --states 4 -o labels.png`,
		Args: arguments("IMAGE"),
	}
	var o vision.Options
	flags, summary := cmd.Flags(), output{cmd: cmd}
	flags.IntVar(&o.States, "states", 2, "find `N` kinds of region")
	flags.Float64Var(&o.Smoothness, "smoothness", vision.DefaultSmoothness, "the `COST` of a border, per pixel: less keeps thin lines, more removes specks")
	flags.IntVar(&o.Window, "window", vision.DefaultWindow, "a region's colour is steady over so many `PIXELS`")
	flags.BoolVar(&o.Even, "even", false, "give each region one colour throughout the image")
	flags.BoolVar(&summary.json, "json", false, "print the regions as JSON")
	labels := flags.StringP("output", "o", "", "write the labels to `FILE`, as PNG")
	overlay := flags.String("overlay", "", "write the image with the regions' borders to `FILE`, as PNG")
	cmd.MarkFlagsMutuallyExclusive("window", "even")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.RunE = action(func(cmd *cobra.Command, args []string) error {
		paths := []string{cmp.Or(*labels, "-"), *overlay}
		if err := checkSegmentCall(o, args[0], paths); err != nil {
			return err
		}
		img, err := readImage(args[0])
		if err != nil {
			return err
		}
		o.Seed, o.Workers = seed(cmd), workers(cmd)
		s, err := vision.Segment(cmd.Context(), img, o)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if len(s.Regions) < o.States {
			warn(fmt.Sprintf("the image shows only %d of the %d regions asked for", len(s.Regions), o.States))
		}
		err = writeFiles(paths, func(to []io.Writer) error {
			encoder := png.Encoder{CompressionLevel: png.BestSpeed}
			if err := encoder.Encode(to[0], s.Labels); err != nil || to[1] == nil {
				return err
			}
			return encoder.Encode(to[1], s.Overlay(img))
		})
		if err != nil || isStdout(*labels) || *overlay != "" && isStdout(*overlay) {
			return err
		}
		return summary.write(func(w *table.Writer) error { return writeRegions(w, s) })
	})
	return cmd
}

func checkSegmentCall(o vision.Options, input string, outputs []string) error {
	if err := o.Check(); err != nil {
		return wrongCall(err.Error())
	}
	if o.Smoothness == 0 || o.Window == 0 { // which the library takes for its defaults
		return wrongCall("--smoothness and --window must be above 0")
	}
	for _, path := range outputs {
		if ending := filepath.Ext(path); ending != "" && !strings.EqualFold(ending, ".png") {
			return wrongCall(fmt.Sprintf("%s files cannot be written; use .png", ending))
		}
	}
	return checkOutputs(outputs, input)
}

func writeRegions(w *table.Writer, s *vision.Segmentation) error {
	var values []float64
	for number, r := range s.Regions {
		values = append(values, float64(number), float64(r.Pixels), float64(r.Pixels)/float64(len(s.Labels.Pix)), r.Brightness)
	}
	return w.Write(len(s.Regions), table.Floats(values, "region", "pixels", "share", "brightness")...)
}

func readImage(path string) (img image.Image, err error) {
	err = withFile(path, func(file *os.File, name string) error {
		var morePages bool
		if img, morePages, err = vision.Read(file); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if morePages {
			warn(name + " has several pages; only the first is used")
		}
		return nil
	})
	return img, err
}
