package web

import "github.com/claimdesk/claimdesk/modules/backups"

func init() { show("/settings/backups", "settings_backups", backupSettings) }

func backupSettings(r *request) backups.Status {
	openSettings(r, "Backups")
	return r.read[backups.Status]("get_backup_status", nil)
}
