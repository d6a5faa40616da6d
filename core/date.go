package core

import (
	"database/sql/driver"
	"fmt"
	"strings"
	"time"
)

// Date is a day on the calendar, in no time zone. Dates compare with ==.
// Use *Date for one that may be unknown.
type Date struct{ days int32 } // since 1970-01-01

const secondsPerDay = 24 * 60 * 60

// NewDate returns the date, carrying over as time.Date does.
func NewDate(year int, month time.Month, day int) Date {
	return Date{int32(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)} //nolint:gosec // 32 bits of days span millions of years
}

// DateOf returns the date that t shows in its own zone.
func DateOf(t time.Time) Date { return NewDate(t.Date()) }

// ParseDate reads YYYY-MM-DD.
func ParseDate(s string) (Date, error) {
	t, err := time.Parse(time.DateOnly, s)
	return DateOf(t), err
}

func (d Date) utc() time.Time { return time.Unix(int64(d.days)*secondsPerDay, 0).UTC() }

// Date returns the year, month and day.
func (d Date) Date() (int, time.Month, int) { return d.utc().Date() }

// Weekday returns the day of the week.
func (d Date) Weekday() time.Weekday { return d.utc().Weekday() }

// AddDays counts calendar days.
func (d Date) AddDays(n int) Date { return DateOf(d.utc().AddDate(0, 0, n)) }

// AddMonths counts months and stops at the month's end, where time.AddDate would run over.
func (d Date) AddMonths(n int) Date {
	year, month, day := d.Date()
	month += time.Month(n)
	_, _, last := NewDate(year, month+1, 0).Date()
	return NewDate(year, month, min(day, last))
}

// Sub returns the number of days from other to d.
func (d Date) Sub(other Date) int { return int(d.days - other.days) }

// Before reports whether d is an earlier day.
func (d Date) Before(other Date) bool { return d.days < other.days }

// After reports whether d is a later day.
func (d Date) After(other Date) bool { return d.days > other.days }

// Start returns the first instant of the day in a zone, in UTC.
func (d Date) Start(zone *time.Location) time.Time {
	year, month, day := d.Date()
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if DateOf(start) != d { // the clocks skipped midnight, as Havana's do
		_, start = start.ZoneBounds()
	}
	return start.UTC()
}

// End returns the last second of the day in a zone, in UTC.
func (d Date) End(zone *time.Location) time.Time {
	year, month, day := d.Date()
	return time.Date(year, month, day, 23, 59, 59, 0, zone).UTC()
}

// Format writes the date with a time layout.
func (d Date) Format(layout string) string { return d.utc().Format(layout) }

// String takes the start of RFC 3339, for which package time has a much quicker path than for a layout.
func (d Date) String() string { return strings.TrimSuffix(d.Format(time.RFC3339), "T00:00:00Z") }

// MarshalText writes YYYY-MM-DD.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads YYYY-MM-DD.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text))
	return err
}

// Value implements driver.Valuer.
func (d Date) Value() (driver.Value, error) { return d.String(), nil }

// Scan implements sql.Scanner.
func (d *Date) Scan(src any) error {
	switch v := src.(type) {
	case time.Time:
		*d = DateOf(v)
		return nil
	case string:
		return d.UnmarshalText([]byte(v))
	}
	return fmt.Errorf("cannot read a date from %T", src)
}
