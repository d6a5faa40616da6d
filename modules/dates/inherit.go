package dates

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// stillNews is how lately a deadline must have passed for an import to leave it in view as missed.
const stillNews = 30 * 24 * time.Hour

// inherit adjusts a deadline that arrives with an imported claim. One long past
// is expired rather than waived, so that a corrected date still brings a new one.
func (d *Deadline) inherit(ctx context.Context) {
	now := core.Now(ctx)
	d.Announced = d.DueAt.Before(now.Add(approaching))
	if d.Status.open() && d.Kind != Window && d.DueAt.Before(now.Add(-stillNews)) {
		d.Status, d.Watched, d.DecidedBy, d.DecidedAt = Expired, false, &core.ActorOf(ctx).Party, &now
		d.Reason = "It had passed before the import, which does not say whether it was met."
	}
}
