package oauth_test

import (
	"path/filepath"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestAConnectionSurvivesARestore(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		c := register(t, f, nil)
		tokens, backup := c.connect(), filepath.Join(t.TempDir(), "backup.zip")
		_, err := app.Backup(t.Context(), f.Config, backup)
		must(t, err)
		restored := c.at(apptest.NewServer(t, apptest.SQLite, func(config *app.Config) {
			config.PublicURL = f.URL
			_, err := app.Restore(t.Context(), *config, backup)
			must(t, err)
		}))
		restored.calling(tokens).Do("whoami", nil).Want("bot.id", f.Bot.ID)
		restored.calling(status(t, restored.refresh(tokens), 200)).Do("whoami", nil).Want("bot.id", f.Bot.ID)
	})
}
