//go:build !linux

package server

import "syscall"

// dieWithParent asks for nothing here: a child outlives a parent that is killed.
func dieWithParent() *syscall.SysProcAttr {
	return nil
}
