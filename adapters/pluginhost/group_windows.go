package pluginhost

import (
	"os"
	"syscall"
)

const programSuffix = ".exe"

func ownGroup() *syscall.SysProcAttr { return nil }

// killGroup ends only the plugin itself, since Windows has no process groups to signal.
func killGroup(leader int) {
	if process, err := os.FindProcess(leader); err == nil {
		_ = process.Kill() // it may have ended
	}
}
