package plugins

import (
	"fmt"
	"math/big"
	"strings"
	"time"
)

// Money is a number of cents. In JSON it is a number of dollars.
type Money int64

// Dollar is one hundred cents.
const Dollar Money = 100

// Share returns part/whole of the amount, to the nearest cent, with a half going away from zero.
func (m Money) Share(part, whole int64) Money {
	exact := new(big.Rat).Mul(big.NewRat(int64(m), 1), big.NewRat(part, whole))
	rounded, _ := new(big.Int).SetString(exact.FloatString(0), 10)
	return Money(rounded.Int64())
}

// String is the amount for people: $12,500.00.
func (m Money) String() string {
	s := big.NewRat(int64(max(m, -m)), int64(Dollar)).FloatString(2)
	for i := len(s) - len("000.00"); i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	if m < 0 {
		return "-$" + s
	}
	return "$" + s
}

// MarshalJSON writes dollars.
func (m Money) MarshalJSON() ([]byte, error) {
	return []byte(big.NewRat(int64(m), int64(Dollar)).FloatString(2)), nil
}

// UnmarshalJSON reads dollars.
func (m *Money) UnmarshalJSON(data []byte) error { return readScaled(data, Dollar, m) }

// Percent is a rate in thousandths of a percent. In JSON 12.5 means 12.5%.
type Percent int64

// OnePercent is the unit to write rates in: 10 * OnePercent.
const OnePercent Percent = 1000

// Of returns that share of an amount, to the nearest cent.
func (p Percent) Of(m Money) Money { return m.Share(int64(p), int64(100*OnePercent)) }

func (p Percent) decimal() string {
	return strings.TrimSuffix(strings.TrimRight(big.NewRat(int64(p), int64(OnePercent)).FloatString(3), "0"), ".")
}

func (p Percent) String() string { return p.decimal() + "%" }

// MarshalJSON writes the number of percent.
func (p Percent) MarshalJSON() ([]byte, error) { return []byte(p.decimal()), nil }

// UnmarshalJSON reads a number of percent.
func (p *Percent) UnmarshalJSON(data []byte) error { return readScaled(data, OnePercent, p) }

// readScaled reads a decimal as a whole number of its smallest units. It never rounds.
func readScaled[T ~int64](data []byte, unit T, into *T) error {
	if string(data) == "null" {
		return nil
	}
	n, ok := new(big.Rat).SetString(strings.Trim(string(data), `"`))
	if !ok || !n.Mul(n, big.NewRat(int64(unit), 1)).IsInt() || !n.Num().IsInt64() {
		return fmt.Errorf("%s is not an exact %T", data, unit)
	}
	*into = T(n.Num().Int64())
	return nil
}

// Date is a day on the calendar, as YYYY-MM-DD. Dates compare with < and ==.
type Date string

// Time returns the start of the day in UTC, or the zero time for an empty date.
func (d Date) Time() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d))
	return t
}

// AddDays counts calendar days.
func (d Date) AddDays(n int) Date { return Date(d.Time().AddDate(0, 0, n).Format(time.DateOnly)) }

// Sub returns the number of days from other to d.
func (d Date) Sub(other Date) int {
	return int((d.Time().Unix() - other.Time().Unix()) / (24 * 60 * 60))
}

// Moment is a date (2027-01-15) or an ISO 8601 time. A time with no offset is in the firm's zone.
type Moment string

// Secret is an option that is stored encrypted and never shown again. It prints
// as a mask; string(secret) is the value.
type Secret string

func (Secret) String() string { return "[secret]" }
