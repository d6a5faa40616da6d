package carriers_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

type args = apptest.Args

func TestMain(m *testing.M) { apptest.Main(m) }

func TestSearch(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		for query, first := range map[string]string{
			"edison ins. co.":                     "Edison Insurance Company",
			"Universal Property and Casualty":     "Universal Property & Casualty Insurance Company",
			"Citizens Property Insurance Company": "Citizens Property Insurance Corporation",
			"peoples trust":                       "People's Trust Insurance Company",
			"safe point":                          "SafePoint Insurance Company",
			"farm state":                          "State Farm Florida Insurance Company",
			"star insurance company":              "Star Insurance Company",
			"anchor":                              "Patriot Select Property and Casualty Insurance Company",
			"10064":                               "Citizens Property Insurance Corporation",
			"":                                    "Accelerant National Insurance Company",
			"%":                                   "<absent>",
			"zzz insurance company":               "<absent>",
		} {
			f.Bot.Do("search_carriers", args{"query": query}).Want("data.0.name", first)
		}
		f.Bot.Do("search_carriers", args{"query": "american"}).Want("data.#", "10")
		f.Bot.Do("search_carriers", args{"query": "slide"}).Want("data.0.claims_phone", "", "data.0.florida", "true")

		f.NewClaim(args{"carrier_name": "American Insurance Co"})
		f.Bot.Do("search_carriers", args{"query": "American Insurance Company", "limit": 3}).
			Want("data.#.florida", "[true,true,false]", "data.2.name", "American Insurance Co")
	})
}

func TestFirmsContactGoesAheadOfTheDirectory(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		const edison, listed = "Edison Insurance Company", "888-683-7971"
		claim := args{"claim": f.Bot.Do("create_claim", args{"carrier_name": "EDISON INS CO"}).
			Want("carrier.name", edison, "carrier.claims_phone", listed).ID()}
		f.Bot.Do("get_claim", claim).Want("carrier.claims_phone", listed) // which is then remembered
		f.Bot.Refused("save_carrier_contact", args{"carrier_name": edison}, core.BadRequest, "claims_phone")
		f.Bot.Do("save_carrier_contact", args{"carrier_name": "edison insurance co", "claims_phone": "555-0100", "notes": "Press 2"})
		f.Bot.Do("save_carrier_contact", args{"carrier_name": edison, "claims_fax": "555-0101"}).Want("claims_phone", "555-0100", "notes", "Press 2")
		f.Bot.Do("get_claim", claim).Want("carrier.claims_phone", "555-0100", "carrier.claims_fax", "555-0101")
		other := f.NewFirm(t).Bot
		other.Do("get_claim", args{"claim": other.Do("create_claim", args{"carrier_name": edison}).ID()}).Want("carrier.claims_phone", listed)
		other.Do("search_carriers", args{"query": "edison"}).Want("data.#.claims_phone", `["`+listed+`"]`, "data.0.notes", "")

		f.Bot.MCP().Do("save_carrier_contact", args{"carrier_name": edison, "claims_phone": nil, "claims_fax": ""}).
			Want("claims_phone", listed, "saved_by_firm.claims_phone", "", "claims_fax", "555-0101")
		f.Bot.Do("get_claim", claim).Want("carrier.claims_phone", listed)
		f.Bot.Do("list_firm_carriers", nil).Want("data.#.name", `["`+edison+`"]`)
	})
}

func TestFormerNameStaysOnTheClaimAndSharesTheDesk(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		f.Bot.Do("save_carrier_contact", args{"carrier_name": "Riverstone International Insurance", "claims_phone": "555-0100"}).
			Want("former_names", `["Electric Insurance Company"]`)
		f.Bot.Do("create_claim", args{"carrier_name": "electric insurance co"}).
			Want("carrier.name", "Electric Insurance Company", "carrier.claims_phone", "555-0100")
	})
}

func TestNewCarrierJoinsOnce(t *testing.T) {
	apptest.Each(t, func(_ *testing.T, f *apptest.Firm) {
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() {
				f.Bot.Try("create_claim", args{"carrier_name": "Lone Pine Lloyds"}).Want("carrier.name", "Lone Pine Lloyds")
			})
		}
		group.Wait()
		f.Bot.Do("create_claim", args{"carrier_name": "lone pine lloyd's"}).Want("carrier.name", "Lone Pine Lloyds")
		f.NewBot(args{"team_ids": []string{f.NewTeam("Keys")}}).Do("search_carriers", args{"query": "lone"}).
			Want("data.#.id", `["lonepinelloyds"]`, "data.0.name", "Lone Pine Lloyds", "data.0.florida", "false", "data.0.claims_phone", "")
	})
}

func TestOperatorsDirectory(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		claim := args{"claim": f.NewClaim(args{"carrier_name": "Edison Insurance Company"})}
		f.Bot.Do("save_carrier_contact", args{"carrier_name": "Edison Insurance Company", "claims_fax": "555-0101"})

		f.Config.Carriers.File = filepath.Join(t.TempDir(), "carriers.csv")
		const file = "\uFEFFName,NAIC code,Claims email,Source\r\nLONE PINE LLOYDS,1,claims@example.com\r\n,,\r\n" +
			"Tesla Coil Insurance Company,12482,,formerly EDISON INSURANCE COMPANY\r\n"
		if err := os.WriteFile(f.Config.Carriers.File, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		f.Restart(t)

		f.Bot.Do("search_carriers", args{"query": "lone pine"}).Want("data.0.name", "Lone Pine Lloyds", "data.0.claims_email", "claims@example.com")
		f.Bot.Do("search_carriers", args{"query": "slide"}).Want("data.#", "1")
		f.Bot.Do("save_carrier_contact", args{"carrier_name": "Tesla Coil Insurance Company", "notes": "Renamed"})
		f.Bot.Do("search_carriers", args{"query": "edison"}).Want("data.#.name", `["Tesla Coil Insurance Company"]`,
			"data.0.former_names", `["Edison Insurance Company"]`, "data.0.claims_fax", "555-0101", "data.0.notes", "Renamed")
		f.Bot.Do("get_claim", claim).Want("carrier.claims_phone", "888-683-7971", "carrier.claims_fax", "555-0101")
	})
}
