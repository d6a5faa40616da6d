package core_test

import (
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

func TestParseMoney(t *testing.T) {
	for text, want := range map[string]string{
		"12500.00": "$12,500.00", "$12,500": "$12,500.00", "$ 1,234,567.8": "$1,234,567.80", ".5": "$0.50", "0": "$0.00", "-999.99": "-$999.99",
		"1.005": "", "12,50": "", "1.234,56": "", "0,500": "", "1e3": "", "$": "", "": "", "ten": "", "99999999999999999999": "",
	} {
		money, err := core.ParseMoney(text)
		if (err != nil) != (want == "") || (err == nil && money.String() != want) {
			t.Errorf("ParseMoney(%q) = %v, %v; want %q", text, money, err, want)
		}
	}
}

func TestParsePercent(t *testing.T) {
	for text, want := range map[string]string{
		"10": "10%", "12.5%": "12.5%", "33.333": "33.333%", "20.00000": "20%", "0": "0%", "100": "100%",
		"100.001": "", "33.3333": "", "-1": "", "%": "", "": "",
	} {
		percent, err := core.ParsePercent(text)
		if (err != nil) != (want == "") || (err == nil && percent.String() != want) {
			t.Errorf("ParsePercent(%q) = %v, %v; want %q", text, percent, err, want)
		}
	}
}

func TestMoneyIsExactAtAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		money, percent := core.Money(random.Int64()>>random.IntN(63)), core.Percent(random.Int64N(100_001))
		exact := new(big.Int).Mul(big.NewInt(int64(money)), big.NewInt(int64(percent)))
		if want := exact.Quo(exact, big.NewInt(100_000)).Int64(); int64(percent.Of(money)) != want {
			t.Fatalf("%v of %v = %d cents, want %d", percent, money, percent.Of(money), want)
		}
		var back core.Money
		if text, err := json.Marshal(money); err != nil || json.Unmarshal(text, &back) != nil || back != money {
			t.Fatalf("%v came back from JSON as %v", money, back)
		}
	}
}

func TestAddMonthsStopsAtTheMonthsEnd(t *testing.T) {
	for _, c := range []struct {
		from   string
		months int
		want   string
	}{{"2023-08-30", 18, "2025-02-28"}, {"2024-02-29", 12, "2025-02-28"}, {"2024-02-29", 18, "2025-08-29"}, {"2024-03-31", -1, "2024-02-29"}} {
		from, _ := core.ParseDate(c.from)
		if got := from.AddMonths(c.months).String(); got != c.want {
			t.Errorf("%s + %d months = %s, want %s", c.from, c.months, got, c.want)
		}
	}
}

func TestStamps(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][2]string{
		"2026-10-14":                {"2026-10-14", "2026-10-14"},
		"2026-10-14T00:00:00.000Z":  {"2026-10-14", "2026-10-14"},
		"2026-10-14T00:00:00+09:00": {"2026-10-14", "2026-10-14"},
		"2026-10-14T02:00:00Z":      {"2026-10-14T02:00:00Z", "2026-10-13"},
		"2026-10-14T23:30":          {"2026-10-15T03:30:00Z", "2026-10-14"},
		"2026-12-14 23:30:00":       {"2026-12-15T04:30:00Z", "2026-12-14"},
		"2026-10-14T09:00:00 02:00": {"2026-10-14T07:00:00Z", "2026-10-14"},
		"2026-02-30":                {},
		"10/14/2026":                {},
		"0026-10-14":                {},
	} {
		var got [2]string
		if stamp, err := core.ParseStamp(text, zone); err == nil {
			got = [2]string{string(stamp.Moment()), stamp.Moment().Date(zone).String()}
		}
		if got != want {
			t.Errorf("%q is the moment and date %q, want %q", text, got, want)
		}
	}
}
