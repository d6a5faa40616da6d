package reports

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// The most bytes kept of each sort of text.
const (
	nameBytes  = 80
	titleBytes = 160
	noteBytes  = 700
	storyBytes = 1000
)

// part is one part of a report, and the operation that it stands for.
type part struct {
	gaps            *op.Gaps
	name, operation string
}

func (p part) cutIf(was bool) {
	p.gaps.CutIf(was, op.Cut{Part: p.name, What: op.Rows, See: p.operation})
}

func (p part) clip(bytes int, texts ...*string) {
	for _, text := range texts {
		clipped := core.Clip(*text, bytes)
		p.gaps.CutIf(clipped != *text, op.Cut{Part: p.name, What: op.Texts, See: p.operation})
		*text = clipped
	}
}

// first keeps the first rows, and has each one's texts clipped.
func first[Row any](p part, rows []Row, most int, clip func(part, *Row)) []Row {
	p.cutIf(len(rows) > most)
	rows = core.NonNil(rows[:min(most, len(rows))])
	for i := range rows {
		clip(p, &rows[i])
	}
	return rows
}

func clipDate(p part, d *ports.DueDate) {
	p.clip(titleBytes, &d.Title, &d.Flag)
	p.clip(nameBytes, &d.PolicyholderName, &d.AssigneeName)
}

func clipTask(p part, t *ports.DueTask) {
	p.clip(titleBytes, &t.Title)
	p.clip(nameBytes, &t.AssigneeName)
}

func clipRequest(p part, r *ports.WaitingRequest) {
	p.clip(titleBytes, &r.Summary)
	p.clip(nameBytes, &r.RequestedBy)
}

func clipNote(p part, n *Note) {
	p.clip(noteBytes, &n.Body)
	p.clip(nameBytes, &n.AuthorName)
}

func clipDocument(p part, d *Document) { p.clip(titleBytes, &d.FileName) }

func clipParty(p part, c *Party) {
	p.clip(nameBytes, &c.FirstName, &c.LastName, &c.Company, &c.Email, &c.Phone)
}

func clipCheck(p part, c *ports.CheckInShort) { p.clip(nameBytes, &c.Number) }

func clipRemark(p part, remark *string) { p.clip(2*titleBytes, remark) }
