package dates

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/configs"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	builtIn = RuleFolder{"configs/rules", must(fs.Sub(configs.Rules, "rules"))}
	shipped = must(LoadRules(builtIn))
	newYork = must(time.LoadLocation("America/New_York"))
)

type (
	at   = ports.Milestones
	dues = map[string]string
)

func on(date string) *core.Date       { return new(must(core.ParseDate(date))) }
func signed(when string) *core.Moment { return new(core.Moment(when)) }

func figure(t *testing.T, facts Facts, clock string) Figure {
	t.Helper()
	figures := shipped.Figure(facts, newYork).Figures
	i := slices.IndexFunc(figures, func(f Figure) bool { return f.Clock() == clock })
	if i < 0 {
		t.Fatalf("no %s among %v", clock, figures)
	}
	return figures[i]
}

// Each case lists every date that its facts give.
var vectors = map[string]struct {
	facts Facts
	want  dues
}{
	"Florida notice": {
		Facts{State: "FL", Milestones: at{CarrierNotifiedAt: on("2026-10-05")}},
		dues{"fl.acknowledge": "2026-10-12", "fl.bill_of_rights": "2026-10-19", "fl.pay_or_deny": "2026-12-04"},
	},
	"Florida notice under the older law": {
		Facts{State: "FL", Milestones: at{CarrierNotifiedAt: on("2022-10-03"), ProofOfLossReceivedAt: on("2022-11-01")}},
		dues{
			"fl.acknowledge": "2022-10-17", "fl.bill_of_rights": "2022-10-17", "fl.pay_or_deny": "2023-01-01",
			"fl.begin_investigation": "2022-11-15", "fl.inspect": "2022-12-16",
		},
	},
	"the older law set no time to inspect after a hurricane, and a later supplemental goes by the new": {
		Facts{State: "FL", LossType: "Hurricane Ian", Milestones: at{
			CarrierNotifiedAt: on("2023-02-28"), ProofOfLossReceivedAt: on("2023-03-10"), SupplementalNotices: []core.Date{*on("2023-03-01")},
		}},
		dues{
			"fl.acknowledge": "2023-03-14", "fl.bill_of_rights": "2023-03-14", "fl.pay_or_deny": "2023-05-29", "fl.begin_investigation": "2023-03-24",
			"fl.acknowledge 2023-03-01": "2023-03-08", "fl.pay_or_deny 2023-03-01": "2023-04-30",
		},
	},
	"Florida proof of loss": {
		Facts{State: "FL", Milestones: at{CarrierNotifiedAt: on("2026-10-05"), ProofOfLossReceivedAt: on("2026-11-02")}},
		dues{
			"fl.acknowledge": "2026-10-12", "fl.bill_of_rights": "2026-10-19", "fl.pay_or_deny": "2026-12-04",
			"fl.begin_investigation": "2026-11-09", "fl.inspect": "2026-12-02",
		},
	},
	"Florida bars": {
		Facts{State: "FL", LossDate: on("2024-10-09"), PolicyDate: on("2024-03-01")},
		dues{"fl.notice_of_claim": "2025-10-09", "fl.supplemental_claim": "2026-04-09", "fl.suit": "2029-10-09"},
	},
	"Florida bars on an older policy": {
		Facts{State: "FL", LossDate: on("2023-08-30"), PolicyDate: on("2022-11-01")},
		dues{"fl.notice_of_claim": "2025-08-30", "fl.supplemental_claim": "2026-08-30", "fl.suit": "2028-08-30"},
	},
	"the first day of the shorter bars, and the end of February": {
		Facts{State: "FL", LossDate: on("2023-08-30"), PolicyDate: on("2022-12-16")},
		dues{"fl.notice_of_claim": "2024-08-30", "fl.supplemental_claim": "2025-02-28", "fl.suit": "2028-08-30"},
	},
	"no policy date takes the shorter bars": {
		Facts{State: "FL", LossDate: on("2023-08-30")},
		dues{"fl.notice_of_claim": "2024-08-30", "fl.supplemental_claim": "2025-02-28", "fl.suit": "2028-08-30"},
	},
	"the day that a policy was first written does not remove its bars": {
		Facts{State: "FL", LossType: "Water", LossDate: on("2026-08-30"), PolicyDate: on("2015-04-01")},
		dues{"fl.notice_of_claim": "2027-08-30", "fl.supplemental_claim": "2028-02-29", "fl.suit": "2031-08-30"},
	},
	"nor lengthen them": {
		Facts{State: "FL", LossDate: on("2023-11-02"), PolicyDate: on("2022-11-01")},
		dues{"fl.notice_of_claim": "2024-11-02", "fl.supplemental_claim": "2025-05-02", "fl.suit": "2028-11-02"},
	},
	"a loss on a leap day": {
		Facts{State: "FL", LossDate: on("2024-02-29"), PolicyDate: on("2024-01-01")},
		dues{"fl.notice_of_claim": "2025-02-28", "fl.supplemental_claim": "2025-08-29", "fl.suit": "2029-02-28"},
	},
	"wind on a policy from before July 2021": {
		Facts{State: "FL", LossType: "Windstorm", LossDate: on("2021-08-16"), PolicyDate: on("2021-06-30")},
		dues{"fl.notice_of_claim": "2024-08-16", "fl.supplemental_claim": "2024-08-16", "fl.suit": "2026-08-16"},
	},
	"fire on a policy from before July 2021": {
		Facts{State: "FL", LossType: "Fire", LossDate: on("2021-08-16"), PolicyDate: on("2021-06-30")},
		dues{"fl.suit": "2026-08-16"},
	},
	"Florida contract": {
		Facts{State: "FL", SignedAt: signed("2026-10-14"), Emergency: new(false)},
		dues{"fl.contract_to_carrier": "2026-10-21", "fl.client_cancellation": "2026-10-24", "fl.written_estimate": "2026-12-13"},
	},
	"a contract signed late in the evening keeps its local day": {
		Facts{State: "FL", SignedAt: signed("2026-10-15T02:30:00Z")},
		dues{"fl.contract_to_carrier": "2026-10-21", "fl.client_cancellation": "2026-10-24", "fl.written_estimate": "2026-12-13"},
	},
	"an emergency contract signed soon after the loss": {
		Facts{State: "FL", PolicyType: ports.NFIP, LossDate: on("2024-10-09"), SignedAt: signed("2024-10-14"), Emergency: new(true)},
		dues{
			"fl.client_cancellation": "2024-11-08", "fl.contract_to_carrier": "2024-10-21", "fl.written_estimate": "2024-12-13",
			"nfip.proof_of_loss": "2024-12-08",
		},
	},
	"an emergency contract signed later": {
		Facts{State: "FL", LossDate: on("2024-10-09"), SignedAt: signed("2024-11-05"), Emergency: new(true)},
		dues{
			"fl.client_cancellation": "2024-11-15", "fl.contract_to_carrier": "2024-11-12", "fl.written_estimate": "2025-01-04",
			"fl.notice_of_claim": "2025-10-09", "fl.supplemental_claim": "2026-04-09", "fl.suit": "2029-10-09",
		},
	},
	"Florida settlement": {
		Facts{State: "FL", Milestones: at{SettlementAgreedAt: on("2026-11-10")}, Money: ports.MoneyFacts{OfferAccepted: on("2026-11-02")}},
		dues{"fl.pay_settlement": "2026-11-30"},
	},
	"an accepted offer is a settlement": {
		Facts{State: "FL", Money: ports.MoneyFacts{OfferAccepted: on("2026-11-10")}},
		dues{"fl.pay_settlement": "2026-11-30"},
	},
	"a Florida commercial policy": {
		Facts{State: "FL", PolicyType: ports.Commercial, SignedAt: signed("2026-10-14"), Milestones: at{CarrierNotifiedAt: on("2026-10-05")}},
		dues{"fl.contract_to_carrier": "2026-10-21", "fl.pay_or_deny": "2026-12-04"},
	},
	"Texas notice rolls off a Saturday": {
		Facts{State: "TX", Milestones: at{CarrierNotifiedAt: on("2026-11-13")}},
		dues{"tx.acknowledge": "2026-11-30"},
	},
	"Texas business days": {
		Facts{State: "TX", Milestones: at{AllItemsReceivedAt: on("2026-12-14"), ClaimAcceptedAt: on("2027-01-14")}},
		dues{"tx.accept_or_reject": "2027-01-07", "tx.penalty_interest": "2027-02-12", "tx.pay": "2027-01-25"},
	},
	"a Texas catastrophe adds its days before the date rolls": {
		Facts{State: "TX", Catastrophe: true, Milestones: at{CarrierNotifiedAt: on("2026-11-13"), AllItemsReceivedAt: on("2026-12-14")}},
		dues{"tx.acknowledge": "2026-12-14", "tx.accept_or_reject": "2027-01-22", "tx.penalty_interest": "2027-03-01"},
	},
	"Texas rescission": {
		Facts{State: "TX", SignedAt: signed("2026-10-30T20:00:00Z")},
		dues{"tx.client_cancellation": "2026-11-02"},
	},
	"Texas suit before any decision": {
		Facts{State: "TX", LossDate: on("2026-05-06")},
		dues{"tx.suit": "2029-05-06"},
	},
	"Texas suit after a denial": {
		Facts{State: "TX", LossDate: on("2026-05-06"), Milestones: at{ClaimDeniedAt: on("2026-07-01")}},
		dues{"tx.suit": "2028-07-01"},
	},
	"a federal flood policy has none of the state's claim clocks": {
		Facts{State: "TX", PolicyType: ports.NFIP, LossDate: on("2026-09-15"), Milestones: at{CarrierNotifiedAt: on("2026-09-16"), ClaimDeniedAt: on("2026-12-10")}},
		dues{"nfip.proof_of_loss": "2026-11-14", "nfip.appeal": "2027-02-08", "nfip.suit": "2027-12-10"},
	},
	"a flood with no policy type gets both packs": {
		Facts{State: "TX", LossType: "Flooding", LossDate: on("2026-09-15")},
		dues{"nfip.proof_of_loss": "2026-11-14", "tx.suit": "2029-09-15"},
	},
	"a flood on a private policy does not": {
		Facts{State: "TX", LossType: "Flood", PolicyType: ports.Residential, LossDate: on("2026-09-15")},
		dues{"tx.suit": "2029-09-15"},
	},
}

