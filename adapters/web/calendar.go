package web

import (
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/dates"
)

func init() { show("/calendar", "calendar", calendar) }

type calendarView struct {
	Month, Previous, Next core.Date
	// Day is set when one day is shown as a list, in place of the month.
	Day  *core.Date
	Days []calendarDay
	// Entries are all that were read. With a NextCursor, more follow the last of them.
	Entries core.Page[dates.Entry]
}

type calendarDay struct {
	Date    core.Date
	Entries []dates.Entry
	More    int
	// Unread marks a day that the month's limit may have cut short.
	InMonth, Unread bool
}

const (
	monthLayout   = "2006-01"
	entriesPerDay = 4
)

func calendar(r *request) (v calendarView) {
	r.Title = "Calendar"
	year, month, _ := r.Today().Date()
	v.Month = core.NewDate(year, month, 1)
	if asked, err := time.Parse(monthLayout, r.Query("month")); err == nil {
		v.Month = core.DateOf(asked)
	}
	v.Previous, v.Next = v.Month.AddMonths(-1), v.Month.AddMonths(1)
	in := args{"from": v.Month.String(), "to": v.Next.AddDays(-1).String(), "limit": "300"}
	if r.Query("whose") == mine {
		in["assigned_to_user_id"] = r.Actor.ID
	}
	if day, err := core.ParseDate(r.Query("day")); err == nil {
		v.Day, in["from"], in["to"], in["cursor"], in["limit"] = &day, day.String(), day.String(), r.Query("cursor"), "50"
	}
	v.Entries = r.read[core.Page[dates.Entry]]("list_calendar", in)

	first := v.Month.AddDays(-int(v.Month.Weekday()))
	for date := first; date.Before(v.Next) || date.Weekday() != time.Sunday; date = date.AddDays(1) {
		day := calendarDay{Date: date, InMonth: !date.Before(v.Month) && date.Before(v.Next)}
		day.Unread = day.InMonth && v.Entries.NextCursor != nil && !date.Before(v.Entries.Data[len(v.Entries.Data)-1].DueDate)
		for _, entry := range v.Entries.Data {
			if entry.DueDate != date {
				continue
			}
			if len(day.Entries) < entriesPerDay {
				day.Entries = append(day.Entries, entry)
			} else {
				day.More++
			}
		}
		v.Days = append(v.Days, day)
	}
	return v
}
