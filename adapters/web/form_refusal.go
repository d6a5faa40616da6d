package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

var itemIndex = strings.NewReplacer("[", ".", "]", "")

func (m *controlMaker) problemAt(field *op.Field, path, label string) string {
	for _, problem := range m.posted.problems() {
		// A handler names a field without the "changes." that the input check puts before it.
		at := strings.TrimPrefix(itemIndex.Replace(problem.Field), op.ChangesField+".")
		here := strings.TrimPrefix(path, op.ChangesField+".")
		if at == here || (field.Type == op.List && field.Item.Type != op.Object && strings.HasPrefix(at, here+".")) {
			m.placed = append(m.placed, problem.Field)
			return label + " " + plainly(problem.Message) + "."
		}
	}
	return ""
}

// refusal is what is left to say above the form, once each field has its own problem.
func (m *controlMaker) refusal() string {
	if m.posted.refusal == nil {
		return ""
	}
	if len(m.posted.problems()) == 0 {
		return plainly(m.posted.refusal.Message)
	}
	rest := slices.DeleteFunc(slices.Clone(m.posted.problems()), func(p core.Problem) bool { return slices.Contains(m.placed, p.Field) })
	if err := rest.Err(); err != nil {
		return words(plainly(err.Error()))
	}
	return "Nothing was saved. See what is marked below."
}

// fixes are where people do what the operation of a requirement does. A path with no "/" before it is a tab of the claim.
var fixes = map[string]option{
	"update_claim": {"details", "Details"}, "assign_claim": {"details", "Details"}, "update_contact": {"details", "Details"},
	"upload_document": {"documents", "Documents"}, "mark_date_done": {"inspections", "Inspections"}, "update_task_status": {"tasks", "Tasks"},
	"sign_off": {"checklist", "Checklist"}, "waive_checklist_item": {"checklist", "Checklist"},
	"update_firm_settings": {"/settings", "Settings"}, "get_email_setup": {"/settings/email", "Settings"}, "save_carrier_contact": {"/carriers", "Carriers"},
}

// FixAt is the page where something that this page's claim lacks is put right. Whatever is not listed is about money.
func (r *request) FixAt(need core.Requirement) option {
	fix := cmp.Or(fixes[need.Operation], option{"financials", "Financials"})
	if !strings.HasPrefix(fix.Value, "/") {
		fix.Value = "/claims/" + r.c.Param("claim") + "/" + fix.Value
	}
	return fix
}

// waysOut are the other pages on which the member can supply what a refusal says is missing.
func (r *request) waysOut(missing []core.Requirement) (pages []option) {
	for _, need := range missing {
		fix := r.FixAt(need)
		shut := strings.HasPrefix(fix.Value, "/settings") && !r.Can("get_firm_settings")
		if r.c.Param("claim") != "" && need.Operation != r.posted.operation && fix.Value != r.Path() && !shut && !slices.Contains(pages, fix) {
			pages = append(pages, fix)
		}
	}
	return pages
}
