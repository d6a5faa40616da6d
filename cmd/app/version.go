package app

import "runtime/debug"

// release is set by the linker in make dist.
var release string

// Version is the release's version, or else the one that Go recorded from the checkout.
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
