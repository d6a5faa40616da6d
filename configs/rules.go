package configs

import "embed"

// Rules holds the deadline rule packs, in its folder "rules".
//
//go:embed rules/*.yaml
var Rules embed.FS
