package web

import (
	"fmt"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

const (
	dayLayout  = "Jan 2, 2006"
	timeLayout = "Jan 2, 2006, 3:04 PM"
)

// day writes a core.Date, or nothing for a nil one.
func day(value any) string {
	if date, ok := deref(value).(core.Date); ok {
		return date.Format(dayLayout)
	}
	return ""
}

func (r *request) zone() *time.Location {
	if r.Actor == nil {
		return time.UTC
	}
	return r.Actor.Firm.Zone
}

// Today is the date at the firm.
func (r *request) Today() core.Date { return core.DateOf(r.Now.In(r.zone())) }

// local splits a date, time or moment into its day at the firm and, if it has one, its clock.
func (r *request) local(value any) (date core.Date, at *time.Time, ok bool) {
	switch v := deref(value).(type) {
	case core.Date:
		return v, nil, true
	case core.Moment:
		if instant, exact := v.Instant(); exact {
			return r.local(instant)
		}
		return v.Date(r.zone()), nil, true
	case time.Time:
		t := v.In(r.zone())
		if endsADay(t) {
			return core.DateOf(t.Add(-12 * time.Hour)), nil, true
		}
		return core.DateOf(t), &t, true
	}
	return date, nil, false
}

// endsADay reports whether a time is the last second of a day, which is how a
// due date with no clock is stored. The day may be a property's, some hours from the firm's.
func endsADay(t time.Time) bool { return t.Minute() == 59 && t.Second() == 59 && t.Nanosecond() == 0 }

// When writes a date, time or moment in the firm's zone.
func (r *request) When(value any) string {
	switch date, at, ok := r.local(value); {
	case !ok:
		return ""
	case at != nil:
		return at.Format(timeLayout)
	default:
		return date.Format(dayLayout)
	}
}

// Briefly is When without the year, if it is this one.
func (r *request) Briefly(value any) string {
	return strings.Replace(r.When(value), r.Today().Format(", 2006"), "", 1)
}

// Clock writes the time of day at the firm, or nothing for what has none.
func (r *request) Clock(value any) string {
	if _, at, _ := r.local(value); at != nil {
		return at.Format("3:04 PM")
	}
	return ""
}

// Relative says how far a date or time is from today: "in 3 days", "yesterday".
func (r *request) Relative(value any) string {
	date, _, ok := r.local(value)
	days := date.Sub(r.Today())
	span := fmt.Sprintf("%d days", max(days, -days))
	if months := max(days, -days) / 30; months >= 24 {
		span = fmt.Sprintf("%d years", max(days, -days)/365)
	} else if months >= 3 {
		span = fmt.Sprintf("%d months", months)
	}
	switch {
	case !ok:
		return ""
	case days >= -1 && days <= 1:
		return []string{"yesterday", "today", "tomorrow"}[days+1]
	case days > 0:
		return "in " + span
	}
	return span + " ago"
}

// Urgency is the tone for something due then: "bad" once past, "warn" within three days.
func (r *request) Urgency(value any) string {
	date, at, ok := r.local(value)
	switch days := date.Sub(r.Today()); {
	case !ok:
		return ""
	case days < 0 || (at != nil && at.Before(r.Now)):
		return "bad"
	case days <= 3:
		return "warn"
	}
	return ""
}
