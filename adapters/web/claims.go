package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/claims", "claims", claimList)
	show("/claims/new", "claim_new", func(r *request) op.None { r.Title = "New claim"; return op.None{} })
	endpoints = append(endpoints, endpoint{http.MethodGet, "/suggest/carriers", suggestCarriers})
}

type claimRow struct {
	ID               string      `json:"id"`
	ClaimNumber      string      `json:"claim_number"`
	Status           ports.Stage `json:"status"`
	PolicyholderName string      `json:"policyholder_name"`
	Address          string      `json:"address"`
	CarrierName      string      `json:"carrier_name"`
	LossType         string      `json:"loss_type"`
	DateOfLoss       *core.Date  `json:"date_of_loss"`
	AssigneeName     string      `json:"assignee_name"`
	UpdatedAt        time.Time   `json:"updated_at"`
}

const noPolicyholder = "No policyholder yet"

// Name is what people call the claim.
func (c claimRow) Name() string { return cmp.Or(c.PolicyholderName, noPolicyholder) }

type claimsView struct {
	Statuses []option
	Claims   core.Page[claimRow]
	// Board is set in place of Claims for the board.
	Board []boardColumn
}

type boardColumn struct {
	Stage  ports.Stage
	Claims core.Page[claimRow]
}

const boardCards = "15"

func claimList(r *request) (v claimsView) {
	r.Title = "Claims"
	v.Statuses = []option{{"", "Any stage"}, {"open", "Open"}, {"stuck", "Stuck"}}
	for _, stage := range ports.Intake.Values() {
		v.Statuses = append(v.Statuses, option{stage, words(stage)})
	}
	filter := args{"query": r.Query("q"), "assigned_to_user_id": r.Query("adjuster"), "assigned_to_team_id": r.Query("team")}
	if r.Query("view") == "board" {
		for _, stage := range ports.OpenStages {
			filter["status"], filter["limit"] = list(stage), boardCards
			v.Board = append(v.Board, boardColumn{stage, read[core.Page[claimRow]](r, "search_claims", filter)})
		}
		return v
	}
	operation := "search_claims"
	filter["cursor"], filter["limit"] = r.Query("cursor"), "50"
	switch status := r.Query("status"); status {
	case "open":
		filter["status"] = list(ports.OpenStages...)
	case "stuck":
		operation = "list_stuck_claims"
	default:
		filter["status"] = status
	}
	v.Claims = read[core.Page[claimRow]](r, operation, filter)
	return v
}

// Filtered reports whether any of the address's parameters is set.
func (r *request) Filtered(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.Query(name) != "" })
}

func suggestCarriers(r *request) {
	var names []string
	type carrier struct {
		Name string `json:"name"`
	}
	for _, found := range readIf[core.Page[carrier]](r, "search_carriers", args{"query": r.Query("q")}).Data {
		names = append(names, found.Name)
	}
	options, _ := r.site.views.execute("suggestions.html", names) // a list of strings cannot fail
	r.c.Data(http.StatusOK, "text/html; charset=utf-8", []byte(options))
}
