//go:build !unix

package files

import "io/fs"

func inode(fs.FileInfo) uint64 { return 0 }
