package web_test

import (
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/cmd/app/webtest"
	"github.com/claimdesk/claimdesk/core"
)

func TestAnOwnerEnablesAPluginAndLiftsItsQuarantine(t *testing.T) {
	t.Parallel()
	f := apptest.NewServer(t, apptest.SQLite, nil).NewFirm(t)
	b := webtest.As(t, f.Server, f.Owner)
	b.Go("/settings/plugins")
	b.Sees("No plugins are installed")
	if _, err := f.Plugins.Install(t.Context(), apptest.PluginBinary(t, apptest.Rogue)); err != nil {
		t.Fatal(err)
	}
	b.Go("/settings/plugins")
	b.Click("rogue")
	b.Click("Enable with this access")
	b.Sees("rogue is enabled")
	f.Owner.Do("list_plugins", nil).Want("data.0.access.notes", "write", "data.0.access.claims", "off")

	b.Click("Set", "The key to another service")
	b.Fill("Token", "hunter2")
	b.Click("Save")
	b.Click("Set", "Greeting")
	b.Fill("Greeting", "A greeting that is far too long")
	b.Click("Save")
	b.Sees("Greeting can be at most 20 characters")
	b.Fill("Greeting", "<b>Hi</b>")
	b.Click("Save")
	b.Click("Set", "Loud")
	b.Fill("Loud", "Yes")
	b.Click("Save")
	b.Sees("<b>Hi</b>", "Loud Yes")
	b.Lacks("hunter2")
	f.Bot.Do("rogue-act", nil).Want("token", "HUNTER2", "greeting", "<b>Hi</b>")

	claim := f.NewClaim(nil)
	f.Bot.Do("rogue-write", apptest.Args{"operation": "add_claim_note", "input": `{"claim": "` + claim + `", "body": "Called."}`})
	for _, path := range []string{"/claims/" + claim, "/settings/audit"} {
		b.Go(path)
		b.Sees("through the rogue plugin")
	}

	for range 5 {
		f.Clock.Advance(time.Minute) // past the backoff
		f.Bot.Refused("rogue-act", apptest.Args{"act": "panic"}, core.PluginCrashed)
	}
	b.Go("/settings/plugins/rogue")
	b.Sees("Quarantined", "after 5 failures in a row", "panic: boom [secret]")
	b.Inspect("settings-plugin")
	b.Click("Let it run again")
	f.Bot.Do("rogue-act", nil)
	b.Click("Disable")
	b.Click("Disable")
	b.Sees("rogue is disabled", "Enable with this access")
}
