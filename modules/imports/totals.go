package imports

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var totalLabel = regexp.MustCompile(`(?i)^(grand |sub-? ?)?totals?( (open |closed )?(files|claims|contacts|leads|records|rows|count))?\s*([:=(][^\pL]*( \pL+\)?)?| [\d$][^\pL]*)?$`)

var (
	// Excel labels a subtotal "Citizens Total".
	endsAsTotal   = regexp.MustCompile(`(?i)\b(sub-?)?(totals?|average|avg)[:.]?$`)
	startsAsTotal = regexp.MustCompile(`(?i)^(grand )?(totals?|average|avg|sum|count)\b`)
	figures       = regexp.MustCompile(`^[\d\s$,.()%]*$`)
)

// mayBeTotals reports whether a row that is not furniture is still too like a line of totals to import.
func mayBeTotals(cells []string) bool {
	at := slices.IndexFunc(cells, func(cell string) bool { return oneLine(cell) != "" })
	if at < 0 {
		return false
	}
	label := oneLine(cells[at])
	return totalLabel.MatchString(label) || endsAsTotal.MatchString(label) ||
		(startsAsTotal.MatchString(label) && !business.MatchString(label) && figures.MatchString(strings.Join(cells[at+1:], "")))
}

// isFurniture reports whether a row is a rule or a line of totals.
func isFurniture(cells []string) bool {
	var total, digits bool
	for _, cell := range cells {
		switch {
		case !strings.ContainsFunc(cell, unicode.IsLetter):
			digits = digits || strings.ContainsFunc(cell, unicode.IsDigit)
		case total || !totalLabel.MatchString(oneLine(cell)):
			return false
		default:
			total = true
		}
	}
	return total || !digits
}
