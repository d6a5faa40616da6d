package exports

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core/op"
)

// section is one part of an export, and the operation that gives it.
type section struct{ name, operation string }

// sections make up a claim's file. The first inSpreadsheet are those that a list of claims draws on.
var sections = []section{
	{"claim", "get_claim"}, {"financials", "get_claim_financials"}, {"parties", "list_claim_parties"},
	{"dates", "list_claim_deadlines"}, {"checklist", "get_stage_checklist"}, {"inspections", "list_claim_inspections"}, {"tasks", "list_tasks"},
	{"notes", "list_claim_notes"}, {"emails", "list_claim_emails"}, {"timeline", "list_claim_activity"},
	{"documents", "list_claim_documents"}, {"deleted_documents", "list_deleted_documents"},
}

const inSpreadsheet = 3

// firmLists name no webhook or bot: an address or a setting of those can be a secret.
var firmLists = []section{
	{"claims", "search_claims"}, {"contacts", "search_contacts"}, {"leads", "search_leads"}, {"tasks", "list_tasks"},
	{"carriers", "list_firm_carriers"}, {"members", "list_members"}, {"approvals", "list_approval_requests"},
	{"letters", "list_letter_wordings"}, {"audit trail", "list_audit_entries"},
}

// claimFile gathers the sections that are open to the member. Only the claim itself must be.
func (r reader) claimFile(ctx context.Context, claim string, wanted []section) (op.Args, error) {
	file, args := op.Args{}, op.Args{"claim": op.Quote(claim)}
	for i, s := range wanted {
		whole, err := r.whole(ctx, s.operation, args)
		if err == nil {
			file[s.name] = whole
		} else if i == 0 || !closed(err) {
			return nil, err
		}
	}
	return file, nil
}

// whole is an operation's reply, with every page of a list joined.
func (r reader) whole(ctx context.Context, name string, args op.Args) (json.RawMessage, error) {
	operation, err := r.Dispatcher().Catalogue().Find(name)
	if err != nil {
		return nil, err
	}
	if rowType(operation) == nil {
		reply, err := r.call(ctx, name, args)
		return json.RawMessage(reply.Raw), err
	}
	var rows []string
	err = r.sweep(ctx, operation, args, func(row gjson.Result) error { rows = append(rows, row.Raw); return nil })
	return json.RawMessage(`{"data":[` + strings.Join(rows, ",") + `]}`), err
}
