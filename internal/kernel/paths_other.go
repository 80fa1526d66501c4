//go:build !amd64 || purego

package kernel

func supported() []*path { return []*path{&plainGo} }
