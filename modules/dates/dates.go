// Package dates keeps each claim's deadlines, which rules give or people add,
// and its key dates, and lists what is due across the firm.
//
// The rules_ files read the packs and do the arithmetic, with no clock or store.
// reconcile compares their answer with what is stored, and the Keeper saves the difference.
package dates

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Store keeps deadlines and key dates. A claim's own come soonest first.
type Store interface {
	Deadline(ctx context.Context, id string) (Deadline, error)
	Deadlines(ctx context.Context, claimID string) ([]Deadline, error)
	// OpenDates returns all of a claim's open deadlines and scheduled key dates, with no word of the claim.
	OpenDates(ctx context.Context, claimID string) ([]Entry, error)
	InsertDeadlines(ctx context.Context, deadlines []Deadline) error
	UpdateDeadline(ctx context.Context, deadline *Deadline) error

	KeyDate(ctx context.Context, id string) (KeyDate, error)
	KeyDates(ctx context.Context, claimID string) ([]KeyDate, error)
	InsertKeyDate(ctx context.Context, date *KeyDate) error
	UpdateKeyDate(ctx context.Context, date *KeyDate) error
	RemoveKeyDate(ctx context.Context, date *KeyDate) error
	// CarrierInspections returns when the carrier's inspections were completed, in order.
	CarrierInspections(ctx context.Context, claimID string) ([]time.Time, error)

	// Upcoming returns watched dates up to the end of a day, soonest first.
	Upcoming(ctx context.Context, last core.Date, slice Slice) ([]Entry, error)
	// PassedBars returns watched bars, latest first.
	PassedBars(ctx context.Context, slice Slice) ([]Entry, error)
	// Lapses returns watched duties and key dates, latest first.
	Lapses(ctx context.Context, slice Slice) ([]Entry, error)
	// Between returns the dates on a run of days that are watched or done, soonest first.
	Between(ctx context.Context, first, last core.Date, whose Whose, window core.Window) (core.Page[Entry], error)
	// Watched is Upcoming, PassedBars and Lapses as one list.
	Watched(ctx context.Context, last core.Date, whose Whose, window core.Window) (core.Page[Entry], error)
	// OfClaim pages a claim's deadlines and key dates as one list.
	OfClaim(ctx context.Context, claimID string, window core.Window) (core.Page[op.Either[Deadline, KeyDate]], error)
	// Unannounced returns the ids of watched deadlines, due between now and a time, that no event has told of.
	Unannounced(ctx context.Context, before time.Time, limit int) ([]string, error)

	// MarkFigured notes which edition of the rules a claim was last figured by, and the marks of its bygones.
	MarkFigured(ctx context.Context, claimID, edition string, bygones []string) error
	BygoneMarks(ctx context.Context, claimID string) ([]string, error)
	// FiguredOtherwise returns the ids of claims that were last figured by another edition.
	FiguredOtherwise(ctx context.Context, edition string, limit int) ([]string, error)
}

// Module holds the operations on dates, and their upkeep.
type Module struct {
	*Keeper
	Claims      ports.ClaimLookup
	Firms       ports.Firms
	Inspections ports.Inspections
	Events      ports.Events
	Runner      *op.Runner
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(listClaimDeadlines, m.list),
		op.New(listUpcomingDates, m.upcoming),
		op.New(listCalendar, m.calendar),
		op.New(addDeadline, m.addDeadline),
		op.New(addKeyDate, m.addKeyDate),
		op.New(markDateDone, m.markDone),
		op.New(confirmDeadline, m.confirm),
		op.New(waiveDeadline, m.waive),
		op.New(supersedeDeadline, m.supersede),
		op.New(reopenDeadline, m.reopen),
		op.New(updateKeyDate, m.updateKeyDate),
		op.New(cancelKeyDate, m.cancelKeyDate),
	}
}

var listClaimDeadlines = op.Spec{
	Name: "list_claim_deadlines", Title: "List a claim's deadlines and key dates",
	Description: "A claim's deadlines, each with its rule and arithmetic, and its key dates, soonest first. waiting_on names the update_claim fields that rules still need.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/claims/{claim}/deadlines"), Snapshot: true,
	Model: model,
}

type claimDates struct {
	ports.OnClaim
	Notice    string     `json:"notice,omitempty"`
	RulePacks []string   `json:"rule_packs"`
	Deadlines []Deadline `json:"deadlines"`
	KeyDates  []KeyDate  `json:"key_dates"`
	WaitingOn []Wait     `json:"waiting_on"`
	// BeforeImport is not paged or filtered.
	BeforeImport []Bygone `json:"before_import,omitempty"`
	core.Paging
}

type listInput struct {
	ports.ClaimRef
	core.ShortQuery
}

func (m *Module) list(ctx context.Context, in listInput) (out claimDates, err error) {
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return out, err
	}
	figuring, err := m.figure(ctx, claim)
	if err != nil {
		return out, err
	}
	out = claimDates{OnClaim: ports.On(claim), Notice: figuring.Notice, RulePacks: core.NonNil(figuring.Packs), WaitingOn: core.NonNil(figuring.Waiting)}
	if _, out.BeforeImport, err = m.sift(ctx, claim, figuring.Figures); err != nil {
		return out, err
	}
	window, err := core.PageQuery(in.ShortQuery).Window(ctx, listClaimDeadlines.Name, soonestFirst)
	if err != nil {
		return out, err
	}
	page, err := m.Store.OfClaim(ctx, claim.ID, window)
	out.Deadlines, out.KeyDates, out.Paging = []Deadline{}, []KeyDate{}, page.Paging()
	for _, date := range page.Data {
		if date.A != nil {
			out.Deadlines = append(out.Deadlines, date.A.asOf(core.Now(ctx)))
		} else {
			out.KeyDates = append(out.KeyDates, *date.B)
		}
	}
	return out, err
}

var markDateDone = op.Spec{
	Name: "mark_date_done", Title: "Mark a date done",
	Description: "Marks a deadline met, or a key date completed along with its inspection if it has one. Send one id, from list_claim_deadlines.",
	Kind:        op.Write, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Post("/claims/{claim}/dates/done"), Overwrites: true,
}

type doneInput struct {
	ports.ClaimRef
	DeadlineID string `json:"deadline_id"`
	KeyDateID  string `json:"key_date_id"`
}

func (m *Module) markDone(ctx context.Context, in doneInput) (done op.Either[Deadline, KeyDate], _ error) {
	if (in.DeadlineID == "") == (in.KeyDateID == "") {
		return done, core.Invalidf("deadline_id", "or key_date_id is required, but not both; list_claim_deadlines has the ids")
	}
	claim, err := m.Claims.Find(ctx, in.Claim)
	if err != nil {
		return done, err
	}
	if in.DeadlineID != "" {
		done.A = new(Deadline)
		*done.A, err = m.meet(ctx, claim, in.DeadlineID)
	} else {
		done.B = new(KeyDate)
		*done.B, err = m.complete(ctx, claim, in.KeyDateID)
	}
	return done, err
}
