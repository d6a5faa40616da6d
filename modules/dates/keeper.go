package dates

import (
	"context"
	"reflect"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Keeper keeps a claim's dates in step with its facts, and implements
// ports.Deadlines and ports.InspectionWatcher. It needs only stores, so the
// modules that it follows can be built on it.
type Keeper struct {
	Store Store
	Rules *RuleBook
	Money ports.MoneyFactSource
	Tasks ports.Tasks
}

// ClaimChanged implements ports.ClaimWatcher.
func (k *Keeper) ClaimChanged(ctx context.Context, before *ports.Claim, claim ports.Claim) error {
	facts := FactsOf(claim)
	switch {
	case before == nil: // nothing hangs on it yet, so there is nothing to read
		return k.apply(ctx, claim, nil, k.Rules.Figure(facts, core.Zone(ctx)))
	case before.Status.Open() != claim.Status.Open():
		if err := k.watchKeyDates(ctx, claim); err != nil {
			return err
		}
	case reflect.DeepEqual(FactsOf(*before), facts):
		return nil
	}
	return k.Refigure(ctx, claim)
}

// Refigure implements ports.Deadlines.
func (k *Keeper) Refigure(ctx context.Context, claim ports.Claim) error {
	figuring, err := k.figure(ctx, claim)
	if err != nil {
		return err
	}
	stored, err := k.Store.Deadlines(ctx, claim.ID)
	if err != nil {
		return err
	}
	return k.apply(ctx, claim, stored, figuring)
}

func (k *Keeper) figure(ctx context.Context, claim ports.Claim) (_ Figuring, err error) {
	facts := FactsOf(claim)
	if facts.Money, err = k.Money.MoneyFacts(ctx, claim.ID); err != nil {
		return Figuring{}, err
	}
	if facts.CarrierInspections, err = k.Store.CarrierInspections(ctx, claim.ID); err != nil {
		return Figuring{}, err
	}
	return k.Rules.Figure(facts, core.Zone(ctx)), nil
}

func (k *Keeper) apply(ctx context.Context, claim ports.Claim, stored []Deadline, figuring Figuring) error {
	figures, bygones, err := k.sift(ctx, claim, figuring.Figures)
	if err != nil {
		return err
	}
	kept, added := reconcile(claim, stored, figures)
	if err := k.guard(ctx, claim, stored, kept, added); err != nil {
		return err
	}
	for i := range kept {
		if reflect.DeepEqual(kept[i], stored[i]) {
			continue
		}
		if err := k.Store.UpdateDeadline(ctx, &kept[i]); err != nil {
			return err
		}
	}
	if ports.Importing(ctx) {
		for i := range added {
			added[i].inherit(ctx)
		}
	}
	if err := k.Store.InsertDeadlines(ctx, added); err != nil {
		return err
	}
	var marks []string
	for _, b := range bygones {
		marks = append(marks, b.mark())
	}
	return k.Store.MarkFigured(ctx, claim.ID, k.edition(ctx), marks)
}

// edition stands for what deadlines depend on besides their claim.
func (k *Keeper) edition(ctx context.Context) string {
	return k.Rules.Edition + " " + core.Zone(ctx).String()
}

func (k *Keeper) watchKeyDates(ctx context.Context, claim ports.Claim) error {
	keyDates, err := k.Store.KeyDates(ctx, claim.ID)
	for i := 0; i < len(keyDates) && err == nil; i++ {
		if keyDates[i].Status == ports.Scheduled {
			err = k.saveKeyDate(ctx, claim, &keyDates[i])
		}
	}
	return err
}

func (k *Keeper) saveKeyDate(ctx context.Context, claim ports.Claim, date *KeyDate) error {
	date.OnClaim, date.Watched = ports.On(claim), date.Status == ports.Scheduled && claim.Status.Open()
	if date.Version == 0 {
		return k.Store.InsertKeyDate(ctx, date)
	}
	return k.Store.UpdateKeyDate(ctx, date)
}

// InspectionChanged implements ports.InspectionWatcher. An inspection's key date has the same id, so there is only ever one.
func (k *Keeper) InspectionChanged(ctx context.Context, claim ports.Claim, visit ports.Visit) error {
	date, err := k.Store.KeyDate(ctx, visit.ID)
	shown := err == nil
	switch {
	case !shown && !core.Is(err, core.NotFound):
		return err
	case visit.At == nil && shown:
		return k.Store.RemoveKeyDate(ctx, &date)
	case visit.At == nil:
		return nil
	case !shown:
		date = KeyDate{ID: visit.ID, InspectionID: &visit.ID, AddedBy: core.ActorOf(ctx).Party}
	}
	counted := date.ByCarrier && date.Status == ports.Completed
	date.Title, date.Kind, date.ScheduledAt, date.ByCarrier = visit.Title, ports.InspectionDate, *visit.At, visit.ByCarrier
	date.Status, date.CompletedAt, date.CancelReason = visit.Status, visit.CompletedAt, visit.CancelReason
	if visit.Repeat {
		date.Kind = ports.ReinspectionDate
	}
	if err := k.saveKeyDate(ctx, claim, &date); err != nil {
		return err
	}
	if counted || (date.ByCarrier && date.Status == ports.Completed) {
		return k.Refigure(ctx, claim)
	}
	return nil
}
