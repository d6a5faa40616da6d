package web

import (
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// settingsTab is a part of Settings, open to those who may call its operation.
type settingsTab struct {
	Group, Label, Path string
	Here               bool
	operation          string
	ownersOnly         bool
}

var settingsTabs = []settingsTab{
	{Group: "Office", Label: "Firm", Path: "/settings", operation: "get_firm_settings"},
	{Group: "Office", Label: "Members", Path: "/settings/members", operation: "list_accounts"},
	{Group: "Office", Label: "Teams", Path: "/settings/teams", operation: "create_team"},
	{Group: "Office", Label: "Letters", Path: "/settings/letters", operation: "update_letter_wording"},
	{Group: "Office", Label: "Email", Path: "/settings/email", operation: "list_blocked_addresses"},
	{Group: "Automation", Label: "Bots", Path: "/settings/bots", operation: "list_bots"},
	{Group: "Automation", Label: "Budgets", Path: "/settings/budgets", operation: "list_price_weights"},
	{Group: "Automation", Label: "Plugins", Path: "/settings/plugins", operation: "list_plugins"},
	{Group: "Automation", Label: "Webhooks", Path: "/settings/webhooks", operation: "list_webhooks"},
	{Group: "Records", Label: "Import and export", Path: importsPath, operation: "list_imports"},
	{Group: "Records", Label: "Backups", Path: "/settings/backups", operation: "get_backup_status"},
	{Group: "Records", Label: "Deleted documents", Path: "/settings/documents", operation: "list_deleted_documents", ownersOnly: true},
	{Group: "Records", Label: "Audit trail", Path: "/settings/audit", operation: "list_audit_entries"},
}

// SettingsTabs are the parts of Settings that the member may use. Outside Settings there are none.
func (r *request) SettingsTabs() (tabs []settingsTab) {
	if !strings.HasPrefix(r.Path(), "/settings") {
		return nil
	}
	for i, tab := range settingsTabs {
		if r.Can(tab.operation) && (!tab.ownersOnly || r.Actor.Role == core.Owner) {
			tab.Here = r.Path() == tab.Path || (i > 0 && strings.HasPrefix(r.Path(), tab.Path+"/"))
			tabs = append(tabs, tab)
		}
	}
	return tabs
}

// openSettings titles the page, and refuses a member who has no tab for it.
func openSettings(r *request, title string) {
	r.Title = title + " · Settings"
	if !slices.ContainsFunc(r.SettingsTabs(), func(tab settingsTab) bool { return tab.Here }) && r.err == nil {
		r.err = core.Errorf(core.Forbidden, "Your role does not include this part of Settings. Ask an owner of the firm.")
	}
}

// settingsRow picks the page's own record from a list that has no read for one.
func (r *request) settingsRow[Row any](noun string, rows []Row, id func(Row) string) (row Row) {
	if i := slices.IndexFunc(rows, func(row Row) bool { return id(row) == r.c.Param(noun) }); i >= 0 {
		return rows[i]
	}
	if r.err == nil {
		r.err = core.NoSuch(noun)
	}
	return row
}
