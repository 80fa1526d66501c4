package vision

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg" // for image.Decode
	_ "image/png"
	"io"

	"golang.org/x/image/tiff"
)

// The limits of an image. Segmenting takes four bytes for each pixel and state.
const (
	maxSide        = 65_535
	maxPixels      = 128_000_000
	maxPixelStates = 512_000_000
)

func checkSize(width, height, states int) error {
	switch pixels := int64(width) * int64(height); {
	case width < 1 || height < 1:
		return errors.New("the image has no pixels")
	case max(width, height) > maxSide:
		return fmt.Errorf("the image is %d x %d pixels, and the limit is %d on a side", width, height, maxSide)
	case pixels > maxPixels:
		return fmt.Errorf("the image is %d x %d pixels, and the limit is %d megapixels", width, height, maxPixels/1_000_000)
	case pixels*int64(states) > maxPixelStates:
		return fmt.Errorf("the image is %d x %d pixels, and the limit for %d states is %d megapixels",
			width, height, states, maxPixelStates/1_000_000/states)
	}
	return nil
}

// Read decodes a PNG, JPEG or TIFF image, and refuses one past the limits from its header.
// Of a TIFF it gives the first page, and tells whether there are more.
func Read(r io.Reader) (img image.Image, morePages bool, err error) {
	var seen bytes.Buffer
	header, format, err := image.DecodeConfig(io.TeeReader(r, &seen))
	if err != nil {
		return nil, false, explain(err, seen.Bytes())
	}
	if err := checkSize(header.Width, header.Height, 1); err != nil {
		return nil, false, err
	}
	if _, err := seen.ReadFrom(r); err != nil {
		return nil, false, err
	}
	file := seen.Bytes()
	if len(file) < leastBytes(header, format) { // the decoder would make room for the pixels before it finds out
		return nil, false, errCutShort
	}
	if img, _, err = image.Decode(&seen); err != nil {
		return nil, false, explain(err, file)
	}
	return img, format == "tiff" && hasSecondPage(file), nil
}

var errCutShort = errors.New("the image is cut short")

// leastBytes is the size of an image of one colour, at the best compression that its format allows.
func leastBytes(header image.Config, format string) int {
	_, indexed := header.ColorModel.(color.Palette)
	switch pixels := header.Width * header.Height; {
	case format == "jpeg":
		return pixels / (8 * 64) // a bit for each block
	case format == "tiff" && (indexed || header.ColorModel == color.GrayModel):
		return 0 // a fax takes a bit for a row
	default:
		return pixels / (8 * 1032) // a bit for each pixel, deflated
	}
}

func explain(err error, file []byte) error {
	_, unsupported := errors.AsType[tiff.UnsupportedError](err)
	_, invalid := errors.AsType[tiff.FormatError](err) // as are colours in separate planes
	switch {
	case unsupported || invalid:
		return fmt.Errorf("%w; a TIFF must be intact, grey or interleaved RGB, of unsigned 1, 8 or 16-bit integers, and not JPEG-compressed", err)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	case !errors.Is(err, image.ErrFormat):
		return err
	case bytes.HasPrefix(file, []byte("II+\x00")), bytes.HasPrefix(file, []byte("MM\x00+")):
		return errors.New("BigTIFF is not supported; save the image as plain TIFF or PNG")
	}
	return errors.New("this is not a PNG, JPEG or TIFF image")
}

// hasSecondPage looks at the link that ends the first directory of a TIFF that has been decoded.
func hasSecondPage(file []byte) bool {
	var order binary.ByteOrder = binary.LittleEndian
	if file[0] == 'M' {
		order = binary.BigEndian
	}
	const entrySize = 12
	directory := file[order.Uint32(file[4:]):]
	link := directory[2+entrySize*int(order.Uint16(directory)):]
	return len(link) >= 4 && order.Uint32(link) != 0
}
