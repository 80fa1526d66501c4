//go:build !unix

package spill

import (
	"errors"
	"os"
)

const canMap = false

func mapFile(*os.File, int) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) bool { return false }

// Jump does nothing where nothing is mapped.
func Jump() {}
