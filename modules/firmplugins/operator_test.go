package firmplugins_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func database(t *testing.T, f *apptest.Firm) *sql.DB {
	t.Helper()
	driver, source := "sqlite", filepath.Join(f.Config.DataDir, app.DatabaseFile)+"?_pragma=busy_timeout(10000)"
	if f.Config.DatabaseURL != "" {
		driver, source = "pgx", f.Config.DatabaseURL
	}
	db, err := sql.Open(driver, source)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func storedSetup(t *testing.T, f *apptest.Firm) (row string) {
	t.Helper()
	must(t, database(t, f).QueryRowContext(t.Context(), "SELECT options || secrets || failure FROM plugin_setups WHERE firm_id = $1", f.ID).Scan(&row))
	return row
}

func TestWhatIsNotASoundPluginIsNotInstalled(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	for mode, c := range map[string]struct {
		code  core.Code
		words []string
	}{
		"bad schema": {core.PluginInvalid, []string{`the tool "bad"`, "input.anything must name its fields", "input.idempotency_key has a name"}},
		"bad type":   {core.BadRequest, []string{"the input of bad: string is not a struct"}},
		"dies":       {core.PluginCrashed, []string{"panic: no licence file"}},
		"chatty":     {core.PluginCrashed, []string{"before it prints anything"}},
		"stalls":     {core.PluginTimeout, []string{"did not start within 10s"}},
		"text":       {core.PluginCrashed, []string{"cannot be run on this machine"}},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			binary := apptest.RogueThat(t, mode)
			if mode == "text" {
				binary = []byte("package main\n")
			}
			_, err := f.Plugins.Install(t.Context(), binary)
			for _, word := range append(c.words, "Nothing was installed") {
				if !core.Is(err, c.code) || !strings.Contains(err.Error(), word) {
					t.Errorf("got %v, want %s with %q", err, c.code, word)
				}
			}
		})
	}
}

// On PostgreSQL the replica has a data folder of its own, as on another machine.
func TestTheLifeOfAPluginOnTwoServers(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		replica := apptest.NewServer(t, apptest.SQLite, func(c *app.Config) {
			own := c.DataDir
			*c = f.Config
			if c.Plugins.Idle = 50 * time.Millisecond; c.DatabaseURL != "" {
				secret, err := os.ReadFile(filepath.Join(c.DataDir, "secret.key"))
				must(t, err)
				must(t, os.WriteFile(filepath.Join(own, "secret.key"), secret, 0o600))
				c.DataDir, c.Documents.BlobURL = own, "file://"+filepath.Join(f.Config.DataDir, app.DocumentsFolder)
			}
		})
		there := f.Bot.At(replica)
		f.Enable(apptest.Rogue, args{"notes": "write"})
		f.Owner.Do("set_plugin_secret", args{"name": "rogue", "option": "token", "value": "abc"})
		apptest.WaitForExit(t, there.Do("rogue-act", nil).Want("token", "ABC").Str("pid")) // once it is idle

		copies, err := filepath.Glob(filepath.Join(replica.Config.DataDir, app.PluginCache, "rogue", "*"))
		must(t, err)
		must(t, os.WriteFile(copies[0], apptest.RogueThat(t, "upgraded"), 0o700))
		there.Refused("rogue-act", nil, core.PluginChanged, "not the one that was installed")
		shown(f, "failures_in_a_row", "1")
		apptest.WaitForExit(t, there.Do("rogue-act", nil).Str("pid"))

		old := f.Bot.Do("rogue-act", nil).Str("pid")
		must(t, os.Remove(copies[0]))
		_, err = database(t, f).ExecContext(t.Context(), "DELETE FROM plugin_chunks WHERE position = 1")
		must(t, err)
		there.Refused("rogue-act", nil, core.PluginChanged)

		upgraded, err := replica.Plugins.Install(t.Context(), apptest.RogueThat(t, "upgraded"))
		if err != nil || upgraded.Version != "2" || len(upgraded.Firms) != 1 || !upgraded.Firms[0].Enabled {
			t.Fatalf("%+v, %v", upgraded, err)
		}
		shown(f, "version", "2", "failures_in_a_row", "0", "access.notes", "write")
		wantTools(t, f.Bot, "act", "new", "read", "write")
		apptest.WaitForExit(t, old)
		running := f.Bot.Do("rogue-new", args{"act": "spawn"}).Want("token", "ABC")

		f.Restart(t)
		if _, err := os.Stat(running.Str("dir")); err == nil || apptest.Running(t, running.Str("pid")) {
			t.Error("the process, or its folder, outlived the server")
		}
		apptest.WaitForExit(t, running.Str("child"))

		_, err = f.Plugins.Remove(t.Context(), "rogue")
		must(t, err)
		wantTools(t, there)
		f.Owner.Do("list_audit_entries", nil).Want("data.0.operation", "remove_plugin", "data.0.actor.name", "Operator")
		f.Owner.Refused("enable_plugin", args{"name": "rogue"}, core.NotFound, "claimdesk plugin install")

		// Whatever takes the name next inherits nothing, and waits for what it requires.
		_, err = f.Plugins.Shelve(t.Context(), manifest(`{"type":"object"}`,
			`"options":{"type":"object","required":["token"],"properties":{"token":{"type":"string","format":"secret"}}},`), nil)
		must(t, err)
		f.Owner.Do("enable_plugin", args{"name": "rogue"}).Want("status", "needs_options", "access.notes", "off", "options.0.problem", "is required")
		there.Refused("rogue-act", nil, core.PluginNotConfigured, "token is required")
	})
}

