package dates

import (
	"flag"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// changeFact alters one thing about a claim, so that most of its deadlines live through the change.
func changeFact(t *rapid.T, claim *ports.Claim, money *ports.MoneyFacts) {
	date := rapid.Map(rapid.IntRange(0, 1500), core.NewDate(2021, time.January, 1).AddDays)
	dates := rapid.Map(rapid.SliceOfNDistinct(date, 0, 2, rapid.ID), func(d []core.Date) []core.Date {
		return slices.SortedFunc(slices.Values(d), core.Date.Sub)
	})
	at := &claim.Milestones
	fields := []**core.Date{
		&claim.Loss.Date, &claim.Policy.EffectiveDate, &at.CarrierNotifiedAt, &at.CarrierAcknowledgedAt, &at.ContractDeliveredAt,
		&at.ProofOfLossReceivedAt, &at.AllItemsReceivedAt, &at.ClaimAcceptedAt, &at.ClaimDeniedAt, &money.OfferAccepted, &money.PAEstimate,
	}
	switch rapid.IntRange(0, 11).Draw(t, "change") {
	case 0:
		claim.Property.State = rapid.SampledFrom([]string{"FL", "TX", "OH"}).Draw(t, "state")
	case 1:
		claim.Policy.Type = rapid.SampledFrom([]ports.PolicyType{"", ports.Commercial, ports.NFIP}).Draw(t, "policy")
	case 2:
		claim.Status = rapid.SampledFrom([]ports.Stage{ports.Intake, ports.Closed}).Draw(t, "stage")
	case 3:
		claim.Contract.SignedAt = new(core.Moment(date.Draw(t, "signed").String()))
		claim.Contract.Emergency, claim.Loss.Catastrophe = rapid.Ptr(rapid.Bool(), true).Draw(t, "emergency"), rapid.Bool().Draw(t, "catastrophe")
	case 4:
		at.SupplementalNotices = dates.Draw(t, "supplementals")
	case 5:
		money.Payments, money.CarrierOwes = nil, core.Money(rapid.IntRange(0, 3).Draw(t, "owed"))
		for _, day := range dates.Draw(t, "payments") {
			money.Payments = append(money.Payments, ports.DatedAmount{Date: day, Amount: 1})
		}
	default:
		*fields[rapid.IntRange(0, len(fields)-1).Draw(t, "field")] = rapid.Ptr(date, true).Draw(t, "date")
	}
}

// ruleOn does to one deadline what a person might.
func ruleOn(t *rapid.T, deadlines []Deadline) []Deadline {
	d := &deadlines[rapid.IntRange(0, len(deadlines)-1).Draw(t, "deadline")]
	if !d.Status.open() {
		return deadlines
	}
	extension := *d
	extension.ID, extension.Source, extension.Status = core.NewID(), Extension, Confirmed
	extension.DueDate, extension.DueAt = d.DueDate.AddDays(30), d.DueAt.AddDate(0, 0, 30)
	d.Status, d.DecidedBy = rapid.SampledFrom([]Status{Confirmed, Met, Waived, Superseded}).Draw(t, "ruling"), &core.Party{}
	if d.Status == Superseded {
		return append(deadlines, extension)
	}
	return deadlines
}

func TestRefiguringTwiceChangesNothing(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("627"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		claim := ports.Claim{Status: ports.Intake, Property: ports.Address{State: "FL"}, Loss: ports.Loss{Type: "Flood"}}
		var money ports.MoneyFacts
		var stored []Deadline
		figures := func() []Figure {
			facts := FactsOf(claim)
			facts.Money = money
			return shipped.Figure(facts, time.UTC).Figures
		}
		for range 40 {
			if changeFact(t, &claim, &money); len(stored) > 0 && rapid.Bool().Draw(t, "person") {
				stored = ruleOn(t, stored)
			}
			before := stored
			stored = slices.Concat(reconcile(claim, stored, figures()))
			if again, added := reconcile(claim, stored, figures()); len(added) > 0 || !slices.EqualFunc(again, stored, same) {
				t.Fatalf("a second figuring added %v, and changed\n%+v\nto\n%+v", added, stored, again)
			}
			for i, d := range before {
				if now := stored[i]; !now.DueAt.Equal(d.DueAt) || (d.decided() && now.Status != d.Status) {
					t.Fatalf("figuring rewrote %+v as %+v", d, now)
				}
			}
			checkAgainstRules(t, stored, figures())
		}
	})
}

func same(a, b Deadline) bool { return reflect.DeepEqual(a, b) }

// checkAgainstRules holds that each rule has one standing deadline, which is on the rule's date or says why not.
func checkAgainstRules(t *rapid.T, stored []Deadline, figures []Figure) {
	standing := map[string]Deadline{}
	for _, d := range stored {
		if d.Status == Superseded {
			continue
		}
		if _, twice := standing[d.Clock()]; twice {
			t.Fatalf("%s stands twice", d.Clock())
		}
		standing[d.Clock()] = d
	}
	for _, f := range figures {
		d, ok := standing[f.Clock()]
		delete(standing, f.Clock())
		switch {
		case !ok:
			t.Fatalf("%s has no deadline", f.Clock())
		case d.Source == Extension || d.decided():
		case !d.DueAt.Equal(f.DueAt) && (d.Flag == "" || d.Status != Met):
			t.Fatalf("%+v stands although its rule gives %s", d, f.DueAt)
		case f.Kind == Bar && (f.DoneOn == nil || f.DoneOn.After(f.DueDate)) && !d.Watched:
			t.Fatalf("the bar %+v is hidden", d)
		}
	}
	for _, d := range standing {
		if d.Flag == "" {
			t.Fatalf("%+v has outlived its rule unflagged", d)
		}
	}
}
