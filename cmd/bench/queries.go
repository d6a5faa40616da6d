package main

import (
	"github.com/claimdesk/claimdesk/cmd/app/samples"
)

// Some of these cost by the size of the firm, unlike a list in its own order.
func init() {
	for _, v := range []struct {
		operation, name string
		sent            args
	}{
		{"search_claims", "filtered", args{"filters": args{"carrier_name_cont": "citi", "loss_state_eq": "FL"}}},
		{"search_claims", "sorted by name", args{"sort": "policyholder_name"}},
		{"search_claims", "latest losses", args{"sort": "-date_of_loss"}},
		{"search_claims", "sorted with no index", args{"sort": "carrier_name"}},
		{"search_claims", "page 2 with total", args{"page": 2}},
		{"aggregate", "claims by month", args{"model": "claims", "group_by": "created_at", "bucket": "month"}},
	} {
		variants = append(variants, variant{v.operation, v.name, func(*world, samples.Scene, int) args { return v.sent }})
	}
}
