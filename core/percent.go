package core

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Percent is a rate in thousandths of a percent. In JSON 12.5 means 12.5%.
type Percent int64

// OnePercent is the unit to write rates in: 10 * OnePercent.
const OnePercent Percent = 1000

var percentPattern = regexp.MustCompile(`^(\d{0,3})(?:\.(\d{1,3})0*)? ?%?$`)

// ParsePercent reads a rate from 0 to 100, with or without its sign.
func ParsePercent(s string) (Percent, error) {
	if m := percentPattern.FindStringSubmatch(strings.TrimSpace(s)); m != nil && m[1]+m[2] != "" {
		if n, err := strconv.ParseInt(m[1]+(m[2] + "000")[:3], 10, 64); err == nil && Percent(n) <= 100*OnePercent {
			return Percent(n), nil
		}
	}
	return 0, errors.New("must be a percent from 0 to 100 with at most three decimals, such as 12.5")
}

// Of returns that share of an amount, rounded toward zero to the cent.
func (p Percent) Of(m Money) Money {
	const whole = Money(100 * OnePercent)
	return m/whole*Money(p) + m%whole*Money(p)/whole // split so that the product cannot overflow
}

// Decimal is the rate with no sign and no trailing zeros: 12.5.
func (p Percent) Decimal() string {
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%d.%03d", p/OnePercent, p%OnePercent), "0"), ".")
}

func (p Percent) String() string { return p.Decimal() + "%" }

// MarshalJSON writes the number of percent.
func (p Percent) MarshalJSON() ([]byte, error) { return []byte(p.Decimal()), nil }

// UnmarshalJSON reads a number or a string.
func (p *Percent) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		*p, err = ParsePercent(strings.Trim(string(data), `"`))
	}
	return err
}