func TestDates(t *testing.T) {
	tested := map[string]bool{}
	for name, v := range vectors {
		got := dues{}
		for _, f := range shipped.Figure(v.facts, newYork).Figures {
			got[f.Clock()], tested[f.Rule] = f.DueDate.String(), true
		}
		if !maps.Equal(got, v.want) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, v.want)
		}
	}
	for _, p := range shipped.packs {
		for _, r := range p.Rules {
			if !tested[r.ID] {
				t.Errorf("no case gives a date for %s", r.ID)
			}
		}
	}
}

func TestFloridaBusinessDays(t *testing.T) {
	florida := shipped.packs[slices.IndexFunc(shipped.packs, func(p *pack) bool { return p.ID == "fl" })].calendar
	for _, c := range []struct {
		from string
		n    int
		want string
	}{
		{"2026-11-20", 10, "2026-12-08"}, // Thanksgiving and the day after
		{"2026-11-10", 3, "2026-11-16"},  // Veterans Day
		{"2026-07-02", 1, "2026-07-06"},  // a Saturday's holiday is kept on the Friday
		{"2027-07-02", 1, "2027-07-06"},  // and a Sunday's on the Monday
		{"2027-12-30", 1, "2028-01-03"},  // even in the year before
		{"2027-02-12", 1, "2027-02-15"},  // Presidents' Day is not one
	} {
		if got, _ := florida.add(*on(c.from), count{c.n, businessDays}); got.String() != c.want {
			t.Errorf("%s + %d business days = %s, want %s", c.from, c.n, got, c.want)
		}
	}
}

