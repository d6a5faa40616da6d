package web

import (
	"net/http"
	"slices"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/carriers", "carriers", carrierList)
	endpoints = append(endpoints, endpoint{http.MethodGet, "/suggest/carriers", suggestCarriers})
}

type carrierRow struct {
	Name        string   `json:"name"`
	FormerNames []string `json:"former_names"`
	NAICCode    string   `json:"naic_code"`
	ports.ClaimsDesk
	Notes string           `json:"notes"`
	Saved ports.ClaimsDesk `json:"saved_by_firm"`
	// RecordID and RecordVersion are those of the firm's own record, if it has one.
	RecordID      string `json:"record_id"`
	RecordVersion int64  `json:"record_version"`
}

// Own is what an edit is held against.
func (c carrierRow) Own() core.Record { return core.Record{ID: c.RecordID, Version: c.RecordVersion} }

type carriersView struct {
	// Own are the firm's own carriers, which lead the page until a search is made.
	Own       core.Page[carrierRow]
	Directory []carrierRow
}

func carrierList(r *request) (v carriersView) {
	r.Title = "Carriers"
	if r.Query("q") == "" {
		v.Own = r.read[core.Page[carrierRow]]("list_firm_carriers", args{"cursor": r.Query("cursor")})
	}
	found := r.read[core.Page[carrierRow]]("search_carriers", args{"query": r.Query("q"), "limit": "25"}).Data
	v.Directory = slices.DeleteFunc(found, func(c carrierRow) bool {
		return slices.ContainsFunc(v.Own.Data, func(own carrierRow) bool { return own.Name == c.Name })
	})
	return v
}

func suggestCarriers(r *request) {
	var names []option
	for _, found := range r.readIf[core.Page[carrierRow]]("search_carriers", args{"query": r.Query("q")}).Data {
		names = append(names, option{Value: found.Name})
	}
	r.writeChoices(names)
}
