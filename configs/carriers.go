package configs

import _ "embed"

// Carriers is the directory of insurers, from the Florida Office of Insurance
// Regulation's residential market share reports.
//
//go:embed carriers.csv
var Carriers string
