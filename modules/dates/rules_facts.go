package dates

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

// Facts are all that a claim's deadlines depend on.
type Facts struct {
	State      string
	PolicyType ports.PolicyType
	LossType   string

	LossDate, PolicyDate *core.Date
	SignedAt             *core.Moment
	Emergency            *bool
	Catastrophe          bool
	ports.Milestones

	Money ports.MoneyFacts
	// CarrierInspections are when the carrier inspected, in order.
	CarrierInspections []time.Time
}

// FactsOf returns the facts that are on the claim itself.
func FactsOf(c ports.Claim) Facts {
	return Facts{
		State: c.Property.State, PolicyType: c.Policy.Type, LossType: c.Loss.Type, LossDate: c.Loss.Date, PolicyDate: c.Policy.EffectiveDate,
		SignedAt: c.Contract.SignedAt, Emergency: c.Contract.Emergency, Catastrophe: c.Loss.Catastrophe, Milestones: c.Milestones,
	}
}

// fact names something dated. One that is a field of the claim has that field's name.
type fact string

const (
	contractSigned     fact = "contract_signed_at"
	supplementalNotice fact = "supplemental_notice_dates"
	policyEffective    fact = "policy_effective_date"
	payment            fact = "payment"
	estimatePaid       fact = "carrier_estimate_paid"
	settlementPaid     fact = "settlement_paid"
	paEstimate         fact = "pa_estimate"
	carrierInspection  fact = "carrier_inspection"
)

var factLabels = map[fact]string{
	"date_of_loss":              "Loss",
	policyEffective:             "Policy effective",
	contractSigned:              "Contract signed",
	"contract_delivered_at":     "Contract delivered",
	"carrier_notified_at":       "Carrier notified",
	"carrier_acknowledged_at":   "Carrier acknowledged",
	"proof_of_loss_received_at": "Proof of loss received",
	"all_items_received_at":     "All items received",
	"claim_accepted_at":         "Claim accepted",
	"claim_denied_at":           "Claim denied",
	"settlement_agreed_at":      "Settlement agreed",
	supplementalNotice:          "Supplemental notice",
	payment:                     "Check dated",
	estimatePaid:                "Check dated",
	settlementPaid:              "Paid in full by the check dated",
	paEstimate:                  "Estimate dated",
	carrierInspection:           "Carrier inspected",
}

func (f *fact) UnmarshalYAML(node *yaml.Node) error {
	return oneOf(node, f, core.Names(slices.Sorted(maps.Keys(factLabels))...))
}

// settable reports whether update_claim can supply the fact.
func (f fact) settable() bool {
	return !slices.Contains([]fact{"", payment, estimatePaid, settlementPaid, paEstimate, carrierInspection}, f)
}

func (f fact) on(d core.Date) string { return factLabels[f] + " " + d.String() }

// dates returns the known days of each fact, in order. The zone tells the day of an instant.
func (f Facts) dates(zone *time.Location) map[fact][]core.Date {
	checks, settled := f.Money.Payments, cmp.Or(f.SettlementAgreedAt, f.Money.OfferAccepted)
	dates := map[fact][]core.Date{
		supplementalNotice: f.SupplementalNotices, payment: daysPaid(checks, 0), estimatePaid: daysPaid(checks, f.Money.CarrierOwes),
	}
	if f.Money.Settlement > 0 { // with no amount, no check can be known to pay it
		since := slices.DeleteFunc(slices.Clone(checks), func(c ports.DatedAmount) bool { return c.Date.Before(*settled) })
		dates[settlementPaid] = daysPaid(since, f.Money.Settlement)
	}
	for name, date := range map[fact]*core.Date{
		"date_of_loss":              f.LossDate,
		policyEffective:             f.PolicyDate,
		"contract_delivered_at":     f.ContractDeliveredAt,
		"carrier_notified_at":       f.CarrierNotifiedAt,
		"carrier_acknowledged_at":   f.CarrierAcknowledgedAt,
		"proof_of_loss_received_at": f.ProofOfLossReceivedAt,
		"all_items_received_at":     f.AllItemsReceivedAt,
		"claim_accepted_at":         f.ClaimAcceptedAt,
		"claim_denied_at":           f.ClaimDeniedAt,
		"settlement_agreed_at":      settled,
		paEstimate:                  f.Money.PAEstimate,
	} {
		if date != nil {
			dates[name] = []core.Date{*date}
		}
	}
	if f.SignedAt != nil {
		dates[contractSigned] = []core.Date{f.SignedAt.Date(zone)}
	}
	for _, at := range f.CarrierInspections {
		dates[carrierInspection] = append(dates[carrierInspection], core.DateOf(at.In(zone)))
	}
	return dates
}

// daysPaid returns the checks' dates, from the one that brings their total up to what is owed.
func daysPaid(checks []ports.DatedAmount, owed core.Money) (days []core.Date) {
	for _, check := range checks {
		if owed -= check.Amount; owed <= 0 {
			days = append(days, check.Date)
		}
	}
	return days
}

// policyRenewed reports whether the policy's date is too old to be that of the yearly term in which the loss fell.
func (f Facts) policyRenewed() bool {
	return f.PolicyDate != nil && f.LossDate != nil && f.LossDate.After(f.PolicyDate.AddMonths(12))
}

// condition names a yes-or-no field of the claim.
type condition string

const (
	emergency   condition = "contract_emergency"
	catastrophe condition = "catastrophe"
)

var conditionLabels = map[condition]string{emergency: "In an emergency", catastrophe: "In a catastrophe"}

func (c *condition) UnmarshalYAML(node *yaml.Node) error {
	return oneOf(node, c, core.Names(emergency, catastrophe))
}

// holds is true of the empty condition.
func (f Facts) holds(c condition) (yes, known bool) {
	switch c {
	case emergency:
		return f.Emergency != nil && *f.Emergency, f.Emergency != nil
	case catastrophe:
		return f.Catastrophe, true
	}
	return true, true
}
