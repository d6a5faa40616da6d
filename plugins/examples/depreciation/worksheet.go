package main

import (
	"fmt"
	"math"

	"github.com/claimdesk/claimdesk/plugins"
)

type item struct {
	Description     string        `json:"description" is:"required,max=200"`
	ReplacementCost plugins.Money `json:"replacement_cost" is:"required" doc:"In dollars, with labor."`
	Labor           plugins.Money `json:"labor" doc:"The part of that cost which is labor."`
	AgeYears        float64       `json:"age_years" is:"required,min=0,max=200" doc:"At the date of loss."`
	UsefulLifeYears float64       `json:"useful_life_years" is:"required,min=1,max=200"`
}

type line struct {
	Description     string        `json:"description"`
	ReplacementCost plugins.Money `json:"replacement_cost"`
	Depreciation    plugins.Money `json:"depreciation"`
	ActualCashValue plugins.Money `json:"actual_cash_value"`
	Basis           string        `json:"basis"`
}

type worksheet struct {
	Lines           []line        `json:"lines"`
	ReplacementCost plugins.Money `json:"replacement_cost"`
	Depreciation    plugins.Money `json:"depreciation"`
	ActualCashValue plugins.Money `json:"actual_cash_value"`
	Deductible      plugins.Money `json:"deductible"`
	FirstPayment    plugins.Money `json:"first_payment" doc:"Actual cash value less the deductible."`
	Holdback        plugins.Money `json:"holdback" doc:"What a replacement cost policy pays once the work is done."`
}

func figure(items []item, deductible plugins.Money, firm settings) (worksheet, error) {
	w := worksheet{Deductible: deductible}
	for i, it := range items {
		if it.Labor > it.ReplacementCost {
			return w, plugins.Invalidf(fmt.Sprintf("items[%d].labor", i), "cannot be more than the replacement cost, which includes it")
		}
		l := it.depreciate(firm)
		w.Lines = append(w.Lines, l)
		w.ReplacementCost += l.ReplacementCost
		w.Depreciation += l.Depreciation
	}
	w.ActualCashValue = w.ReplacementCost - w.Depreciation
	// What is left of the deductible after the first payment comes out of the holdback.
	w.FirstPayment = max(w.ActualCashValue-deductible, 0)
	w.Holdback = max(w.ReplacementCost-deductible, 0) - w.FirstPayment
	return w, nil
}

func (it item) depreciate(firm settings) line {
	thousandths := func(years float64) int64 { return int64(math.Round(years * 1000)) }
	base := it.ReplacementCost
	if !firm.DepreciateLabor {
		base -= it.Labor
	}
	lost := base.Share(thousandths(it.AgeYears), thousandths(it.UsefulLifeYears))
	basis := fmt.Sprintf("%g of %g years, on %s", it.AgeYears, it.UsefulLifeYears, base)
	if most := firm.MostDepreciation.Of(base); lost > most {
		lost, basis = most, basis+", held to "+firm.MostDepreciation.String()
	}
	return line{it.Description, it.ReplacementCost, lost, it.ReplacementCost - lost, basis}
}
