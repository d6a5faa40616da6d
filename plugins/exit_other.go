//go:build !unix

package plugins

import "os"

// exitWithChildren ends only this process where there are no process groups.
func exitWithChildren() { os.Exit(1) }
