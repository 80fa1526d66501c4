//go:build !amd64 || purego

package simd

func supported() []*path { return []*path{&plainGo} }
