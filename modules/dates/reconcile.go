package dates

import (
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// reconcile brings a claim's deadlines into line with what the rules now give.
// It returns the stored ones as they should be, in order, and those to add.
func reconcile(claim ports.Claim, stored []Deadline, figures []Figure) (kept, added []Deadline) {
	unmatched := map[string]*Figure{}
	for i := range figures {
		unmatched[figures[i].Clock()] = &figures[i]
	}
	kept = slices.Clone(stored)
	for i := range kept {
		d := &kept[i]
		if d.Source != Manual && d.Status != Superseded {
			figure := unmatched[d.Clock()]
			delete(unmatched, d.Clock())
			if !d.follow(figure) {
				d.Status, d.Flag, d.Reason = Superseded, "", ruleNow(figure)
				if figure != nil {
					added = append(added, seed(claim, figure))
					d.SupersededBy = added[len(added)-1].ID
				}
			}
		}
		d.watch(claim.Status.Open())
	}
	added = slices.Grow(added, len(unmatched))
	for i := range figures {
		if figure := unmatched[figures[i].Clock()]; figure != nil {
			added = append(added, seed(claim, figure))
		}
	}
	return kept, added
}

func seed(claim ports.Claim, f *Figure) Deadline {
	d := Deadline{
		ID: core.NewID(), OnClaim: ports.On(claim), Title: f.Title, DueAt: f.DueAt, DueDate: f.DueDate,
		Status: Suggested, Source: Statute, Basis: f.Basis, FiguredAt: &f.DueAt,
	}
	d.settle(f)
	d.watch(claim.Status.Open())
	return d
}

// follow updates a deadline from its rule's figure, which is nil if the rule
// gives none any more. It reports false if the deadline has to be superseded.
func (d *Deadline) follow(f *Figure) bool {
	switch {
	case f != nil && f.DueAt.Equal(*d.FiguredAt):
		d.Flag = ""
		if d.Source == Statute {
			d.Title, d.Basis = f.Title, f.Basis
		}
	case d.decided() || d.Source == Extension:
		d.Flag = ruleNow(f)
	case d.Status == Met && (f == nil || meets(f.DoneOn, f.Kind, f.DueDate)):
		d.Flag = ruleNow(f)
		return true
	default:
		return false
	}
	if f != nil && !d.decided() {
		d.settle(f)
	}
	return true
}

// settle lets a recorded fact meet the deadline, and opens it again if that fact is withdrawn.
func (d *Deadline) settle(f *Figure) {
	d.DoneOn, d.DoneBy, d.Late = f.DoneOn, f.DoneBy, f.DoneOn != nil && f.DoneOn.After(d.DueDate)
	d.MetByFact = meets(f.DoneOn, d.Kind, d.DueDate)
	switch {
	case d.MetByFact:
		d.Status = Met
	case d.Status == Met && d.DecidedBy == nil && d.Source == Statute:
		d.Status = Suggested
	case d.Status == Met:
		d.Status = Confirmed
	}
}

// meets is false for a bar that was passed: notice given late does not lift it.
func meets(doneOn *core.Date, kind Kind, due core.Date) bool {
	return doneOn != nil && (kind != Bar || !doneOn.After(due))
}

func ruleNow(f *Figure) string {
	if f == nil {
		return "The claim or the rules have changed, and this rule no longer gives a date."
	}
	return "The claim or the rules have changed, and this rule now gives " + f.DueDate.String() + ". " + f.Arithmetic
}
