//go:build unix

package spill

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const canMap = true

var (
	mapping  sync.Mutex
	mappings = map[*byte][]byte{}
	watching sync.Once
)

func mapFile(file *os.File, size int) ([]byte, error) {
	mapped, err := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	mapping.Lock()
	defer mapping.Unlock()
	mappings[&mapped[0]] = mapped
	watching.Do(func() { go watch() })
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
	const interval, share = 2 * time.Millisecond, 8
	status, err := os.Open("/proc/self/statm")
	if err != nil {
		return
	}
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1) // so that it need not wait for a worker to pause
	text, floor := make([]byte, 256), int64(0)
	for range time.Tick(interval) {
		var size, resident, shared int64
		n, _ := status.ReadAt(text, 0) // it ends with io.EOF
		if _, err := fmt.Sscan(string(text[:n]), &size, &resident, &shared); err != nil {
			return
		}
		if shared *= int64(os.Getpagesize()); floor == 0 || shared < floor {
			floor = shared // the program's own code
		}
		if shared-floor > budget()/share {
			release()
		}
	}
}

func release() {
	mapping.Lock()
	defer mapping.Unlock()
	for _, mapped := range mappings {
		_ = unix.Madvise(mapped, unix.MADV_DONTNEED) // only advice; a shared mapping keeps its contents
	}
}