func TestTimeDue(t *testing.T) {
	for _, c := range []struct {
		facts       Facts
		clock, want string
	}{
		{Facts{State: "FL", LossDate: on("2024-10-09")}, "fl.notice_of_claim", "2025-10-10T03:59:59Z"},
		{Facts{State: "FL", LossDate: on("2024-12-09")}, "fl.notice_of_claim", "2025-12-10T04:59:59Z"},
		{Facts{State: "TX", Milestones: at{CarrierNotifiedAt: on("2026-11-13")}}, "tx.acknowledge", "2026-12-01T05:59:59Z"},
		{Facts{State: "TX", PolicyType: ports.NFIP, LossDate: on("2026-09-15")}, "nfip.proof_of_loss", "2026-11-15T05:59:59Z"},
		{Facts{State: "CA", PolicyType: ports.NFIP, LossDate: on("2026-09-15")}, "nfip.proof_of_loss", "2026-11-15T04:59:59Z"},
		{Facts{State: "TX", SignedAt: signed("2026-10-30T20:00:00Z")}, "tx.client_cancellation", "2026-11-02T20:00:00Z"},
		{Facts{State: "TX", SignedAt: signed("2026-10-05")}, "tx.client_cancellation", "2026-10-08T05:00:00Z"},
	} {
		if got := figure(t, c.facts, c.clock).DueAt.Format(time.RFC3339); got != c.want {
			t.Errorf("%s is due at %s, want %s", c.clock, got, c.want)
		}
	}
}

