package dates

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// EntryType tells the two sorts of date apart.
type EntryType string

// The sorts of date.
const (
	DeadlineEntry EntryType = "deadline"
	KeyDateEntry  EntryType = "key_date"
)

// Entry is a deadline or a key date in a list across claims.
type Entry struct {
	Type    EntryType `json:"type"`
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	DueAt   time.Time `json:"due_at"`
	DueDate core.Date `json:"due_date"`
	// ScheduledAt repeats DueAt under the name that a key date has for it.
	ScheduledAt time.Time `json:"scheduled_at,omitzero" gorm:"-"`
	Status      string    `json:"status"`
	Kind        string    `json:"kind"`
	Rule        string    `json:"rule,omitempty"`
	OwedBy      Debtor    `json:"owed_by,omitempty"`
	Flag        string    `json:"flag,omitempty"`

	ports.OnClaim
	ClaimStatus      ports.Stage `json:"claim_status"`
	PolicyholderName string      `json:"policyholder_name"`
	AssigneeName     string      `json:"assignee_name"`
}

// Whose narrows a list to the claims of one member or team.
type Whose struct {
	AssigneeID string `json:"assigned_to_user_id" doc:"Only this member's claims."`
	TeamID     string `json:"assigned_to_team_id" doc:"Only this team's claims."`
}

// Slice is the part of a list to fetch.
type Slice struct {
	Whose
	// From is where to start, going the way that the list runs.
	From    Place
	Limit   int
	Filters core.Filters
}

func (m *Module) checkWhose(ctx context.Context, whose Whose) error {
	return m.Firms.CheckWhose(ctx, "assigned_to_user_id", whose.AssigneeID, "assigned_to_team_id", whose.TeamID)
}

// ready fills in what an entry shows but does not store.
func (e *Entry) ready(ctx context.Context) {
	if e.Type == KeyDateEntry {
		e.ScheduledAt, e.DueDate = e.DueAt, core.DateOf(e.DueAt.In(core.Zone(ctx)))
	} else {
		e.Status = string(Status(e.Status).asOf(core.Now(ctx), e.DueAt, Kind(e.Kind)))
	}
}

// cut readies the first n of the entries that follow a place. If that leaves some, it returns the place to go on from.
func cut(ctx context.Context, entries []Entry, from *Place, n int) (shown []Entry, next *Place) {
	shown = core.NonNil(entries[:min(n, len(entries))])
	for i := range shown {
		shown[i].ready(ctx)
		from = &Place{At: shown[i].DueAt, ID: shown[i].ID}
	}
	if len(shown) == len(entries) {
		return shown, nil
	}
	return shown, from
}

var listUpcomingDates = op.Spec{
	Name: "list_upcoming_dates", Title: "List upcoming and overdue dates",
	Description: "Across open claims: deadlines and key dates coming up, and in overdue those that passed with nothing done. A client's legal bars show even on a closed claim.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/dates/upcoming"), Snapshot: true,
	Model: model,
}

type upcomingInput struct {
	Days int `json:"days" is:"min=1,max=90,default=7" doc:"Days to look ahead."`
	Whose
	Limit int `json:"limit" is:"min=1,max=100,default=50" doc:"Most to show of upcoming, and of overdue."`
	core.Selection
	PageNumber int    `json:"page" is:"min=1,max=9999" doc:"From 1; adds total."`
	Cursor     string `json:"cursor" is:"max=4000" doc:"A next_ or prev_cursor."`
}

type agenda struct {
	Through core.Date `json:"through"`
	// Truncated says what the limit cut, and is absent when the lists are whole.
	Truncated string  `json:"truncated,omitempty"`
	Overdue   []Entry `json:"overdue"`
	Deadlines []Entry `json:"deadlines"`
	KeyDates  []Entry `json:"key_dates"`
	core.Paging

	moreAhead, moreOverdue bool
}

func (a *agenda) addAhead(entry Entry) {
	if entry.Type == KeyDateEntry {
		a.KeyDates = append(a.KeyDates, entry)
	} else {
		a.Deadlines = append(a.Deadlines, entry)
	}
}

// The lists that make up an agenda, as they stand in its cursor.
const (
	ahead = iota
	passedBars
	lapses
	agendaLists
)

func (m *Module) upcoming(ctx context.Context, in upcomingInput) (agenda, error) {
	out := agenda{Through: core.Today(ctx).AddDays(in.Days), Deadlines: []Entry{}, KeyDates: []Entry{}}
	places, err := parseCursor(in.Cursor, agendaLists, core.Now(ctx))
	if err != nil || len(in.Sort) > 0 || in.PageNumber > 0 {
		return m.upcomingAsOneList(ctx, in, out)
	}
	if err := core.Gather(in.Allowed(ctx), m.checkWhose(ctx, in.Whose)); err != nil {
		return out, err
	}
	var lists [agendaLists][]Entry
	for i, fetch := range [...]func(context.Context, Slice) ([]Entry, error){
		ahead:      func(ctx context.Context, s Slice) ([]Entry, error) { return m.Store.Upcoming(ctx, out.Through, s) },
		passedBars: m.Store.PassedBars,
		lapses:     m.Store.Lapses,
	} {
		if places[i] == nil {
			continue
		}
		if lists[i], err = fetch(ctx, Slice{Whose: in.Whose, From: *places[i], Limit: in.Limit + 1, Filters: in.Filters}); err != nil {
			return out, err
		}
	}

	// Bars and other lapses are each sure of half of overdue, so that neither can push the other off the page.
	bars := min(len(lists[passedBars]), max(in.Limit-len(lists[lapses]), (in.Limit+1)/2))
	for i, n := range [...]int{ahead: in.Limit, passedBars: bars, lapses: in.Limit - bars} {
		lists[i], places[i] = cut(ctx, lists[i], places[i], n)
	}
	out.Overdue = core.NonNil(slices.Concat(lists[passedBars], lists[lapses]))
	for _, entry := range lists[ahead] {
		out.addAhead(entry)
	}
	out.moreAhead, out.moreOverdue = places[ahead] != nil, places[passedBars] != nil || places[lapses] != nil
	if out.NextCursor = places.text(); out.NextCursor != nil {
		var left []string
		for i, name := range [...]string{ahead: "later upcoming dates", passedBars: "older overdue bars", lapses: "older overdue duties and key dates"} {
			if places[i] != nil {
				left = append(left, name)
			}
		}
		out.Truncated = "Not shown: " + strings.Join(left, "; ") + ". Call again with next_cursor as cursor for the rest."
	}
	return out, nil
}

// upcomingAsOneList pages overdue and coming dates together, like any other list, and then parts them.
func (m *Module) upcomingAsOneList(ctx context.Context, in upcomingInput, out agenda) (agenda, error) {
	query := core.PageQuery{Selection: in.Selection, Limit: in.Limit, PageNumber: in.PageNumber, Cursor: in.Cursor}
	window, err := query.Window(ctx, listUpcomingDates.Name, soonestFirst)
	if err := core.Gather(err, m.checkWhose(ctx, in.Whose)); err != nil {
		return out, err
	}
	page, err := m.Store.Watched(ctx, out.Through, in.Whose, window)
	out.Overdue = []Entry{}
	for _, entry := range page.Data {
		if entry.ready(ctx); entry.DueAt.Before(core.Now(ctx)) {
			out.Overdue = append(out.Overdue, entry)
		} else {
			out.addAhead(entry)
		}
	}
	out.Paging = page.Paging()
	if out.NextCursor != nil {
		out.Truncated = "More dates follow. Call again with next_cursor as cursor for the rest."
	}
	return out, err
}
