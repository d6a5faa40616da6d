//go:build unix

package plugins

import (
	"os"
	"syscall"
)

// exitWithChildren ends the process group that the server made this process the leader of.
func exitWithChildren() {
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL) // Exit follows
	os.Exit(1)
}
