package core

import (
	"errors"
	"strings"
	"time"
)

// Moment is when something happened, as exactly as it is known: a date
// (2026-10-14) or an instant in UTC (2026-10-14T19:00:00Z).
type Moment string

// Instant returns the time, and false when only the date is known.
func (m Moment) Instant() (time.Time, bool) {
	t, err := time.Parse(time.RFC3339, string(m))
	return t, err == nil
}

// Date returns the day on which the moment fell in a zone.
func (m Moment) Date(zone *time.Location) Date {
	if t, ok := m.Instant(); ok {
		return DateOf(t.In(zone))
	}
	date, _ := ParseDate(string(m)) // input checks let no other form in
	return date
}

// Stamp is an ISO 8601 date or timestamp as a caller wrote it.
type Stamp struct {
	// Time shows the date and clock as written. With no offset it is in the zone given to ParseStamp.
	Time     time.Time
	DateOnly bool
}

var stampLayouts = []string{
	time.DateOnly, time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
	"2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
}

// ParseStamp reads a date or a timestamp.
func ParseStamp(s string, zone *time.Location) (Stamp, error) {
	// The second space is a "+" that went through a query string unescaped.
	s = strings.ToUpper(s)
	if len(s) > len(time.DateOnly) && s[len(time.DateOnly)] == ' ' {
		s = strings.Replace(s, " ", "T", 1)
	}
	s = strings.Replace(s, " ", "+", 1)
	for _, layout := range stampLayouts {
		t, err := time.ParseInLocation(layout, s, zone)
		if err != nil {
			continue
		}
		if t.Year() < 1900 || t.Year() > 2199 {
			return Stamp{}, errors.New("must be in the years 1900 to 2199")
		}
		if written, _ := ParseDate(s[:len(time.DateOnly)]); DateOf(t).Before(written) { // on a day with no midnight
			t = written.Start(zone).In(zone)
		}
		return Stamp{Time: t.Truncate(time.Microsecond), DateOnly: layout == time.DateOnly}, nil
	}
	return Stamp{}, errors.New("must be a real date as YYYY-MM-DD, or an ISO 8601 time such as 2026-10-14T15:00:00-04:00")
}

// Moment keeps the time unless it is exactly midnight, which is how programs
// write a plain date; in another zone that instant could be the day before.
func (s Stamp) Moment() Moment {
	if hour, minute, second := s.Time.Clock(); s.DateOnly || hour+minute+second+s.Time.Nanosecond() == 0 {
		return Moment(DateOf(s.Time).String())
	}
	return Moment(s.Time.UTC().Format(time.RFC3339Nano))
}
