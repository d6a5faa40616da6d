package dates

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rickar/cal/v2"
	"go.yaml.in/yaml/v4"

	"github.com/claimdesk/claimdesk/core"
)

type unit string

const (
	hours        unit = "hour"
	days         unit = "day"
	businessDays unit = "business day"
	months       unit = "month"
	years        unit = "year"
)

// count is a period, such as "15 business days".
type count struct {
	n    int
	unit unit
}

var countPattern = regexp.MustCompile(`^([1-9]\d{0,2}) (hour|day|business day|month|year)s?$`)

func (c *count) UnmarshalYAML(node *yaml.Node) (err error) {
	parts := countPattern.FindStringSubmatch(node.Value)
	if parts == nil {
		return refuse(node, "a number from 1 to 999 and then hours, days, business days, months or years")
	}
	c.unit = unit(parts[2])
	c.n, err = strconv.Atoi(parts[1])
	return err
}

func (c count) String() string {
	if c.n == 1 {
		return "1 " + string(c.unit)
	}
	return strconv.Itoa(c.n) + " " + string(c.unit) + "s"
}

// holiday is written "July 4", "last Monday of May" or "day after fourth Thursday of November".
type holiday cal.Holiday

var (
	movingHoliday = regexp.MustCompile(`^(day after )?(first|second|third|fourth|last) (\w+) of (\w+)$`)
	ordinals      = map[string]int{"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
	weekdays      = []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}
)

func (h *holiday) UnmarshalYAML(node *yaml.Node) error {
	if fixed, err := time.Parse("January 2", node.Value); err == nil {
		*h = holiday{Month: fixed.Month(), Day: fixed.Day(), Func: cal.CalcDayOfMonth}
		return nil
	}
	if parts := movingHoliday.FindStringSubmatch(node.Value); parts != nil {
		weekday := slices.Index(weekdays, parts[3])
		if month, err := time.Parse("January", parts[4]); err == nil && weekday >= 0 {
			*h = holiday{Month: month.Month(), Weekday: time.Weekday(weekday), Offset: ordinals[parts[2]], Func: cal.CalcWeekdayOffset}
			if parts[1] != "" {
				h.CalcOffset = 1
			}
			return nil
		}
	}
	return refuse(node, `like "July 4", "last Monday of May" or "day after fourth Thursday of November"`)
}

// calendar counts days as one state does. The trigger's own day is day 0.
type calendar struct{ holidays *cal.Calendar }

func newCalendar(holidays map[string]holiday, moveOffWeekends bool) calendar {
	c := calendar{&cal.Calendar{Cacheable: true}}
	for _, name := range slices.Sorted(maps.Keys(holidays)) {
		h := cal.Holiday(holidays[name])
		h.Name = name
		if moveOffWeekends {
			h.Observed = []cal.AltDay{{Day: time.Saturday, Offset: -1}, {Day: time.Sunday, Offset: 1}}
		}
		c.holidays.AddHoliday(&h)
	}
	return c
}

func weekend(d core.Date) bool { return d.Weekday() == time.Saturday || d.Weekday() == time.Sunday }

// dayOff says why a day is not a business day, or is empty if it is one.
func (c calendar) dayOff(d core.Date) string {
	if weekend(d) {
		return "a " + d.Weekday().String()
	}
	if _, observed, h := c.holidays.IsHoliday(d.Start(time.UTC)); observed {
		return h.Name
	}
	return ""
}

// add returns the last day of a period, and the arithmetic from "+" on.
func (c calendar) add(d core.Date, period count) (core.Date, string) {
	var skipped []string
	switch period.unit {
	case years:
		d = d.AddMonths(12 * period.n)
	case months:
		d = d.AddMonths(period.n)
	case businessDays:
		for left := period.n; left > 0; {
			d = d.AddDays(1)
			if off := c.dayOff(d); off == "" {
				left--
			} else if !weekend(d) {
				skipped = append(skipped, off)
			}
		}
	default:
		d = d.AddDays(period.n)
	}
	sum := " + " + period.String() + " = " + d.String()
	if len(skipped) > 0 {
		sum += ", not counting " + strings.Join(skipped, ", ")
	}
	return d, sum
}
