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

// inherit adjusts a deadline that arrives with an imported claim. A bar long past
// is expired rather than waived, so that a corrected date still brings a new one.
func (d *Deadline) inherit(ctx context.Context) {
	now := core.Now(ctx)
	d.Announced = d.DueAt.Before(now.Add(approaching))
	if d.Status.open() && d.Kind == Bar && d.DueAt.Before(now.Add(-stillNews)) {
		d.Status, d.Watched, d.DecidedBy, d.DecidedAt = Expired, false, &core.ActorOf(ctx).Party, &now
		d.Reason = "It had passed before the import, which does not say whether it was met."
	}
}

// history reports whether a figure is no deadline of ours: it ended long before its claim was
// imported, nothing says how, and it took no right away. That holds whenever its dates are recorded.
func (f *Figure) history(claim ports.Claim) bool {
	return claim.Imported && f.Kind != Bar && f.DoneOn == nil && f.DueAt.Before(claim.CreatedAt.Add(-stillNews))
}

// Bygone is a date that a rule gives an imported claim, but that nobody here has to act on.
type Bygone struct {
	Title   string    `json:"title"`
	DueDate core.Date `json:"due_date"`
	Basis
}

// bygones lists, earliest first, the figures that reconcile has left out as history.
func (k *Keeper) bygones(ctx context.Context, claim ports.Claim, figures []Figure) (bygones []Bygone, _ error) {
	for i := range figures {
		if f := &figures[i]; f.history(claim) {
			bygones = append(bygones, Bygone{f.Title, f.DueDate, f.Basis})
		}
	}
	if len(bygones) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(bygones, func(a, b Bygone) int { return a.DueDate.Sub(b.DueDate) })
	stored, err := k.Store.Deadlines(ctx, claim.ID)
	return slices.DeleteFunc(bygones, func(b Bygone) bool {
		return slices.ContainsFunc(stored, func(d Deadline) bool { return d.followsRule() && d.Clock() == b.Clock() })
	}), err
}
