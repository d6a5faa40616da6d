package web

import (
	"fmt"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/financials"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/claims/:claim/financials", "claim_financials", claimFinancials)
	show("/claims/:claim/financials/fee", "claim_fee", claimFee)
}

type claimBooks struct {
	ports.Statement
	Estimates struct {
		PA       *core.Money           `json:"pa"`
		Carrier  *core.Money           `json:"carrier"`
		Gap      *core.Money           `json:"gap"`
		Versions []financials.Estimate `json:"versions"`
	} `json:"estimates"`
	Margin core.Money         `json:"margin"`
	Offers []financials.Offer `json:"offers"`
}

// booksView is what every page under Financials has.
type booksView struct {
	claimFile
	Books claimBooks
}

func openBooks(r *request, tab string) (v booksView) {
	v.claimFile = openClaim(r, tab)
	v.Books = r.read[claimBooks]("get_claim_financials", v.args())
	return v
}

// Uninvoiced is what a new invoice can bill.
func (v booksView) Uninvoiced() core.Money {
	left := v.Books.Fee.Billable
	for _, invoice := range v.Books.Invoices {
		if invoice.Voided == nil {
			left -= invoice.Total
		}
	}
	return max(0, left)
}

type financialsView struct {
	booksView
	Bars      []chartBar
	Documents documentPicker
}

func claimFinancials(r *request) (v financialsView) {
	v.booksView = openBooks(r, "Financials")
	v.Documents = pickDocuments(r, v.Claim.ID)
	add := func(label, tone, note string, amount *core.Money) {
		bar := chartBar{Label: label, Tone: tone, Note: note, Value: "None yet"}
		if amount != nil {
			bar.Value, bar.Size = amount.String(), int64(*amount)
		}
		v.Bars = append(v.Bars, bar)
	}
	ours, paid := v.Books.Estimates.PA, v.Books.Payments
	add("Our estimate", "", "", ours)
	add("Carrier's estimate", "muted", "", v.Books.Estimates.Carrier)
	if paid.Settlement != nil {
		add("Settlement", "info", "", paid.Settlement)
	}
	var share string
	if ours != nil && *ours > 0 {
		share = fmt.Sprintf("%d%% of our estimate", 100*paid.Received / *ours)
	}
	add("Paid", "good", share, &paid.Received)
	v.Bars = scaleBars(v.Bars)
	slices.Reverse(v.Books.Offers)
	slices.Reverse(v.Books.Estimates.Versions)
	slices.SortStableFunc(v.Books.Estimates.Versions, func(a, b financials.Estimate) int { return b.Date.Sub(a.Date) })
	return v
}

// Sides are whose an estimate can be.
func (financialsView) Sides() []option { return []option{{"pa", "Ours"}, {"carrier", "The carrier's"}} }

// OfferKinds say who named each figure.
func (financialsView) OfferKinds() []option {
	return []option{{"demand", "Our demand"}, {"offer", "Carrier's offer"}, {"award", "Appraisal or court award"}}
}

type feeView struct {
	booksView
	Entries core.Page[financials.FeeEntry]
}

func claimFee(r *request) (v feeView) {
	v.booksView = openBooks(r, "Financials")
	v.Entries = r.readIf[core.Page[financials.FeeEntry]]("list_fee_entries", args{"claim": v.Claim.ID, "cursor": r.Query("cursor")})
	return v
}

// Grounds are the exceptions that the claim's state knows.
func (v feeView) Grounds() []option {
	return map[string][]option{
		"FL": {{string(ports.CommercialPolicy), "Commercial policy: no cap"}, {string(ports.AfterEmergencyYear), "Claim made after the emergency's year: 20%"}},
		"TX": {{string(ports.Outside72HourRule), "Outside the 72-hour rule: 10%"}},
	}[v.Claim.Property.State]
}
