package store

import (
	"database/sql/driver"
	"fmt"
	"strings"
	"sync"
	"time"

	modernc "modernc.org/sqlite"

	"github.com/claimdesk/claimdesk/core"
)

// The functions that filters, sorts and aggregates use. PostgreSQL has the same ones in its migrations.
func init() {
	textFunction("fold", 1, func(text, _ string) (string, error) { return core.Fold(text), nil })
	textFunction("grams", 2, func(firmID, text string) (string, error) { return grams(firmID, text), nil }) // for the search index
	textFunction("local_date", 2, localDate)
	textFunction("first_day", 2, firstDay)
}

// textFunction registers a function of one or two texts that passes NULL through.
func textFunction(name string, arguments int32, f func(first, last string) (string, error)) {
	modernc.MustRegisterDeterministicScalarFunction(name, arguments, func(_ *modernc.FunctionContext, args []driver.Value) (driver.Value, error) {
		first, given := args[0].(string)
		if !given {
			return args[0], nil
		}
		last, _ := args[len(args)-1].(string)
		return f(first, last)
	})
}

var zones sync.Map // name to *time.Location, since loading one reads a file

func localDate(moment, zoneName string) (string, error) {
	if len(moment) == len(time.DateOnly) {
		return moment, nil
	}
	kept, _ := zones.Load(zoneName)
	zone, known := kept.(*time.Location)
	if !known {
		var err error
		if zone, err = time.LoadLocation(zoneName); err != nil {
			return "", err
		}
		zones.Store(zoneName, zone)
	}
	instant, err := parseTime(moment)
	return instant.In(zone).Format(time.DateOnly), err
}

// parseTime reads a time as SQLite stores it, or as database/sql writes one into a string.
func parseTime(text string) (time.Time, error) {
	return time.Parse(time.RFC3339Nano, strings.Replace(text, " ", "T", 1))
}

func firstDay(text, bucket string) (string, error) {
	day, err := core.ParseDate(text)
	switch year, month, _ := day.Date(); bucket {
	case "day":
	case "week":
		day = day.AddDays(-int(day.Weekday()+6) % 7)
	case "month":
		day = core.NewDate(year, month, 1)
	default:
		err = fmt.Errorf("no bucket is called %q", bucket)
	}
	return day.String(), err
}
