package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/dates"
	"github.com/claimdesk/claimdesk/ports"
)

// datedTable is a table whose rows can be read as dates.Entry.
type datedTable struct {
	name, time string
	columns    string
	entryType  dates.EntryType
}

var (
	datedDeadlines = datedTable{deadlineTable.name, "due_at", "due_date, rule, owed_by, flag", dates.DeadlineEntry}
	datedKeyDates  = datedTable{keyDateTable.name, "scheduled_at", "'' AS rule", dates.KeyDateEntry}
)

// direction is the order of a list by time.
type direction struct {
	sql, beyond string
	sign        int
}

var (
	soonestFirst = direction{"ASC", ">", 1}
	latestFirst  = direction{"DESC", "<", -1}
)

// datedQuery is one table's part of a list.
type datedQuery struct {
	datedTable
	filters []filter
}

func (t datedTable) keeping(filters ...filter) datedQuery { return datedQuery{t, filters} }

// query selects the table's rows as entries.
func (t datedQuery) query(h *handle, whose dates.Whose, filters core.Filters) *gorm.DB {
	// CROSS JOIN keeps SQLite from starting with the claims, which would cost by the size of the firm.
	q := h.scoped(t.name, byClaim, t.filters...).Joins("CROSS JOIN claims c").
		Where(fmt.Sprintf("c.firm_id = %s.firm_id AND c.id = %[1]s.claim_id", t.name))
	if whose.AssigneeID != "" {
		q = q.Where("c.assignee_id = ?", whose.AssigneeID)
	}
	if whose.TeamID != "" {
		q = q.Where("c.team_id = ?", whose.TeamID)
	}
	return columns{t.name, h.call}.meeting(q, filters).Select(fmt.Sprintf(`'%s' AS type, %s.id, %[2]s.status, title, kind, %s AS due_at, %s,
		claim_id, c.claim_number, c.status AS claim_status, c.policyholder_name, %s`,
		t.entryType, t.name, t.time, t.columns, nameOf("members", "c", "assignee_id", "assignee_name")))
}

// entries walks each table's index by time, stopping at the limit, and merges the results.
func entries(ctx context.Context, slice dates.Slice, order direction, queries ...datedQuery) ([]dates.Entry, error) {
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	var all []dates.Entry
	for _, t := range queries {
		var rows []dates.Entry
		if err := t.query(h, slice.Whose, slice.Filters).
			Where(fmt.Sprintf("(%s, %s.id) %s (?, ?)", t.time, t.name, order.beyond), slice.From.At, slice.From.ID).
			Order(fmt.Sprintf("%s %s, %s.id %[2]s", t.time, order.sql, t.name)).Limit(slice.Limit).Find(&rows).Error; err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		all = append(all, rows...)
	}
	slices.SortFunc(all, func(a, b dates.Entry) int {
		return order.sign * cmp.Or(a.DueAt.Compare(b.DueAt), cmp.Compare(a.ID, b.ID))
	})
	return all[:min(slice.Limit, len(all))], nil
}

// pageOfEntries takes from each table as much as the page could need of it.
func pageOfEntries(ctx context.Context, whose dates.Whose, w core.Window, queries ...datedQuery) (core.Page[dates.Entry], error) {
	h, err := readHandle(ctx)
	if err != nil {
		return core.Page[dates.Entry]{}, err
	}
	var all []core.Placed[dates.Entry]
	var counted []*gorm.DB
	for _, t := range queries {
		c, q := columns{t.name, h.call}, t.query(h, whose, w.Filters).Session(&gorm.Session{})
		rows, err := placed[dates.Entry](c, c.within(q, w).Limit(w.Skip()+w.Limit+1), w.Order)
		if err != nil {
			return core.Page[dates.Entry]{}, err
		}
		all, counted = append(all, rows...), append(counted, q)
	}
	return core.Merge(w, all, counter(counted...))
}

// dueBy keeps the deadlines of a day or before. That day may end later at the property than at the firm.
func dueBy(ctx context.Context, last core.Date) filter {
	return where("due_at < ? AND due_date <= ?", last.AddDays(2).Start(core.Zone(ctx)), last)
}

func scheduledBy(ctx context.Context, last core.Date) filter {
	return where("scheduled_at < ?", last.AddDays(1).Start(core.Zone(ctx)))
}

// The conditions of the indexes by time. Each deadline that is watched or met is in just one of the first two.
var (
	watchedBars    = where("watched AND kind = 'bar'")
	otherDeadlines = where("((watched AND kind <> 'bar') OR deadlines.status = 'met')")
	watchedDuties  = where("watched AND kind = 'duty'")
	watched        = where("watched")
)

// allDates is the deadlines that are watched or met and pass some filters, and the key dates that pass others.
func allDates(keyDates []filter, deadlines ...filter) []datedQuery {
	return []datedQuery{
		datedDeadlines.keeping(append([]filter{watchedBars}, deadlines...)...),
		datedDeadlines.keeping(append([]filter{otherDeadlines}, deadlines...)...),
		datedKeyDates.keeping(keyDates...),
	}
}

func (Dates) Upcoming(ctx context.Context, last core.Date, slice dates.Slice) ([]dates.Entry, error) {
	return entries(ctx, slice, soonestFirst, allDates([]filter{watched, scheduledBy(ctx, last)}, watched, dueBy(ctx, last))...)
}

func (Dates) PassedBars(ctx context.Context, slice dates.Slice) ([]dates.Entry, error) {
	return entries(ctx, slice, latestFirst, datedDeadlines.keeping(watchedBars))
}

func (Dates) Lapses(ctx context.Context, slice dates.Slice) ([]dates.Entry, error) {
	return entries(ctx, slice, latestFirst, datedDeadlines.keeping(watchedDuties), datedKeyDates.keeping(watched))
}

func (Dates) Watched(ctx context.Context, last core.Date, whose dates.Whose, w core.Window) (core.Page[dates.Entry], error) {
	return pageOfEntries(ctx, whose, w, allDates([]filter{watched, scheduledBy(ctx, last)},
		watched, dueBy(ctx, last), where("(due_at >= ? OR kind <> ?)", core.Now(ctx), dates.Window))...)
}

func (Dates) Between(ctx context.Context, first, last core.Date, whose dates.Whose, w core.Window) (core.Page[dates.Entry], error) {
	keyDates := []filter{scheduledBy(ctx, last), where("scheduled_at >= ? AND (watched OR key_dates.status = ?)", first.Start(core.Zone(ctx)), ports.Completed)}
	// A day at a property may start before it does at the firm.
	return pageOfEntries(ctx, whose, w, allDates(keyDates,
		dueBy(ctx, last), where("due_at >= ? AND due_date >= ?", first.AddDays(-1).Start(core.Zone(ctx)), first))...)
}
