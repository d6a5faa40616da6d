package core_test

import (
	"math/big"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/claimdesk/claimdesk/core"
)

// exactly reads a decimal by other means than the parsers', and scales it to a whole number.
func exactly(t *testing.T, text string, scale int64) int64 {
	t.Helper()
	value, ok := new(big.Rat).SetString(strings.NewReplacer("$", "", ",", "", "%", "", " ", "").Replace(strings.TrimSpace(text)))
	if !ok || !value.Mul(value, big.NewRat(scale, 1)).IsInt() || !value.Num().IsInt64() {
		t.Fatalf("%q was accepted, but is no exact amount", text)
	}
	return value.Num().Int64()
}

func FuzzMoney(f *testing.F) {
	for _, seed := range []string{"12500.00", "$12,500", "-$ 0.5", ".07", "1,23", "1.005", "1e3", "92233720368547758.07", "-92233720368547758.08", "٣", "010", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		amount, err := core.ParseMoney(text)
		if err != nil {
			return
		}
		if want := exactly(t, text, 100); int64(amount) != want {
			t.Fatalf("%q is %d cents, not %d", text, want, amount)
		}
		for _, written := range []string{amount.Decimal(), amount.String()} {
			if again, err := core.ParseMoney(written); err != nil || again != amount {
				t.Fatalf("%q is written %q, which reads as %d, %v", text, written, again, err)
			}
		}
	})
}

func FuzzPercent(f *testing.F) {
	for _, seed := range []string{"10", "12.5%", "33.333 %", "100.000000", "100.001", ".5", "-1", "1e1", "0", ""} {
		f.Add(seed, int64(3768731))
	}
	f.Add("99.999", int64(-1<<63))
	f.Fuzz(func(t *testing.T, text string, cents int64) {
		rate, err := core.ParsePercent(text)
		if err != nil {
			return
		}
		if want := exactly(t, text, int64(core.OnePercent)); int64(rate) != want || rate < 0 || rate > 100*core.OnePercent {
			t.Fatalf("%q reads as %s", text, rate)
		}
		if again, err := core.ParsePercent(rate.String()); err != nil || again != rate {
			t.Fatalf("%q is written %q, which reads as %d, %v", text, rate, again, err)
		}
		share := new(big.Int).Mul(big.NewInt(cents), big.NewInt(int64(rate)))
		if share.Quo(share, big.NewInt(int64(100*core.OnePercent))); share.Int64() != int64(rate.Of(core.Money(cents))) {
			t.Fatalf("%s of %d cents is %s, not %d", rate, cents, share, rate.Of(core.Money(cents)))
		}
	})
}

func FuzzDates(f *testing.F) {
	for i, seed := range []string{
		"2026-10-14", "2026-02-30", "2026-10-14T15:00:00-04:00", "2026-10-14 15:00 02:00", "2026-10-14t00:00:00z", "2026-11-01T01:30",
		"1900-01-01T00:00:01+14:00", "2199-12-31T23:59:59.9999999-12:00", "0000-00-00", "10/14/2026", "", "2026-03-08T02:30",
	} {
		f.Add(seed, uint8(i))
	}
	var zones []*time.Location
	for _, name := range []string{"America/New_York", "UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago", "America/Havana"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			f.Fatal(err)
		}
		zones = append(zones, zone)
	}
	for i := range zones {
		f.Add("2026-03-08", uint8(i)) // on which Havana has no midnight
	}
	f.Fuzz(func(t *testing.T, text string, pick uint8) {
		zone := zones[int(pick)%len(zones)]
		stamp, err := core.ParseStamp(text, zone)
		if err != nil {
			return
		}
		day, moment := core.DateOf(stamp.Time), stamp.Moment()
		instant, timed := moment.Instant()
		switch {
		case stamp.DateOnly && (timed || day.String() != text):
			t.Fatalf("the date %q in %s reads as %s", text, zone, moment)
		case timed && !instant.Equal(stamp.Time):
			t.Fatalf("%q is kept as %s, which is not %s", text, moment, stamp.Time)
		case !timed && !strings.HasPrefix(text, moment.Date(zone).String()):
			t.Fatalf("%q in %s is kept as another day, %s", text, zone, moment)
		}
		if again, err := core.ParseDate(day.String()); err != nil || again != day {
			t.Fatalf("%s does not read back: %v", day, err)
		}
	})
}
