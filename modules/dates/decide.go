package dates

import (
	"context"
	"fmt"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

var addDeadline = op.Spec{
	Name: "add_deadline", Title: "Add a deadline",
	Description: "Adds a confirmed deadline under your name, such as one that a letter sets. It cannot be edited or removed. Legal deadlines come by themselves from the claim's dates.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Create("/claims/{claim}/deadlines"),
}

type addDeadlineInput struct {
	ports.ClaimRef
	Title  string    `json:"title" is:"required,max=300"`
	DueAt  time.Time `json:"due_at" is:"required" doc:"A date alone means that day's end."`
	OwedBy Debtor    `json:"owed_by" is:"default=firm"`
}

func (m *Module) addDeadline(ctx context.Context, in addDeadlineInput) (Deadline, error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return Deadline{}, err
	}
	return m.insert(ctx, claim, in.DueAt, Deadline{Title: in.Title, Source: Manual, OwedBy: in.OwedBy, Kind: Duty})
}

// insert stores a deadline whose date the caller chose.
func (m *Module) insert(ctx context.Context, claim ports.Claim, due time.Time, d Deadline) (Deadline, error) {
	d.OnClaim, d.Status, d.AddedBy = ports.On(claim), Confirmed, &core.ActorOf(ctx).Party
	d.DueAt, d.DueDate = due, core.DateOf(due.In(core.Zone(ctx)))
	d.watch(claim.Status.Open())
	rows := []Deadline{d}
	err := m.Store.InsertDeadlines(ctx, rows)
	return rows[0].asOf(core.Now(ctx)), err
}

func (m *Module) meet(ctx context.Context, claim ports.Claim, id string) (Deadline, error) {
	d, err := m.Store.Deadline(ctx, id)
	switch {
	case err != nil:
		return d, err
	case d.ClaimID != claim.ID:
		return d, core.NoSuch("deadline")
	case d.Status == Met:
		return d, nil
	case !d.Status.open():
		return d, notOpen(d)
	case d.Kind == Bar && core.ActorOf(ctx).Automated():
		return d, core.Errorf(core.Forbidden,
			"This deadline ends a right of the client's. Only a person can mark it done; if a notice or proof of loss met it, record that date with update_claim.")
	}
	err = m.decide(ctx, claim, &d, Met, "")
	return d, err
}

func notOpen(d Deadline) error {
	switch {
	case d.SupersededBy != "":
		return core.Errorf(core.Conflict, "This deadline was superseded. Use the one that took its place, %s.", d.SupersededBy)
	case d.Status == Superseded:
		return core.Errorf(core.Conflict, "This deadline was superseded, and its rule no longer gives a date.")
	case d.MetByFact:
		return core.Errorf(core.Conflict, "This deadline is met by a recorded fact (%s). If that is wrong, correct the fact.", d.DoneBy)
	}
	return core.Errorf(core.Conflict, "This deadline is already %s. A person can undo that with reopen_deadline.", d.Status)
}

func (m *Module) decide(ctx context.Context, claim ports.Claim, d *Deadline, status Status, reason string) error {
	d.Status, d.Reason, d.DecidedBy, d.DecidedAt = status, reason, &core.ActorOf(ctx).Party, new(core.Now(ctx))
	d.watch(claim.Status.Open())
	return m.Store.UpdateDeadline(ctx, d)
}

type deadlineRef struct {
	DeadlineID string `json:"deadline_id" is:"required"`
}

type reasoned struct {
	deadlineRef
	Reason string `json:"reason" is:"required,multiline,max=2000"`
}

// judge applies a person's ruling and re-figures. It returns the deadline, or the one that took its place.
func (m *Module) judge(ctx context.Context, id string, rule func(ports.Claim, *Deadline) error) (Deadline, error) {
	d, err := m.Store.Deadline(ctx, id)
	if err != nil {
		return d, err
	}
	claim, err := m.Claims.Find(ctx, d.ClaimID)
	if err != nil {
		return d, err
	}
	if err := rule(claim, &d); err != nil {
		return d, err
	}
	if err := m.Refigure(ctx, claim); err != nil {
		return d, err
	}
	d, err = m.Store.Deadline(ctx, d.ID)
	if err == nil && d.SupersededBy != "" {
		d, err = m.Store.Deadline(ctx, d.SupersededBy)
	}
	return d.asOf(core.Now(ctx)), err
}

var confirmDeadline = op.Spec{
	Name: "confirm_deadline", Title: "Confirm a deadline",
	Description: "Records that a person has checked a suggested deadline and agrees with its date.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Overwrites: true,
}

func (m *Module) confirm(ctx context.Context, in deadlineRef) (Deadline, error) {
	return m.judge(ctx, in.DeadlineID, func(claim ports.Claim, d *Deadline) error {
		switch d.Status {
		case Confirmed:
			return nil
		case Suggested:
			return m.decide(ctx, claim, d, Confirmed, "")
		default:
			return notOpen(*d)
		}
	})
}

var waiveDeadline = op.Spec{
	Name: "waive_deadline", Title: "Waive a deadline",
	Description: "Sets aside an open or missed deadline that does not apply or no longer matters, with the reason.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims, core.AreaSignoffs),
}

func (m *Module) waive(ctx context.Context, in reasoned) (Deadline, error) {
	return m.judge(ctx, in.DeadlineID, func(claim ports.Claim, d *Deadline) error {
		if !d.Status.open() {
			return notOpen(*d)
		}
		return m.decide(ctx, claim, d, Waived, in.Reason)
	})
}

var supersedeDeadline = op.Spec{
	Name: "supersede_deadline", Title: "Give a deadline another date",
	Description: "Replaces an open or missed deadline with one at another time, as for an extension or tolling, with the reason. Returns the new one.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims, core.AreaSignoffs),
}

type supersedeInput struct {
	reasoned
	DueAt time.Time `json:"due_at" is:"required" doc:"A date alone means that day's end."`
}

func (m *Module) supersede(ctx context.Context, in supersedeInput) (Deadline, error) {
	return m.judge(ctx, in.DeadlineID, func(claim ports.Claim, d *Deadline) error {
		if !d.Status.open() {
			return notOpen(*d)
		}
		next := Deadline{Title: d.Title, Source: Extension, Basis: d.Basis, FiguredAt: d.FiguredAt, Reason: in.Reason}
		if d.Source == Manual {
			next.Source = Manual
		}
		next.Arithmetic = core.JoinWords(" ", d.Arithmetic,
			fmt.Sprintf("%s moved it to %s.", core.ActorOf(ctx).Name, core.DateOf(in.DueAt.In(core.Zone(ctx)))))
		next, err := m.insert(ctx, claim, in.DueAt, next)
		if err != nil {
			return err
		}
		d.SupersededBy = next.ID
		return m.decide(ctx, claim, d, Superseded, in.Reason)
	})
}

var reopenDeadline = op.Spec{
	Name: "reopen_deadline", Title: "Reopen a deadline",
	Description: "Undoes the marking or waiving of a deadline, with the reason. Returns it, or its successor if the rule now gives another date.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims, core.AreaSignoffs),
}

func (m *Module) reopen(ctx context.Context, in reasoned) (Deadline, error) {
	return m.judge(ctx, in.DeadlineID, func(claim ports.Claim, d *Deadline) error {
		switch {
		case d.decided() || d.Status == Expired:
			return m.decide(ctx, claim, d, Confirmed, in.Reason)
		case d.Status.open():
			return core.Errorf(core.Conflict, "This deadline is already open. To change its date, use supersede_deadline.")
		}
		return notOpen(*d)
	})
}
