package firmplugins_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

func TestAFailureCostsOnlyItsOwnCall(t *testing.T) {
	t.Parallel()
	bystander := apptest.Shared(t)
	bystander.Enable(apptest.Rogue, nil)
	theirs := bystander.Bot.Do("rogue-act", nil).Str("pid")
	f := apptest.Shared(t)
	f.Enable(apptest.Rogue, nil)
	running := f.Bot.Do("rogue-act", args{"act": "spawn"})

	for _, c := range []struct {
		tool, act string
		code      core.Code
		status    int
		reason    string
	}{
		{"act", "panic", core.PluginCrashed, 502, "panic: boom"},
		{"act", "die", core.PluginCrashed, 502, "panic: boom in the background"},
		{"act", "exit", core.PluginCrashed, 502, "exit status 3"},
		{"act_quickly", "hang", core.PluginTimeout, 504, "did not answer within 200ms"},
		{"act_quickly", "freeze", core.PluginTimeout, 504, "did not answer within 200ms"},
		{"act", "big", core.PluginFlooded, 502, "a result can be 1 MiB"},
		{"act", "huge", core.PluginFlooded, 502, "a result can be 1 MiB"},
		{"act", "print", core.PluginFlooded, 502, "printed over 8 MiB"},
		{"act", "pester", core.PluginFlooded, 502, "over 1000 callbacks"},
	} {
		if reply := f.Bot.Refused("rogue-"+c.tool, args{"act": c.act}, c.code, "rogue plugin", c.reason); reply.Status != c.status {
			t.Errorf("%s: the status is %d, want %d", c.act, reply.Status, c.status)
		}
		if reason := shown(f, "status", "on", "failures_in_a_row", "1").Str("last_failure"); !strings.Contains(reason, c.reason) {
			t.Errorf("%s: the owner is told %q", c.act, reason)
		}
		apptest.WaitForExit(t, running.Str("pid"))
		apptest.WaitForExit(t, running.Str("child"))
		running = f.Bot.Do("rogue-act", args{"act": "spawn"})
	}
	f.Bot.Refused("rogue-act", args{"act": "misfit"}, core.PluginInvalid, "does not fit its own schema", "count")
	f.Bot.Refused("rogue-act", args{"act": "forge"}, core.PluginFailed)
	f.Bot.Refused("rogue-act", args{"act": "repeat"}, core.PluginFailed, "step name of its own")
	shown(f, "failures_in_a_row", "0")
	bystander.Bot.Do("rogue-act", nil).Want("pid", theirs)
}

// held starts calls that wait inside the plugin, and returns what lets them go on and collects their replies.
func held(t *testing.T, bot *apptest.Caller, acts ...string) (release func() []apptest.Reply) {
	t.Helper()
	arrived, open := make(chan struct{}), make(chan struct{})
	gate := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrived <- struct{}{}; <-open }))
	t.Cleanup(gate.Close)
	replies := make([]apptest.Reply, len(acts))
	var calls sync.WaitGroup
	for i, act := range acts {
		calls.Go(func() { replies[i] = bot.Try("rogue-act", args{"gate": gate.URL, "act": act}) })
		<-arrived
	}
	release = sync.OnceValue(func() []apptest.Reply {
		close(open)
		calls.Wait()
		return replies
	})
	t.Cleanup(func() { release() })
	return release
}

func TestCallsBesideAFailure(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Enable(apptest.Rogue, nil)
	pid := f.Bot.Do("rogue-act", nil).Str("pid")

	release := held(t, f.Bot, "")
	f.Bot.Refused("rogue-act_quickly", args{"act": "hang"}, core.PluginTimeout)
	release()[0].Want("pid", pid)
	apptest.WaitForExit(t, pid)

	for _, reply := range held(t, f.Bot, "exit", "hang", "hang", "hang", "hang", "hang")() {
		reply.Want("error.code", "plugin_crashed")
	}
	shown(f, "status", "on", "failures_in_a_row", "2") // the timeout, and these as one
}

func TestBackoffAndQuarantine(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		f.Enable(apptest.Rogue, nil)
		began := time.Now()
		for range 5 {
			f.Bot.Refused("rogue-act", args{"act": "exit"}, core.PluginCrashed)
		}
		if took := time.Since(began); took < 4400*time.Millisecond {
			t.Errorf("four restarts took only %v", took)
		}
		f.Bot.MCP().Refused("rogue-act", nil, core.PluginQuarantined, "Settings")
		shown(f, "status", "quarantined", "last_failure", "Asked for act, it crashed (exit status 3).")
		f.Owner.Do("list_audit_entries", nil).Want("data.0.operation", "quarantine_plugin", "data.1.operation", "enable_plugin")
		f.Bot.Do("whoami", nil)

		f.Owner.Do("enable_plugin", args{"name": "rogue"}).Want("status", "on")
		f.Bot.Do("rogue-act", nil)
	})
}

func TestAPluginSeesNothingOfTheServersEnvironment(t *testing.T) {
	t.Setenv("CLAIMDESK_SMTP_PASSWORD", "hunter2")
	f := apptest.Shared(t)
	f.Enable(apptest.Rogue, nil)
	reply := f.Bot.Do("rogue-act", nil)
	for _, variable := range reply.Get("env").Array() {
		if name, _, _ := strings.Cut(variable.Str, "="); name != "TMPDIR" && name != "CLAIMDESK_PLUGIN" && !strings.HasPrefix(name, "PLUGIN_") {
			t.Errorf("it was given %s", name)
		}
	}
	if here, _ := os.Getwd(); reply.Get("env.#").Int() == 0 || reply.Str("dir") == here || strings.HasPrefix(reply.Str("dir"), f.Config.DataDir) {
		t.Errorf("it runs in %s, with %s", reply.Str("dir"), reply.Str("env"))
	}
}