func manifest(input, more string) []byte {
	return []byte(`{"name":"rogue","version":"1","description":"A.",` + more +
		`"tools":[{"name":"act","title":"A","description":"A.","input":` + input + `,"output":{"type":"object"}}]}`)
}

func TestBadDeclarationsAreRefusedByName(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	field := func(schema string) []byte { return manifest(`{"type":"object","properties":{"x":`+schema+`}}`, "") }
	with := func(old, replacement string) []byte {
		return []byte(strings.Replace(string(manifest(`{"type":"object"}`, "")), old, replacement, 1))
	}
	for want, declared := range map[string][]byte{
		"input must be an object":         manifest(`{"type":"array"}`, ""),
		"input requires y":                manifest(`{"type":"object","required":["y"]}`, ""),
		"input.x uses $ref":               field(`{"$ref":"#"}`),
		"output uses $ref":                with(`"output":{`, `"output":{"$ref":"#",`),
		"output.usage has a name":         with(`"output":{`, `"output":{"properties":{"usage":{"type":"string"}},`),
		"input.help has a name":           manifest(`{"type":"object","properties":{"help":{"type":"string"}}}`, ""),
		"input.x must have exactly one":   field(`{"type":["string","integer"]}`),
		"input.x[] must have exactly one": field(`{"type":"array"}`),
		`with format "uuid"`:              field(`{"type":"string","format":"uuid"}`),
		"input.x is a secret":             field(`{"type":"string","format":"secret"}`),
		"can choose only among":           field(`{"type":"string","enum":["Upper"]}`),
		"least above its most":            field(`{"type":"integer","minimum":2,"maximum":1}`),
		"does not apply to a money":       field(`{"type":"number","format":"money","maximum":5}`),
		"its default must be a whole":     field(`{"type":"integer","default":"soon"}`),
		"is not a JSON Schema":            field(`{"type":"string","maxLength":"long"}`),
		"nested over 12":                  field(strings.Repeat(`{"type":"array","items":`, 13) + "{}" + strings.Repeat("}", 13)),
		"must be a single value":          manifest(`{"type":"object"}`, `"options":{"type":"object","properties":{"x":{"type":"object"}}},`),
		`the name "../up"`:                with(`"rogue"`, `"../up"`),
		"its name must be":                with(`"act"`, `"a-b"`),
		"its title must be":               with(`"title":"A"`, `"title":" "`),
		`it needs "approvals"`:            with(`"title"`, `"needs":{"approvals":"write"},"title"`),
		"timeout can be at most":          with(`"title"`, `"timeout_ms":60001,"title"`),
		"1 to 25 tools":                   with(`"tools"`, `"other"`),
		"declared twice":                  with(`}]}`, `},{"name":"act"}]}`),
		"at most 256 KiB":                 with(`"A."`, `"`+strings.Repeat("a", 256<<10)+`"`),
	} {
		if _, err := f.Plugins.Shelve(t.Context(), declared, nil); !core.Is(err, core.PluginInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want %q", err, want)
		}
	}
}
