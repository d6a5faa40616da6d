package core

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Money is a number of cents. In JSON it is a number of dollars.
type Money int64

// Dollar is one hundred cents.
const Dollar Money = 100

// MaxMoney bounds one amount, far below where sums and percentages could overflow.
const MaxMoney = 1_000_000_000 * Dollar

var (
	moneyPattern = regexp.MustCompile(`^(-?)\$? ?(\d+|[1-9]\d{0,2}(?:,\d{3})+)?(?:\.(\d+))?$`)

	errNotMoney = errors.New(`must be an amount in dollars, such as "12500.00" or "$12,500"`)
)

// ParseMoney reads dollars as people write them. It never rounds.
func ParseMoney(s string) (Money, error) {
	m := moneyPattern.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil || m[2]+m[3] == "" {
		return 0, errNotMoney
	}
	if len(m[3]) > 2 {
		return 0, errors.New("must be in whole cents: at most two decimals")
	}
	cents, err := strconv.ParseInt(m[1]+strings.ReplaceAll(m[2], ",", "")+(m[3] + "00")[:2], 10, 64)
	if err != nil {
		return 0, fmt.Errorf("must be at most %s", MaxMoney)
	}
	return Money(cents), nil
}

// Decimal is the amount with no symbol or separators: 12500.00.
func (m Money) Decimal() string {
	if m < 0 {
		return fmt.Sprintf("-%d.%02d", -(m / 100), -(m % 100))
	}
	return fmt.Sprintf("%d.%02d", m/100, m%100)
}

// String is the amount for people: $12,500.00.
func (m Money) String() string {
	s, negative := strings.CutPrefix(m.Decimal(), "-")
	for i := len(s) - len("000.00"); i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	if negative {
		return "-$" + s
	}
	return "$" + s
}

// MarshalJSON writes dollars.
func (m Money) MarshalJSON() ([]byte, error) { return []byte(m.Decimal()), nil }

// UnmarshalJSON reads dollars from a number or a string.
func (m *Money) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		*m, err = ParseMoney(strings.Trim(string(data), `"`))
	}
	return err
}
