package mcp_test

import (
	"log/slog"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/adapters/mcp"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const crash = "a private detail"

// brokenPolicy panics under tools, lists and prompts alike, since each asks what the bot may do.
type brokenPolicy struct{}

func (brokenPolicy) Authorize(*core.Actor, *op.Spec) (core.Scope, core.Rights, error) { panic(crash) }

// The SDK runs handlers on goroutines of its own, so a panic that got out would end this whole test run.
func TestAPanicFailsOnlyItsOwnRequest(t *testing.T) {
	f := apptest.Shared(t)
	var logged strings.Builder
	log := slog.New(slog.NewTextHandler(&logged, nil))
	router := gin.New()
	if err := (mcp.Endpoint{
		Dispatcher: op.NewDispatcher(f.Dispatcher.Catalogue(), op.Parts{Runner: op.NewRunner(nil, brokenPolicy{}, time.Now), Log: log}),
		Prompts:    []ports.Prompt{{Name: "review", Needs: []ports.PromptNeed{{Operations: []string{"whoami"}}}}},
		Actors:     f.Actors, Limiter: op.NewLimiter(0, time.Now), PublicURL: &url.URL{Scheme: "http", Host: "localhost"}, Log: log,
	}).Mount(router); err != nil {
		t.Fatal(err)
	}
	ask := func(message string) gjson.Result {
		r, w := httptest.NewRequestWithContext(t.Context(), "POST", "http://localhost"+mcp.Path, strings.NewReader(message)), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+f.Bot.Key)
		r.Header.Set("Content-Type", "application/json")
		router.ServeHTTP(w, r)
		return gjson.Parse(w.Body.String())
	}
	for _, c := range []struct{ message, path, want string }{
		{`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "error.code", "-32603"},
		{`{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"review"}}`, "error.code", "-32603"},
		{whoami, "result.content.0.text|@fromstr|error.code", string(core.Internal)},
	} {
		logged.Reset()
		reply := ask(c.message)
		if reply.Get(c.path).String() != c.want || strings.Contains(reply.Raw, crash) || !strings.Contains(logged.String(), crash) {
			t.Errorf("%s was answered %s and logged as %.200q", c.message, reply.Raw, logged.String())
		}
	}
	if reply := ask(`{"jsonrpc":"2.0","id":1,"method":"prompts/list"}`); reply.Get("result.prompts.0.name").Str != "review" {
		t.Errorf("afterwards the endpoint answers %s", reply.Raw)
	}
}
