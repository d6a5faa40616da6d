package dates

import (
	"context"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Agenda implements ports.Calendar.
func (m *Module) Agenda(ctx context.Context, days int, among ports.Among) (ports.Agenda, error) {
	in := upcomingInput{Days: days, AssigneeID: among.AssigneeID, TeamID: among.TeamID}
	in.Limit = among.Limit
	a, err := m.upcoming(ctx, in)
	out := ports.Agenda{
		Overdue: inShort(a.Overdue), Deadlines: inShort(a.Deadlines), KeyDates: inShort(a.KeyDates),
		MoreOverdue: a.moreOverdue, MoreComing: a.moreAhead,
	}
	for i, entry := range a.Overdue {
		out.Overdue[i].Type = string(entry.Type)
	}
	return out, err
}

// Outlook implements ports.Calendar.
func (m *Module) Outlook(ctx context.Context, claim ports.Claim, paid *ports.Payments, mostDeadlines, mostKeyDates int) (out ports.Outlook, err error) {
	figuring, err := m.waits(ctx, claim, paid)
	if err != nil {
		return out, err
	}
	bygones, err := m.bygoneNotice(ctx, claim)
	if err != nil {
		return out, err
	}
	out.Notice, out.WaitingOn = core.JoinWords(" ", figuring.Notice, bygones), []string{}
	for _, wait := range figuring.Waiting {
		if !slices.Contains(out.WaitingOn, wait.Field) {
			out.WaitingOn = append(out.WaitingOn, wait.Field)
		}
	}

	open, err := m.Store.OpenDates(ctx, claim.ID)
	open, _ = cut(ctx, open, nil, len(open))
	var deadlines, keyDates []Entry
	for _, entry := range open {
		if entry.Type == KeyDateEntry {
			keyDates = append(keyDates, entry)
		} else if entry.Status != string(Expired) {
			deadlines = append(deadlines, entry)
		}
	}
	out.Deadlines, out.MoreDeadlines = inShort(barsFirst(deadlines, mostDeadlines)), len(deadlines) > mostDeadlines
	out.KeyDates, out.MoreKeyDates = inShort(comingFirst(ctx, keyDates, mostKeyDates)), len(keyDates) > mostKeyDates
	return out, err
}

// waits is figure, of which only Waiting and Notice can be relied on. What hangs on a claim
// bears on those only by an accepted offer, or where a rule runs from it, and otherwise is not read.
func (m *Module) waits(ctx context.Context, claim ports.Claim, paid *ports.Payments) (Figuring, error) {
	if paid != nil && paid.Settlement == nil {
		own := m.Rules.Figure(FactsOf(claim), core.Zone(ctx))
		if !slices.ContainsFunc(own.Waiting, func(w Wait) bool { return !fact(w.Field).settable() }) {
			return own, nil
		}
	}
	return m.figure(ctx, claim)
}

// barsFirst keeps some deadlines, in their order. A bar may be years off, but it is the last to be cut.
func barsFirst(deadlines []Entry, most int) []Entry {
	excess := len(deadlines) - most
	kept := slices.Clone(deadlines)
	for i := len(kept) - 1; i >= 0 && excess > 0; i-- {
		if kept[i].Kind != string(Bar) {
			kept, excess = slices.Delete(kept, i, i+1), excess-1
		}
	}
	return kept[:min(most, len(kept))]
}

// comingFirst keeps some key dates, in their order. Old ones that nobody marked done are the first to be cut.
func comingFirst(ctx context.Context, keyDates []Entry, most int) []Entry {
	for len(keyDates) > most && keyDates[0].DueAt.Before(core.Now(ctx)) {
		keyDates = keyDates[1:]
	}
	return keyDates[:min(most, len(keyDates))]
}

func inShort(entries []Entry) []ports.DueDate {
	short := make([]ports.DueDate, len(entries))
	for i, e := range entries {
		short[i] = ports.DueDate{
			ID: e.ID, Title: e.Title, DueAt: e.DueAt, DueDate: e.DueDate, Status: e.Status, Kind: e.Kind, Rule: e.Rule, OwedBy: string(e.OwedBy), Flag: e.Flag,
			AboutClaim: ports.AboutClaim(e.OnClaim), PolicyholderName: e.PolicyholderName, AssigneeName: e.AssigneeName,
		}
	}
	return short
}
