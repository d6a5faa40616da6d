package main

import (
	"testing"

	"github.com/claimdesk/claimdesk/plugins"
	"github.com/claimdesk/claimdesk/plugins/plugintest"
)

func TestCalculate(t *testing.T) {
	const dollar = plugins.Dollar
	roof := item{Description: "Roof", ReplacementCost: 20_000 * dollar, Labor: 8_000 * dollar, AgeYears: 10, UsefulLifeYears: 25}
	carpet := item{Description: "Carpet", ReplacementCost: 1_000 * dollar, AgeYears: 15, UsefulLifeYears: 10}
	for name, c := range map[string]struct {
		firm            settings
		item            item
		deductible      plugins.Money
		first, holdback plugins.Money
	}{
		"labor keeps its value":      {item: roof, deductible: 1_000 * dollar, first: 14_200 * dollar, holdback: 4_800 * dollar},
		"unless the firm says not":   {firm: settings{DepreciateLabor: true}, item: roof, first: 12_000 * dollar, holdback: 8_000 * dollar},
		"past its life":              {item: carpet, first: 200 * dollar, holdback: 800 * dollar},
		"the firm's own limit":       {firm: settings{MostDepreciation: 50 * plugins.OnePercent}, item: carpet, first: 500 * dollar, holdback: 500 * dollar},
		"a deductible over the ACV":  {item: carpet, deductible: 500 * dollar, holdback: 500 * dollar},
		"a deductible over the loss": {item: carpet, deductible: 2_500 * dollar},
		"new":                        {item: item{Description: "Sink", ReplacementCost: 300 * dollar, UsefulLifeYears: 20}, first: 300 * dollar},
		"to the nearest cent":        {item: item{Description: "Fan", ReplacementCost: 100 * dollar, AgeYears: 1.5, UsefulLifeYears: 9}, first: 8333, holdback: 1667},
	} {
		host := plugintest.New(t, plugin)
		host.Options = c.firm
		got, err := plugintest.Call[worksheet](host, "calculate", calculateInput{Items: []item{c.item}, Deductible: c.deductible})
		if err != nil || got.FirstPayment != c.first || got.Holdback != c.holdback {
			t.Errorf("%s: got %s and %s (%v), want %s and %s", name, got.FirstPayment, got.Holdback, err, c.first, c.holdback)
		}
	}
}

func TestBadItemsAreRefused(t *testing.T) {
	for name, bad := range map[string]item{
		"no useful life":    {Description: "Roof", ReplacementCost: 100, AgeYears: 1},
		"nothing but labor": {Description: "Roof", ReplacementCost: 100, Labor: 101, UsefulLifeYears: 20},
	} {
		_, err := plugintest.Call[worksheet](plugintest.New(t, plugin), "calculate", calculateInput{Items: []item{bad}})
		if !plugins.Is(err, "bad_request") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
