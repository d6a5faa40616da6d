package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/financials"
)

func init() { show("/money", "money", firmMoney) }

type firmMoneyView struct {
	Summary          moneySummary
	Pipeline, Months []chartBar
	YearsFees        core.Money

	// List names the one of these that the address asks for.
	List     string
	Checks   core.Page[financials.CheckRow]
	Unbilled core.Page[financials.UnbilledRow]
	Invoices core.Page[financials.InvoiceRow]
	Entries  core.Page[financials.FeeEntry]
	Month    core.Date
}

type moneySummary struct {
	Checks   financials.Total `json:"undeposited_checks"`
	Unbilled financials.Total `json:"unbilled_claims"`
	Invoices financials.Total `json:"unpaid_invoices"`
	Ageing   []struct {
		Label   string `json:"label"`
		MinDays int    `json:"min_age_days"`
		financials.Total
	} `json:"ageing"`
	Pipeline []financials.StageCount `json:"pipeline"`
}

func firmMoney(r *request) (v firmMoneyView) {
	r.Title = "Money"
	v.Summary = r.read[moneySummary]("get_money_summary", nil)
	for _, at := range v.Summary.Pipeline {
		v.Pipeline = append(v.Pipeline, chartBar{Label: words(at.Stage), Value: text(at.Count), Size: int64(at.Count), URL: "/claims?status=" + string(at.Stage)})
	}
	v.Month = r.Today()
	for ago, total := range slices.Backward(r.read[core.Page[financials.MonthTotal]]("list_fees_by_month", nil).Data) {
		month := r.Today().AddMonths(-ago)
		v.YearsFees += total.Earned
		v.Months = append(v.Months, chartBar{
			Label: month.Format("Jan"), Value: roughDollars(total.Earned), Size: int64(total.Earned),
			Note: month.Format("January 2006: ") + total.Earned.String(), URL: "/money?list=fees&month=" + total.Month + "#list",
		})
		if total.Month == r.Query("month") {
			v.Month = month
		}
	}
	v.Pipeline, v.Months = scaleBars(v.Pipeline), scaleBars(v.Months)

	in := args{"cursor": r.Query("cursor")}
	switch v.List = r.Query("list"); v.List {
	case "unbilled":
		v.Unbilled = r.read[core.Page[financials.UnbilledRow]]("list_unbilled_claims", in)
	case "invoices":
		in["min_age_days"] = r.Query("age")
		v.Invoices = r.read[core.Page[financials.InvoiceRow]]("list_unpaid_invoices", in)
	case "fees":
		in["month"] = v.Month.String()
		v.Entries = r.read[core.Page[financials.FeeEntry]]("list_fee_entries", in)
		r.nameClaims(v.Entries.Data, func(entry financials.FeeEntry) string { return entry.ClaimID })
	default:
		v.List, v.Checks = "checks", r.read[core.Page[financials.CheckRow]]("list_undeposited_checks", in)
	}
	return v
}

// roughDollars is an amount short enough to stand over a column: $850, $4.2k, $36k.
func roughDollars(amount core.Money) string {
	dollars, unit := float64(amount)/float64(core.Dollar), ""
	switch {
	case amount == 0:
		return ""
	case amount < 0:
		return "-" + roughDollars(-amount)
	case dollars >= 999_500:
		dollars, unit = dollars/1e6, "M"
	case dollars >= 999.5:
		dollars, unit = dollars/1e3, "k"
	}
	if dollars >= 10 {
		return fmt.Sprintf("$%.0f%s", dollars, unit)
	}
	return "$" + strings.TrimSuffix(fmt.Sprintf("%.1f", dollars), ".0") + unit
}
