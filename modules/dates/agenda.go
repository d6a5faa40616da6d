package dates

import (
	"context"
	"fmt"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/dates/rules"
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
	ScheduledAt time.Time    `json:"scheduled_at,omitzero" gorm:"-"`
	Status      string       `json:"status"`
	Kind        string       `json:"kind"`
	Rule        string       `json:"rule,omitempty"`
	OwedBy      rules.Debtor `json:"owed_by,omitempty"`
	Flag        string       `json:"flag,omitempty"`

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
	// After is the last entry that the caller has had, or nil.
	After *Place
	Limit int
}

// checkWhose refuses an unknown id, for which an empty list would read as "nothing is due".
func (m *Module) checkWhose(ctx context.Context, whose Whose) error {
	var badMember, badTeam error
	if whose.AssigneeID != "" {
		// One who has left may still have claims, so any member will do.
		if _, badMember = m.Firms.Member(ctx, whose.AssigneeID); core.Is(badMember, core.NotFound) {
			badMember = core.Invalidf("assigned_to_user_id", "must be a member's user_id, from list_team_members")
		}
	}
	if whose.TeamID != "" {
		badTeam = m.Firms.CheckTeam(ctx, "assigned_to_team_id", whose.TeamID)
	}
	return core.Gather(badMember, badTeam)
}

// cut readies at most limit entries for the caller. If there were more, it returns the place of the last.
func cut(ctx context.Context, entries []Entry, limit int) (shown []Entry, last *Place) {
	shown = core.NonNil(entries[:min(limit, len(entries))])
	for i := range shown {
		if e := &shown[i]; e.Type == KeyDateEntry {
			e.ScheduledAt, e.DueDate = e.DueAt, core.DateOf(e.DueAt.In(core.Zone(ctx)))
		} else {
			e.Status = string(Status(e.Status).asOf(core.Now(ctx), e.DueAt, rules.Kind(e.Kind)))
		}
	}
	if len(entries) > limit {
		e := shown[limit-1]
		last = &Place{At: e.DueAt, ID: e.ID, bar: e.Kind == string(rules.Bar)}
	}
	return shown, last
}

var listUpcomingDates = op.Spec{
	Name: "list_upcoming_dates", Title: "List upcoming and overdue dates",
	Description: "Across open claims: deadlines and key dates coming up, and in overdue those that passed with nothing done. A client's legal bars show even on a closed claim.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Audience: op.Tool, Route: op.Get("/dates/upcoming"), Snapshot: true,
}

type upcomingInput struct {
	Days int `json:"days" is:"min=1,max=90,default=7" doc:"Days to look ahead."`
	Whose
	Limit  int    `json:"limit" is:"min=1,max=100,default=50" doc:"Most to show of upcoming, and of overdue."`
	Cursor string `json:"cursor" is:"max=200" doc:"The last page's next_cursor."`
}

type agenda struct {
	Through core.Date `json:"through"`
	// Truncated says what the limit cut, and is absent when the lists are whole.
	Truncated  string  `json:"truncated,omitempty"`
	Overdue    []Entry `json:"overdue"`
	Deadlines  []Entry `json:"deadlines"`
	KeyDates   []Entry `json:"key_dates"`
	NextCursor *string `json:"next_cursor"`
}

func (m *Module) upcoming(ctx context.Context, in upcomingInput) (agenda, error) {
	out := agenda{Through: core.Today(ctx).AddDays(in.Days), Deadlines: []Entry{}, KeyDates: []Entry{}}
	from, err := parseCursor(in.Cursor)
	if err := core.Gather(err, m.checkWhose(ctx, in.Whose)); err != nil {
		return out, err
	}
	var ahead, behind []Entry
	if in.Cursor == "" || from.ahead != nil {
		if ahead, err = m.Store.Upcoming(ctx, out.Through, Slice{in.Whose, from.ahead, in.Limit + 1}); err != nil {
			return out, err
		}
	}
	if in.Cursor == "" || from.behind != nil {
		if behind, err = m.overdue(ctx, Slice{in.Whose, from.behind, in.Limit + 1}); err != nil {
			return out, err
		}
	}

	var next cursor
	ahead, next.ahead = cut(ctx, ahead, in.Limit)
	out.Overdue, next.behind = cut(ctx, behind, in.Limit)
	for _, entry := range ahead {
		if entry.Type == KeyDateEntry {
			out.KeyDates = append(out.KeyDates, entry)
		} else {
			out.Deadlines = append(out.Deadlines, entry)
		}
	}
	if next.ahead != nil {
		out.Truncated = fmt.Sprintf("More is due from %s on than is shown. ", ahead[len(ahead)-1].DueDate)
	}
	if next.behind != nil {
		out.Truncated += "More is overdue than is shown. "
	}
	if out.NextCursor = next.text(); out.NextCursor != nil {
		out.Truncated += "Call again with next_cursor as cursor for the rest."
	}
	return out, nil
}

// overdue puts the client's bars first, so that no number of a carrier's lapses can push one off the page.
func (m *Module) overdue(ctx context.Context, slice Slice) (bars []Entry, err error) {
	if slice.After == nil || slice.After.bar {
		if bars, err = m.Store.PassedBars(ctx, slice); err != nil || len(bars) == slice.Limit {
			return bars, err
		}
		slice.After, slice.Limit = nil, slice.Limit-len(bars)
	}
	rest, err := m.Store.Overdue(ctx, slice)
	return append(bars, rest...), err
}

var listCalendar = op.Spec{
	Name: "list_calendar", Title: "List dates between two days",
	Description: "The deadlines and key dates that fall on a run of days, soonest first: those still open or missed, and those done.",
	Kind:        op.Read, Areas: op.In(core.AreaClaims), Snapshot: true,
}

type calendarInput struct {
	From core.Date `json:"from" is:"required" doc:"The first day."`
	To   core.Date `json:"to" is:"required" doc:"The last day."`
	Whose
	Limit  int    `json:"limit" is:"min=1,max=500,default=100" doc:"Rows per page."`
	Cursor string `json:"cursor" is:"max=200" doc:"The last page's next_cursor."`
}

func (m *Module) calendar(ctx context.Context, in calendarInput) (page core.Page[Entry], err error) {
	var backwards error
	if in.To.Before(in.From) {
		backwards = core.Invalidf("to", "cannot be before from (%s)", in.From)
	}
	from, err := parseCursor(in.Cursor)
	if err := core.Gather(backwards, err, m.checkWhose(ctx, in.Whose)); err != nil {
		return page, err
	}
	entries, err := m.Store.Between(ctx, in.From, in.To, Slice{in.Whose, from.ahead, in.Limit + 1})
	var next cursor
	page.Data, next.ahead = cut(ctx, entries, in.Limit)
	page.NextCursor = next.text()
	return page, err
}
