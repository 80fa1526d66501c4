//go:build unix

package spill

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const canMap = true

var (
	mapping  sync.Mutex
	mappings = map[*byte][]byte{}
	watching sync.Once
	watched  atomic.Pointer[gauge]
)

func mapFile(file *os.File, size int) ([]byte, error) {
	mapped, err := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	mapping.Lock()
	defer mapping.Unlock()
	mappings[&mapped[0]] = mapped
	watching.Do(watch)
	return mapped, nil
}

// unmap tells whether the bytes were mapped.
func unmap(raw []byte) bool {
	mapping.Lock()
	defer mapping.Unlock()
	if len(raw) == 0 || mappings[&raw[0]] == nil {
		return false
	}
	check(unix.Munmap(mappings[&raw[0]]))
	delete(mappings, &raw[0])
	return true
}

// watch hands mapped pages back to the system's cache when there are too many. The system would take
// them if it ran short, but schedulers such as YARN kill a process for its resident size alone.
// Only Linux has the file that it reads.
func watch() {
	const interval = 2 * time.Millisecond
	file, err := os.Open("/proc/self/statm")
	if err != nil {
		return
	}
	g := &gauge{file: file}
	g.code = g.mapped()
	watched.Store(g)
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1) // so that it need not wait for a worker to pause
	go func() {
		for range time.Tick(interval) {
			Jump()
		}
	}()
}

// Jump is for a loop to call before each leap through a long array. The system maps up to megabytes around
// each place, so such a loop would outrun the watcher.
func Jump() {
	const share = 10
	if g := watched.Load(); g != nil && g.mapped()-g.code > budget()/share {
		release()
	}
}

// A gauge reads how much of the resident size is files.
type gauge struct {
	file *os.File
	code int64 // how much was before any data: the program itself
}

func (g *gauge) mapped() int64 {
	const shared = 2 // the field
	var text [128]byte
	n, _ := g.file.ReadAt(text[:], 0) // it ends with io.EOF
	fields := append(strings.Fields(string(text[:n])), "", "", "")
	pages, _ := strconv.ParseInt(fields[shared], 10, 64)
	return pages * int64(os.Getpagesize())
}

func release() {
	mapping.Lock()
	defer mapping.Unlock()
	for _, mapped := range mappings {
		_ = unix.Madvise(mapped, unix.MADV_DONTNEED) // only advice; a shared mapping keeps its contents
	}
}
