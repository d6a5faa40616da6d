package dates

import (
	"context"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// stillNews is how lately a deadline must have passed for an import to leave it in view as missed.
const stillNews = 30 * 24 * time.Hour

func longPast(due, imported time.Time) bool { return due.Before(imported.Add(-stillNews)) }

// inherit adjusts a deadline that arrives with an imported claim. A bar long past
// is expired rather than waived, so that a corrected date still brings a new one.
func (d *Deadline) inherit(ctx context.Context) {
	now := core.Now(ctx)
	d.Announced = d.DueAt.Before(now.Add(approaching))
	if d.Status.open() && d.Kind == Bar && longPast(d.DueAt, now) {
		d.Status, d.Watched, d.DecidedBy, d.DecidedAt = Expired, false, &core.ActorOf(ctx).Party, &now
		d.Reason = "It had passed before the import, which does not say whether it was met."
	}
}

// Bygone is a duty or window that had long passed when its claim was imported, with nothing to say how.
// It is figured when asked for. All that is stored is its mark.
type Bygone struct {
	Title   string    `json:"title"`
	DueDate core.Date `json:"due_date"`
	Basis
}

// mark names a rule and the date that it runs from. Once that date is changed, the rule gives a deadline like any other.
func (b Basis) mark() string { return b.Rule + " " + b.TriggerDate.String() }

// sift parts a claim's figures into those that give deadlines, and bygones. Only the import itself makes a bygone.
func (k *Keeper) sift(ctx context.Context, claim ports.Claim, figures []Figure) (live []Figure, bygones []Bygone, err error) {
	if !claim.Imported {
		return figures, nil, nil
	}
	var marks []string
	importing := ports.Importing(ctx)
	if !importing {
		marks, err = k.Store.BygoneMarks(ctx, claim.ID)
	}
	for _, f := range figures {
		if f.Kind != Bar && f.DoneOn == nil && longPast(f.DueAt, claim.CreatedAt) && (importing || slices.Contains(marks, f.mark())) {
			bygones = append(bygones, Bygone{f.Title, f.DueDate, f.Basis})
		} else {
			live = append(live, f)
		}
	}
	slices.SortStableFunc(bygones, func(a, b Bygone) int { return a.DueDate.Sub(b.DueDate) })
	return live, bygones, err
}

// bygoneNotice keeps a short account of a claim from reading as if nothing had ever been owed.
func (k *Keeper) bygoneNotice(ctx context.Context, claim ports.Claim) (string, error) {
	if !claim.Imported {
		return "", nil
	}
	marks, err := k.Store.BygoneMarks(ctx, claim.ID)
	if len(marks) == 0 {
		return "", err
	}
	return "Some deadlines had passed before this claim was imported, and may not have been met: see before_import in list_claim_deadlines.", nil
}