func TestArithmeticIsShown(t *testing.T) {
	for _, c := range []struct{ vector, clock, want string }{
		{"Florida bars", "fl.suit", "Loss 2024-10-09 + 5 years = 2029-10-09."},
		{
			"Florida bars on an older policy", "fl.notice_of_claim",
			"Loss 2023-08-30 + 2 years = 2025-08-30. This is the older period, because policy_effective_date is before 2022-12-16. That is a Saturday, and it does not move.",
		},
		{
			"no policy date takes the shorter bars", "fl.notice_of_claim",
			"Loss 2023-08-30 + 1 year = 2024-08-30. This is the shorter period, because policy_effective_date is not known.",
		},
		{
			"an emergency contract signed soon after the loss", "fl.client_cancellation",
			"Contract signed 2024-10-14 + 10 days = 2024-10-24. In an emergency it is no earlier than: Loss 2024-10-09 + 30 days = 2024-11-08.",
		},
		{"Texas notice rolls off a Saturday", "tx.acknowledge", "Carrier notified 2026-11-13 + 15 days = 2026-11-28. That is a Saturday, so it moves to 2026-11-30."},
		{
			"a Texas catastrophe adds its days before the date rolls", "tx.accept_or_reject",
			"All items received 2026-12-14 + 15 business days = 2027-01-07, not counting Christmas Eve, Christmas, New Year's Day. In a catastrophe it is 2027-01-07 + 15 days = 2027-01-22.",
		},
		{"Texas rescission", "tx.client_cancellation", "Contract signed 2026-10-30 15:00 CDT + 72 hours = 2026-11-02 14:00 CST."},
	} {
		if got := figure(t, vectors[c.vector].facts, c.clock).Arithmetic; got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.vector, got, c.want)
		}
	}
}

func TestFactsThatDoWhatARuleAsks(t *testing.T) {
	facts := Facts{
		State: "FL", SignedAt: signed("2026-10-14"),
		Milestones: at{CarrierNotifiedAt: on("2026-10-05"), SettlementAgreedAt: on("2026-12-20"), SupplementalNotices: []core.Date{*on("2026-11-02"), *on("2026-12-15")}},
		Money:      ports.MoneyFacts{PAEstimate: on("2026-10-12"), Payments: []ports.DatedAmount{{Date: *on("2026-10-30"), Amount: 1}, {Date: *on("2026-11-20"), Amount: 1}}},
	}
	for clock, want := range map[string]string{
		"fl.written_estimate":       "Estimate dated 2026-10-12",
		"fl.pay_or_deny":            "Check dated 2026-10-30",
		"fl.pay_or_deny 2026-11-02": "Check dated 2026-11-20",
		"fl.pay_or_deny 2026-12-15": "",
		"fl.pay_settlement":         "",
		"fl.contract_to_carrier":    "",
	} {
		if got := figure(t, facts, clock).DoneBy; got != want {
			t.Errorf("%s is done by %q, want %q", clock, got, want)
		}
	}
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	got := shipped.Figure(Facts{State: "FL", LossDate: on("2026-10-09"), SignedAt: signed("2026-10-14"), Milestones: at{CarrierNotifiedAt: on("2026-10-10")}}, newYork)
	want := []Wait{
		{"fl.notice_of_claim", "policy_effective_date"}, {"fl.supplemental_claim", "policy_effective_date"},
		{"fl.client_cancellation", "contract_emergency"}, {"fl.begin_investigation", "proof_of_loss_received_at"},
		{"fl.inspect", "proof_of_loss_received_at"}, {"fl.pay_settlement", "settlement_agreed_at"},
	}
	if !slices.Equal(got.Waiting, want) || got.Notice != "" {
		t.Errorf("waiting on %v with notice %q, want %v", got.Waiting, got.Notice, want)
	}
	for state, words := range map[string]string{"": "no loss_state", "OH": "no deadline rules for Ohio"} {
		if notice := shipped.Figure(Facts{State: state, PolicyType: ports.NFIP}, newYork).Notice; !strings.Contains(notice, words) {
			t.Errorf("the notice for %q is %q", state, notice)
		}
	}
}
