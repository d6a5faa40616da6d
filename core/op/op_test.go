package op

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

type sampleInput struct {
	Title  string        `json:"title" is:"max=3"`
	Limit  int           `json:"limit" is:"min=1,max=9"`
	Urgent *bool         `json:"urgent"`
	Levels []core.Level  `json:"levels"`
	Amount core.Money    `json:"amount" is:"positive"`
	Due    *time.Time    `json:"due"`
	Since  *time.Time    `json:"since" is:"startofday"`
	Loss   *core.Date    `json:"loss" is:"past"`
	Email  string        `json:"email" is:"email"`
	File   []byte        `json:"file" is:"max=3"`
	Parts  []samplePart  `json:"parts"`
	Edit   *sampleChange `json:"changes"`
}

type samplePart struct {
	Name string `json:"name" is:"required"`
}

type sampleChange struct {
	Note core.Optional[string]       `json:"note"`
	Fee  core.Optional[core.Percent] `json:"fee" is:"nullable"`
}

type plainInput struct {
	Title string `json:"title"`
}

func handleSample(context.Context, plainInput) (None, error) { return None{}, nil }

func TestCheck(t *testing.T) {
	zone, err := time.LoadLocation("America/Chicago")
	if err != nil {
		t.Fatal(err)
	}
	input := New(Spec{Kind: Read}, func(context.Context, sampleInput) (None, error) { return None{}, nil }).Input
	for _, c := range []struct {
		style    Style
		in, want string
	}{
		{Exact, `{"title":" añó ","limit":5.0,"amount":"$1,250"}`, `{"amount":1250.00,"limit":5,"title":"añó"}`},
		{Exact, `{"due":"2027-03-14","since":"2027-03-14"}`, `{"due":"2027-03-15T04:59:59Z","since":"2027-03-14T06:00:00Z"}`},
		{Exact, `{"title":null,"email":"  ","levels":["READ",""]}`, `{"levels":["read"]}`},
		{Exact, `{"file":"data:text/plain;base64,_-8"}`, `{"file":"/+8="}`},
		{Exact, `{"changes":{"note":"","fee":null}}`, `{"changes":{"fee":null,"note":null}}`},
		{Loose, `{"changes":"{\"note\":null,\"fee\":null}"}`, `{"changes":{"fee":null}}`},
		{Loose, `{"changes":{"note":"","clear":["note"]}}`, `{"changes":{"note":null}}`},
		{Loose, `{"limit":"5","urgent":"true","levels":"off","title":12,"parts":"[{\"name\":\"a\"}]"}`,
			`{"levels":["off"],"limit":5,"parts":[{"name":"a"}],"title":"12","urgent":true}`},

		{Exact, `{"limit":"5","urgent":1,"levels":"off"}`, `limit must be a whole number from 1 to 9. urgent must be true or false. levels must be a list.`},
		{Exact, `{"titel":"a","note":"b"}`, `note belongs inside changes. titel is not a known field. Did you mean title?`},
		{Exact, `{"title":"abcd","amount":0,"file":"AAAAAA=="}`,
			`title can be at most 3 characters, not 4. amount must be more than zero. file holds 4 bytes, but the limit is 3 (0 MiB).`},
		{Exact, `{"title":"a\nb","loss":"2027-01-02","parts":[{"name":"a"},{}]}`,
			`title must be one line, with no control characters. loss cannot be in the future: today is 2027-01-01. parts[1].name is required.`},
		{Exact, `{"title":"\ud83d","email":"Dana <d@example.com>"}`, `title must be valid UTF-8. email must be one email address, such as dana@example.com.`},
		{Loose, `{"changes":{"note":"a","clear":"note"}}`, `changes.note cannot be both set and cleared.`},
	} {
		args, err := ParseArgs([]byte(c.in))
		if err != nil {
			t.Fatal(err)
		}
		check := checker{style: c.style, zone: zone, now: time.Date(2027, 1, 2, 3, 0, 0, 0, time.UTC)}
		got := string(check.object(input, "", args).JSON())
		if err := check.problems.Err(); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.in, got, c.want)
		}
	}
}

func TestABadDeclarationStopsStartUp(t *testing.T) {
	good := Spec{Name: "get_thing", Title: "Get", Description: "Gets.", Kind: Read, Audience: Bots, Route: Get("/things")}
	if _, err := NewCatalogue(New(good, handleSample)); err != nil {
		t.Fatal(err)
	}
	type hidden struct {
		Usage string `json:"usage"`
	}
	_, err := NewCatalogue(New(good, func(context.Context, None) (hidden, error) { return hidden{}, nil }))
	if err == nil || !strings.Contains(err.Error(), "named usage") {
		t.Errorf("a reply with its own usage got %v", err)
	}
	for want, spoil := range map[string]func(*Spec){
		"declared twice":  func(s *Spec) { s.Name = good.Name },
		"same route":      func(s *Spec) { s.Route = good.Route },
		"needs a kind":    func(s *Spec) { s.Kind = "" },
		"description":     func(s *Spec) { s.Description = "" },
		"needs a route":   func(s *Spec) { s.Route = Route{} },
		"cannot have a":   func(s *Spec) { s.Audience = People },
		"must use GET":    func(s *Spec) { s.Kind = Write },
		"no bot can hold": func(s *Spec) { s.Areas = In(core.AreaMoney) },
		"{title}":         func(s *Spec) { s.Route = Get("/things/{title}") },
	} {
		spec := good
		spec.Name, spec.Route = "get_other", Get("/others")
		spoil(&spec)
		if _, err := NewCatalogue(New(good, handleSample), New(spec, handleSample)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error about %q, got %v", want, err)
		}
	}
}

func TestATwinWaitsThreeSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var locks keyLocks
		unlock, err := locks.lock(t.Context(), "key")
		if err != nil {
			t.Fatal(err)
		}
		start := time.Now()
		if _, err := locks.lock(t.Context(), "key"); !core.Is(err, core.IdempotencyInProgress) || time.Since(start) != 3*time.Second {
			t.Errorf("after %v: %v", time.Since(start), err)
		}
		time.AfterFunc(time.Second, unlock)
		if _, err := locks.lock(t.Context(), "key"); err != nil {
			t.Errorf("a twin that is let in within the wait: %v", err)
		}
	})
}

func TestTheLimitHoldsOverAnyMinute(t *testing.T) {
	now := time.Unix(1_800_000_030, 0)
	limiter := NewLimiter(3, func() time.Time { return now })
	bot := &core.Actor{Kind: core.Bot, ID: "a"}
	for i, step := range []struct{ after, retryAfter int }{{0, 0}, {20, 0}, {20, 0}, {0, 20}, {19, 1}, {1, 0}, {0, 20}, {600, 0}} {
		now = now.Add(time.Duration(step.after) * time.Second)
		got := 0
		if err := limiter.Admit(bot); err != nil {
			got = core.AsError(err).RetryAfter
		}
		if got != step.retryAfter {
			t.Errorf("call %d: retry after %d, want %d", i, got, step.retryAfter)
		}
	}
}
