package financials

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func usd(s string) core.Money { return must(core.ParseMoney(s)) }

// on reads a day of 2026, such as "03-10". Nothing is an unknown day.
func on(day string) *core.Date {
	if day == "" {
		return nil
	}
	return new(must(core.ParseDate("2026-" + day)))
}

func line(coverage ports.Coverage, amount string) ports.CoverageLine {
	return ports.CoverageLine{Coverage: coverage, Amount: usd(amount)}
}

func promised(day string, l ports.CoverageLine) ports.CoverageLine {
	l.PromisedAt = on(day)
	return l
}

func paid(day string, lines ...ports.CoverageLine) ports.Check {
	return ports.Check{Date: on(day), Lines: lines, Total: sum(lines, func(l ports.CoverageLine) core.Money { return l.Amount })}
}

func dwelling(day, amount string) ports.Check { return paid(day, line(ports.Dwelling, amount)) }

func flagged(before bool, c ports.Check) ports.Check {
	c.BeforePAContract = &before
	return c
}

// claimIn is a Non-Emergency loss of 2 March, reported the next day and signed on 10 March.
func claimIn(state string, percent core.Percent, checks ...ports.Check) books {
	return books{checks: checks, terms: terms{
		state: state, percent: new(percent * core.OnePercent), emergency: new(false), loss: on("03-02"), notified: on("03-03"), signed: on("03-10"),
		limits: map[ports.Coverage]*core.Money{ports.Dwelling: new(usd("300000")), ports.Contents: new(usd("150000"))},
	}}
}

func (b books) but(changes ...func(*books)) books {
	for _, change := range changes {
		change(&b)
	}
	return b
}

func emergency(b *books)  { b.terms.emergency = new(true) }
func wholeClaim(b *books) { b.account.WholeClaim = true }

func excepted(grounds ports.CapGrounds) func(*books) {
	return func(b *books) { b.account.Exception = &ports.CapException{Grounds: grounds} }
}

func costing(amount string, bearer ports.Bearer, agreed string) func(*books) {
	return func(b *books) {
		b.costs = append(b.costs, ports.Cost{Amount: usd(amount), BorneBy: bearer, ClientAgreedAt: on(agreed)})
	}
}

type feeCase struct {
	name  string
	books books
	// want is names and values, as figure below gives them.
	want string
	// says must occur in the cap's rule, the notes, the reasons or the citations.
	says string
}

func checkFees(t *testing.T, cases []feeCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			f := c.books.figure()
			var shares []string
			for _, check := range f.Checks {
				shares = append(shares, check.FeeEarned.Decimal())
			}
			got := map[string]string{
				"applied": words(f.Fee.AppliedPercent), "cap": words(f.Fee.Cap), "base": f.Fee.Eligible.Decimal(), "fee": f.Fee.Earned.Decimal(),
				"shares": strings.Join(shares, "+"), "billable": f.Fee.Billable.Decimal(), "firm_costs": f.FirmCosts.Decimal(),
				"received": f.Payments.Received.Decimal(), "client": f.Payments.ClientNet.Decimal(), "attorney": f.Payments.AttorneyFees.Decimal(),
			}
			for pair := range slices.Chunk(strings.Fields(c.want), 2) {
				if got[pair[0]] != pair[1] {
					t.Errorf("%s is %s, want %s", pair[0], got[pair[0]], pair[1])
				}
			}
			if said := fmt.Sprint(f.Fee.CapRule, f.Fee.Citation, f.Fee.Notes, f.Fee.Working); !strings.Contains(said, c.says) {
				t.Errorf("the working does not say %q: %s", c.says, said)
			}
		})
	}
}

