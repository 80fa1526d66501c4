//go:build unix

package spill

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func enable(t *testing.T, folder string) {
	t.Setenv("TMPDIR", folder)
	if held.Store(0); budget == nil { // the watcher goes on reading it
		Enable(func() int64 { return 1 << 20 }, func(err error) { panic(err) })
	}
}

func TestPileHoldsTheSameOnDisk(t *testing.T) {
	folder := t.TempDir()
	enable(t, folder)
	rng := rand.New(rand.NewPCG(1, 1))
	for _, total := range []int{0, 5, 100_000, 1_000_000} {
		var p Pile[int32]
		var want []int32
		for len(want) < total {
			part := make([]int32, rng.IntN(3000))
			for i := range part {
				part[i] = rng.Int32()
			}
			want = append(want, part...)
			p.Append(part)
		}
		onDisk := p.file != nil
		got := p.Slice()
		if release(); !slices.Equal(got, want) || onDisk != (total > 1<<18) {
			t.Errorf("of %d values: on disk %v, equal %v", total, onDisk, slices.Equal(got, want))
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%d files were left", len(left))
	}
}

func TestWhatIsWrittenSurvivesRelease(t *testing.T) {
	enable(t, t.TempDir())
	values := Make[float64](300_001)
	values[300_000] = 7
	if release(); values[300_000] != 7 || values[0] != 0 || !unmap(bytesOf(values)) {
		t.Error("the array was not kept in a file")
	}
}

func TestFailureNamesTheRemedy(t *testing.T) {
	enable(t, t.TempDir()+"/missing")
	defer func() {
		if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), "set TMPDIR") {
			t.Errorf("got %v", err)
		}
	}()
	Make[byte](4 << 20)
}

func TestAStreamOfSmallArraysStaysOnTheHeap(t *testing.T) {
	enable(t, t.TempDir()+"/missing")
	for range 20 {
		if unmap(Make[byte](1 << 20)) {
			t.Fatal("a small array took a file")
		}
	}
}

func TestWorkersFitInTheBudget(t *testing.T) {
	enable(t, t.TempDir())
	if light, heavy := Workers(16, 1<<10), Workers(16, 64<<20); light != 16 || heavy != 1 {
		t.Errorf("got %d light and %d heavy workers", light, heavy)
	}
}

func TestPermutePutsEachRowAtItsPlace(t *testing.T) {
	enable(t, t.TempDir())
	for _, rows := range []int{1, 7, 1 << 16, 140_001} {
		places, values := rand.New(rand.NewPCG(1, 1)).Perm(rows), make([]int, 2*rows)
		for row, place := range places {
			values[2*row], values[2*row+1] = 2*place, 2*place+1
		}
		for i, x := range Permute(values, rows, slices.Values(places)) {
			if x != i {
				t.Fatalf("of %d rows, value %d is at %d", rows, x, i)
			}
		}
	}
}
