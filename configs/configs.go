// Package configs holds the defaults that are built into the binary.
package configs

import _ "embed"

// Model is the Casbin model.
//
//go:embed model.conf
var Model string

// Policy is the default Casbin policy: what each role may do.
//
//go:embed policy.csv
var Policy string
