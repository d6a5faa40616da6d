package web

import (
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

func init() {
	show("/claims", "claims", claimList)
	show("/claims/new", "claim_new", func(r *request) op.None { r.Title = "New claim"; return op.None{} })
}

type claimRow struct {
	claimName
	Status       ports.Stage `json:"status"`
	Address      string      `json:"address"`
	CarrierName  string      `json:"carrier_name"`
	LossType     string      `json:"loss_type"`
	DateOfLoss   *core.Date  `json:"date_of_loss"`
	AssigneeName string      `json:"assignee_name"`
}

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
	v.Statuses = append([]option{{"", "Any stage"}, {"open", "Open"}, {"stuck", "Stuck"}}, inWords(ports.Intake.Values())...)
	filter := args{"query": r.Query("q"), "assigned_to_user_id": r.Query("adjuster"), "assigned_to_team_id": r.Query("team")}
	if r.Query("view") == "board" {
		for _, stage := range ports.OpenStages {
			filter["status"], filter["limit"] = list(stage), boardCards
			v.Board = append(v.Board, boardColumn{stage, r.read[core.Page[claimRow]]("search_claims", filter)})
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
	v.Claims = r.read[core.Page[claimRow]](operation, filter)
	return v
}
