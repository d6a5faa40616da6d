package web

import (
	"strings"

	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/search"
	"github.com/claimdesk/claimdesk/ports"
)

func init() { show("/search", "search", searchAll) }

type searchView struct {
	Types []option
	Found searchResults
}

type searchResults struct {
	Data []search.Hit `json:"data"`
	op.Gaps
	Notice string `json:"notice"`
}

func searchAll(r *request) (v searchView) {
	r.Title = "Search"
	v.Types = []option{{"", "Everything"}}
	for _, kind := range ports.ClaimRecord.Values() {
		v.Types = append(v.Types, option{kind, words(kind) + "s"})
	}
	if query := strings.TrimSpace(r.Query("q")); query != "" {
		v.Found = r.read[searchResults]("search", args{"query": query, "types": r.Query("type"), "limit": "30"})
	}
	r.nameClaims(v.Found.Data, func(hit search.Hit) string { return hit.ClaimID })
	for i := range v.Found.Data { // the reader may have come by another name than the public one
		v.Found.Data[i].URL = strings.TrimPrefix(v.Found.Data[i].URL, r.site.PublicURL.String())
	}
	return v
}
