package rest_test

import (
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/rest"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

func TestRequestsAsPeopleWriteThem(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		f.NewClaim(apptest.Args{"loss_city": "Naples"})
		const claim = "/claims/CC-202701-0001"
		for _, c := range []struct {
			method, path, body string
			status             int
			want               string
		}{
			{"GET", "/claims?q=naples&status=closed,intake&status=estimate&limit=1&cursor=", "", 200, "CC-202701-0001"},
			{"GET", "/claims?updated_since=2027-01-01T00:00:00+00:00", "", 200, "CC-202701-0001"},
			{"GET", "/claims?status=closed", "", 200, `{"data":[],"next_cursor":null}`},
			{"PATCH", claim, "\uFEFF" + `{"loss_type":"Hail"}`, 200, `"type":"Hail"`},
			{"POST", "/claims", "", 201, "CC-202701-0002"},

			{"GET", "/claims?stauts=closed&limit=0", "", 400, "stauts is not a known field. Did you mean status? limit must be"},
			{"GET", "/claims?q=%ff", "", 400, "q must be valid UTF-8"},
			{"GET", "/claims?q=a&q=b", "", 400, "q can be given only once"},
			{"GET", "/claims?q=100%", "", 400, "not properly encoded"},
			{"PATCH", claim, `{}`, 400, "body must hold at least one field"},
			{"PATCH", claim, `{"loss_city":7,"status":"closed"}`, 400, `"field":"loss_city"`},
			{"POST", claim + "/notes", `{"body":"a","claim":"CC-202701-0002"}`, 400, "claim is in the path"},
			{"POST", claim + "/status?dry_run=true", `{"status":"documents"}`, 400, "JSON body"},
			{"POST", "/claims", `{"loss_type":`, 400, "not valid JSON"},
			{"POST", "/claims", `[]`, 400, "JSON object"},
			{"POST", "/claims", `{"idempotency_key":"k"}`, 400, "Idempotency-Key header"},
			{"POST", "/claims", `{"description":"` + strings.Repeat("a", 6<<20) + `"}`, 413, "too_large"},
			{"GET", "/claims/7", "", 404, "No such claim"},
			{"POST", "/bots", "", 404, "No such route"},
			{"DELETE", claim, "", 405, "GET, PATCH"},
		} {
			reply := f.Bot.HTTP(c.method, rest.BasePath+c.path, c.body)
			if reply.Status != c.status || !strings.Contains(reply.Body, c.want) {
				t.Errorf("%s %s: want %d with %q, got %d: %.300s", c.method, c.path, c.status, c.want, reply.Status, reply.Body)
			}
		}
		for _, header := range []string{"", "Bearer ", "Bearer ccb_wrong", "Basic " + f.Bot.Key} {
			if reply := f.Bot.HTTP("GET", "/api/v1/me", "", "Authorization", header); reply.Status != 401 || reply.Header.Get("WWW-Authenticate") == "" {
				t.Errorf("Authorization %q: %d %s", header, reply.Status, reply.Body)
			}
		}
	})
}

func TestAPanicIsA500ThatTellsNothing(t *testing.T) {
	var log strings.Builder
	engine := rest.NewEngine(slog.New(slog.NewTextHandler(&log, nil)))
	engine.GET("/", func(*gin.Context) { panic("the cause") })
	response := httptest.NewRecorder()
	engine.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), "GET", "/", nil))
	body := response.Body.String()
	if response.Code != 500 || !strings.Contains(body, "internal_error") || strings.Contains(body, "the cause") || !strings.Contains(log.String(), "the cause") {
		t.Errorf("%d %s\nlog: %s", response.Code, body, &log)
	}
}