func TestWorkedExamples(t *testing.T) {
	hurricane := claimIn("FL", 20, dwelling("03-05", "18250"), paid("04-01", line(ports.LivingExpenses, "6400")),
		dwelling("05-01", "55163.40"), dwelling("08-01", "11305.20")).but(emergency)
	supplemental := claimIn("FL", 20, dwelling("03-05", "31000"), ports.Check{Date: on("06-01"), Total: usd("60000"), Allocations: []ports.Allocation{
		{PayeeType: ports.PayAttorney, Amount: usd("12000")}, {PayeeType: ports.PayClient, Amount: usd("48000")},
	}})
	fire := func(limitPromised string) books {
		return claimIn("FL", 15, paid("03-06", line(ports.Contents, "5000")), paid("03-25", promised("03-09", line(ports.OtherStructures, "30000"))),
			paid("04-15", promised(limitPromised, line(ports.Dwelling, "300000"))), paid("05-12", line(ports.Contents, "61240.40")))
	}
	hail := claimIn("TX", 10, dwelling("03-08", "14000"), dwelling("05-01", "24450.80")).but(costing("450", ports.ClientBears, "03-10"))
	checkFees(t, []feeCase{
		{"water loss", claimIn("FL", 20, dwelling("04-01", "37687.31"), dwelling("07-01", "7294.85")),
			"shares 7537.46+1458.97 received 44982.16 fee 8996.43 client 35985.73", "626.854(11)(b)2"},
		{"hurricane", hurricane,
			"applied 10% shares 0.00+0.00+5516.34+1130.52 base 66468.60 fee 6646.86 received 91118.60 client 84471.74", "20% is above the legal cap"},
		{"hurricane with a living expenses agreement", hurricane.but(func(b *books) { b.terms.livingExpenses = true }), "fee 7286.86", "(11)(b)1"},
		// Of the client's 81,400, the attorney gets 12,000 and 31,000 came earlier, which leaves 38,400.
		{"supplemental", supplemental, "base 48000.00 fee 9600.00 attorney 12000.00 client 81400.00", "Attorney fees"},
		{"supplemental in an emergency year", supplemental.but(emergency), "fee 4800.00", "(11)(b)1"},
		{"fire with the limit promised early", fire("03-19"), "shares 0.00+0.00+3000.00+9186.06 fee 12186.06", "(11)(b)3"},
		{"fire with the limit promised on the last day", fire("03-20"), "fee 12186.06", "(11)(b)3"},
		{"fire with the limit promised late", fire("03-21"), "fee 54186.06", "(11)(b)4"},
		{"second hurricane", claimIn("FL", 10, dwelling("05-01", "39275.40")).but(emergency, costing("350", ports.FirmBears, "")),
			"fee 3927.54 client 35347.86 firm_costs 350.00", "declared emergency"},
		{"hail on new money", hail, "base 24450.80 fee 2445.08 billable 2895.08 firm_costs 0.00", "4102.104(a)"},
		{"hail on the whole claim", hail.but(wholeClaim), "base 38450.80 fee 3845.08 billable 3845.08 firm_costs 450.00", "The cap counts costs too"},
		{"rounding", claimIn("FL", 20, dwelling("04-01", "100.03"), dwelling("04-02", "100.03")), "shares 20.00+20.01 fee 40.01", "20%"},
	})
}

