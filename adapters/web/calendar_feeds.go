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

func init() { show("/calendar/feeds", "calendar_feeds", calendarFeeds) }

type feedsView struct {
	Feeds []accounts.Feed
	// Made is the feed that has just been made.
	Made *signedLink
}

func calendarFeeds(r *request) feedsView {
	r.Title = "Calendar feeds"
	return feedsView{
		Feeds: r.read[core.Page[accounts.Feed]]("list_calendar_feeds", args{"limit": "100"}).Data,
		Made:  r.outcome[signedLink]("create_calendar_feed"),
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
		entries := r.read[core.Page[dates.Entry]]("list_calendar", in)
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
