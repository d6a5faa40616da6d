package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core/op"
)

// The calls that every other's cost is held against.
const (
	readYardstick  = "get_claim"
	listYardstick  = "search_claims"
	writeYardstick = "add_claim_note"
)

// yardstick names a row, and how many times its cost another may have. With no limit, that is only reported.
type yardstick struct {
	name, via string
	limit     float64
}

// exempt matches the rows that have no limit: sign-in, files, PDFs, import, export, backup and firm-wide totals.
var exempt = regexp.MustCompile(strings.Join([]string{
	`password|_two_step|recovery_codes`,
	`^upload_document|^read_document`,
	`^generate_`,
	`import`, `export`, `backup`,
	`^aggregate|^get_money_summary|^list_fees_by_month|^/money`,
}, "|"))

func isYardstick(name string) bool {
	return name == readYardstick || name == listYardstick || name == writeYardstick
}

func operationYardstick(operation *op.Operation, name, via string) yardstick {
	y := yardstick{readYardstick, via, 5}
	switch {
	case exempt.MatchString(operation.Name):
		return yardstick{}
	case operation.Kind != op.Read:
		y.name = writeYardstick
	case operation.Model != nil || strings.HasPrefix(operation.Name, "list_") || strings.Contains(operation.Name, "search"):
		y.name = listYardstick
	}
	// A yardstick as a command, or over stdio, shows what that way in adds.
	if name == y.name {
		return yardstick{y.name, map[string]string{viaCLI: viaREST, viaStdio: viaMCP}[via], 0}
	}
	return y
}

var listPages = strings.Fields("/claims /approvals /tasks /calendar /leads /contacts /carriers /search /settings/audit")

func pageYardstick(address string) yardstick {
	path, _, _ := strings.Cut(address, "?")
	switch {
	case exempt.MatchString(path):
		return yardstick{}
	case slices.Contains(listPages, path):
		return yardstick{listYardstick, viaREST, 10}
	}
	return yardstick{readYardstick, viaREST, 10}
}

// gap is a row's cost as a share of what it is allowed.
func (r result) gap() float64 {
	if r.against.limit == 0 {
		return 0
	}
	return r.cost / r.against.limit
}

func worstFirst(a, b result) int {
	return cmp.Or(cmp.Compare(b.gap(), a.gap()), cmp.Compare(b.cost, a.cost))
}