func TestCaps(t *testing.T) {
	check := dwelling("05-01", "10000")
	limitPaid := func(state, day string) books { return claimIn(state, 10, dwelling(day, "300000")) }
	signedAtOnce := func(b *books) { b.terms.signed = on("03-02") }
	advance := promised("03-15", line(ports.Dwelling, "100000"))
	advance.LimitPromised = true
	checkFees(t, []feeCase{
		{"under the cap", claimIn("FL", 8, check).but(emergency), "applied 8% cap 10% fee 800.00", "(11)(b)1"},
		{"over 20", claimIn("FL", 25, check), "applied 20% fee 2000.00", "above the legal cap"},
		{"emergency unknown", claimIn("FL", 20, check).but(func(b *books) { b.terms.emergency = nil }), "fee 1000.00", "not known whether"},
		{"after the emergency year", claimIn("FL", 25, check).but(emergency, excepted(ports.AfterEmergencyYear)), "fee 2000.00", "over a year after"},
		{"commercial by a person", claimIn("FL", 25, check).but(excepted(ports.CommercialPolicy)), "cap unknown fee 2500.00", "626.854(19)"},
		{"commercial by its policy type", claimIn("FL", 25, check).but(func(b *books) { b.terms.commercial = true }), "fee 2000.00", "until a person"},
		{"Florida's exception in Texas", claimIn("TX", 25, check).but(excepted(ports.CommercialPolicy)), "fee 1000.00", "4102.104(a)"},
		{"Louisiana", claimIn("LA", 10, check), "applied 0% fee 0.00", "22:1703(A)"},
		{"another state", claimIn("GA", 30, check), "cap unknown fee 3000.00", "cap unchecked"},
		{"no state", claimIn("", 30, check), "cap unknown fee 3000.00", "cap unchecked"},
		{"no percent", claimIn("FL", 0, check).but(func(b *books) { b.terms.percent = nil }), "applied unknown base 10000.00 fee 0.00", "pa_fee_percent"},

		{"day of signing", claimIn("FL", 20, dwelling("03-10", "100"), dwelling("03-09", "500")), "fee 20.00", "(11)(b)4"},
		{"no check date", claimIn("FL", 20, dwelling("", "100")), "fee 0.00", "the check has no date"},
		{"no contract date", claimIn("FL", 20, check).but(func(b *books) { b.terms.signed = nil }), "fee 0.00", "contract_signed_at"},
		{"flag in place of a date", claimIn("FL", 20, flagged(false, dwelling("", "100"))), "fee 20.00", "20%"},
		{"flag against a later date", claimIn("FL", 20, flagged(true, check)), "fee 0.00", "before the contract"},
		{"flag against an earlier date", claimIn("TX", 10, flagged(false, dwelling("03-09", "100"))), "fee 10.00", "10%"},
		{"no flag lifts Florida's 0%", claimIn("FL", 20, flagged(false, dwelling("03-09", "100"))), "fee 0.00", "(11)(b)4"},
		{"nor a whole-claim contract", claimIn("FL", 20, dwelling("03-09", "100")).but(wholeClaim), "fee 0.00", "(11)(b)4"},

		{"a cent under the limit", claimIn("FL", 10, dwelling("03-15", "299999.99")), "fee 29999.99", "20%"},
		{"limit reached by two checks", claimIn("FL", 10, dwelling("03-05", "100000"), dwelling("03-15", "200000")), "fee 2000.00", "(11)(b)3"},
		{"limit promised and part paid", claimIn("FL", 10, paid("04-01", advance)), "fee 1000.00", "(11)(b)3"},
		{"14 days from the loss", limitPaid("FL", "03-16").but(signedAtOnce), "fee 3000.00", "(11)(b)3"},
		{"15 days from the loss", limitPaid("FL", "03-17").but(signedAtOnce), "fee 30000.00", "20%"},
		{"no date of loss", limitPaid("FL", "03-24").but(func(b *books) { b.terms.loss = nil }), "fee 3000.00", "(11)(b)3"},
		{"limit unknown", limitPaid("FL", "03-15").but(func(b *books) { b.terms.limits = nil }), "fee 30000.00", "1% cap on dwelling is unchecked"},

		{"Texas on the third day", limitPaid("TX", "03-06").but(signedAtOnce), "applied 0% fee 0.00", "4102.104(b)"},
		{"Texas on the fourth day", limitPaid("TX", "03-07").but(signedAtOnce), "fee 30000.00", "4102.104(a)"},
		{"Texas past 72 hours by the clock", limitPaid("TX", "03-06").but(signedAtOnce, excepted(ports.Outside72HourRule)), "fee 30000.00", "4102.104(a)"},
		{"Texas with no report date", limitPaid("TX", "03-12").but(func(b *books) { b.terms.notified = nil }), "fee 30000.00", "72-hour rule is unchecked"},

		{"costs partly under the cap", claimIn("FL", 18, check).but(costing("350", ports.ClientBears, "03-11")),
			"billable 2000.00 firm_costs 150.00 client 8000.00", "bears $150.00"},
		{"costs agreed with the contract", claimIn("FL", 10, check).but(costing("350", ports.ClientBears, "03-10")),
			"billable 1000.00 firm_costs 350.00", "dated after the contract"},
	})
}

func TestCheckNumbersMatchLoosely(t *testing.T) {
	for number, want := range map[string]string{"#00-1042": "1042", "1042": "1042", "A 10.42": "a1042", "10420": "10420", "000": "0", "--": ""} {
		if got := numberKey(number); got != want {
			t.Errorf("numberKey(%q) = %q, want %q", number, got, want)
		}
	}
}

// The fee is held against exact arithmetic, up to the largest amounts that can be recorded.
func TestFeeIsRoundedDownOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		percent := rapid.Int64Range(0, int64(100*core.OnePercent)).Draw(t, "percent")
		b := claimIn("GA", 0).but(func(b *books) { b.terms.percent = new(core.Percent(percent)) })
		exact := new(big.Int)
		for _, cents := range rapid.SliceOfN(rapid.Int64Range(1, int64(core.MaxMoney)), 1, maxPerClaim).Draw(t, "checks") {
			b.checks = append(b.checks, dwelling("05-01", core.Money(cents).Decimal()))
			exact.Add(exact, big.NewInt(cents))
		}
		want := core.Money(exact.Mul(exact, big.NewInt(percent)).Div(exact, big.NewInt(100_000)).Int64())
		f := b.figure()
		if shares := sum(f.Checks, func(c ports.Check) core.Money { return c.FeeEarned }); f.Fee.Earned != want || shares != want {
			t.Fatalf("earned %s, in shares of %s, want %s", f.Fee.Earned, shares, want)
		}
	})
}
