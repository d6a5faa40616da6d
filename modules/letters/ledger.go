package letters

import (
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// ledger is a table of descriptions and amounts.
type ledger ports.LetterTable

var amountColumn = ports.LetterColumn{Title: "Amount", Share: 20, Amounts: true}

func newLedger(title string) *ledger {
	return &ledger{Columns: []ports.LetterColumn{{Title: title, Share: 80}, amountColumn}}
}

func (l *ledger) add(description string, amount core.Money) {
	// A hyphen is easily missed, where a minus sign is not.
	l.Rows = append(l.Rows, ports.LetterRow{Cells: []string{description, strings.Replace(amount.String(), "-", "−", 1)}})
}

// addAny leaves out a line of nothing.
func (l *ledger) addAny(description string, amount core.Money) {
	if amount != 0 {
		l.add(description, amount)
	}
}

func (l *ledger) total(description string, amount core.Money) {
	l.add(description, amount)
	l.Rows[len(l.Rows)-1].Total = true
}

func (l *ledger) part() ports.LetterPart { return ports.LetterPart{Table: (*ports.LetterTable)(l)} }
