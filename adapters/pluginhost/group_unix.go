//go:build unix

package pluginhost

import "syscall"

const programSuffix = ""

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) } // it may be empty by now
