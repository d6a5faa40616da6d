package web

import (
	"net/http"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
	"github.com/claimdesk/claimdesk/modules/dates"
)

func init() {
	show("/calendar", "calendar", calendar)
	show("/calendar/feeds", "calendar_feeds", calendarFeeds)
}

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
	v.Entries = read[core.Page[dates.Entry]](r, "list_calendar", in)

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

type feedsView struct {
	Feeds []accounts.Feed
	// Made is the feed that has just been made.
	Made *signedLink
}

func calendarFeeds(r *request) feedsView {
	r.Title = "Calendar feeds"
	return feedsView{
		Feeds: read[core.Page[accounts.Feed]](r, "list_calendar_feeds", args{"limit": "100"}).Data,
		Made:  outcome[signedLink](r, "create_calendar_feed"),
	}
}

// How much of the calendar a feed holds.
const (
	feedDaysBack  = 14
	feedDaysAhead = 180
	feedPages     = 10
)

// calendarFeed answers a calendar app, as the member whose token is in the address. With ?mine it holds only their own claims.
func calendarFeed(r *request) {
	if r.Actor, r.err = r.site.Feeds.ByFeed(r.c.Request.Context(), strings.TrimSuffix(r.c.Param("file"), ".ics")); r.err != nil {
		r.showError(r.err)
		return
	}
	feed := ics.NewCalendarFor("Claimdesk")
	feed.SetName(r.Actor.Firm.Name)
	feed.SetRefreshInterval("PT1H")
	in := args{"from": r.Today().AddDays(-feedDaysBack).String(), "to": r.Today().AddDays(feedDaysAhead).String(), "limit": "500"}
	if r.c.Request.URL.Query().Has(mine) {
		in["assigned_to_user_id"] = r.Actor.ID
	}
	for page := 0; page == 0 || in["cursor"] != ""; page++ {
		entries := read[core.Page[dates.Entry]](r, "list_calendar", in)
		for _, entry := range entries.Data {
			r.addEvent(feed, entry)
		}
		if in["cursor"] = text(entries.NextCursor); page == feedPages-1 && entries.NextCursor != nil {
			last := entries.Data[len(entries.Data)-1]
			r.addEvent(feed, dates.Entry{ID: "end", Title: "This feed is full: later dates are only in Claimdesk", DueAt: last.DueDate.End(r.zone()), DueDate: last.DueDate})
			break
		}
	}
	if r.err != nil {
		r.Actor = nil // a feed's token opens no page
		r.showError(r.err)
		return
	}
	r.c.Data(http.StatusOK, "text/calendar; charset=utf-8", []byte(feed.Serialize(ics.WithNewLineWindows)))
}

func (r *request) addEvent(feed *ics.Calendar, entry dates.Entry) {
	event := feed.AddEvent(entry.ID + "@claimdesk")
	event.SetDtStampTime(r.Now)
	title := core.JoinWords(": ", entry.PolicyholderName, entry.Title)
	if entry.Status == "met" || entry.Status == "completed" {
		title = "Done: " + title
	}
	event.SetSummary(title)
	address := r.site.PublicURL.String() + "/claims/" + entry.ClaimID + "/dates"
	event.SetDescription(entry.ClaimNumber + "\n" + address)
	if endsADay(entry.DueAt) {
		event.SetAllDayStartAt(entry.DueDate.Start(time.UTC))
		event.SetAllDayEndAt(entry.DueDate.AddDays(1).Start(time.UTC))
		return
	}
	event.SetStartAt(entry.DueAt)
	event.SetEndAt(entry.DueAt.Add(time.Hour))
}
