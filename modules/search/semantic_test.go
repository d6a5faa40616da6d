package search_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

// topics are the stand-in's dimensions. Words of one topic mean the same to it.
var topics = [][]string{{"leak", "seepage", "dripping"}, {"fire", "soot", "blaze"}, {"roof", "shingles"}}

// provider stands in for an embeddings API, and refuses what OpenAI's reference says that it refuses.
type provider struct {
	mu     sync.Mutex
	texts  []string
	down   bool
	during func()
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var in struct {
		Model  string   `json:"model"`
		Input  []string `json:"input"`
		Format string   `json:"encoding_format"`
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if p.down || r.Method != http.MethodPost || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer test-key" || decoder.Decode(&in) != nil ||
		in.Model == "" || in.Format != "float" || len(in.Input) == 0 || len(in.Input) > 2048 ||
		slices.ContainsFunc(in.Input, func(text string) bool { return text == "" || len(text) > 8192 || strings.Contains(text, "poison") }) {
		http.Error(w, `{"error":{"message":"Refused.","type":"invalid_request_error"}}`, http.StatusBadRequest)
		return
	}
	if p.during != nil {
		p.during()
	}
	p.texts = append(p.texts, in.Input...)
	var data []args
	for i, text := range slices.Backward(in.Input) { // only the index gives the order
		vector := make([]float64, len(topics)+len(in.Model)) // each model has a space of its own
		for topic, words := range topics {
			for _, word := range words {
				vector[topic] += 0.1 * float64(strings.Count(strings.ToLower(text), word))
			}
		}
		data = append(data, args{"object": "embedding", "index": i, "embedding": vector})
	}
	if err := json.NewEncoder(w).Encode(args{"object": "list", "data": data, "model": in.Model, "usage": args{"prompt_tokens": 1, "total_tokens": 1}}); err != nil {
		panic(err)
	}
}

func (p *provider) set(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// taken returns the texts that have arrived since it was last called.
func (p *provider) taken() (texts []string) {
	p.set(func() { texts, p.texts = p.texts, nil })
	return texts
}

func TestSearchByMeaning(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		p := &provider{}
		server := httptest.NewServer(p)
		defer server.Close()
		switchOn := func(model string) {
			f.Config.Embeddings = app.EmbeddingsConfig{URL: server.URL + "/v1/", Model: model, Key: "test-key"}
			f.Restart(t)
			f.RunChore(t, "catch_up_embeddings")
			f.Settle(t)
		}
		sent := func(want int) {
			t.Helper()
			f.Settle(t)
			if texts := p.taken(); len(texts) != want {
				t.Errorf("sent %d texts, want %d: %.60q", len(texts), want, texts)
			}
		}
		find := func(bot *apptest.Caller, in args) apptest.Reply {
			defer p.taken()
			return bot.Do("semantic_search", in)
		}
		leak, fire := args{"query": "a leak"}, args{"query": "fire"}

		gulf, keys := f.NewTeam("Gulf"), f.NewTeam("Keys")
		wet := f.NewClaim(args{"description": "Seepage behind the tub.", "assigned_to_team_id": gulf})
		burnt := f.NewClaim(args{"description": "A kitchen blaze.", "assigned_to_team_id": keys, "notes": []args{{"body": "Soot, soot and a dripping hose."}}})
		report := upload(f, wet, "report.txt", "Shingles.\f"+strings.Repeat("Nothing of note here. ", 60)+"Dripping at the roof.")
		f.Settle(t)
		off := find(f.Bot, leak).Want("embeddings_available", "false", "data", "[]")
		if !strings.Contains(off.Str("message"), "is off") {
			t.Errorf("when off: %s", off.Body)
		}

		switchOn("small")
		p.taken()
		find(f.Bot, leak).Want("embeddings_available", "true", "indexing", "<absent>", "data.#.type", `["claim","document","note"]`,
			"data.0.id", wet, "data.0.similarity", "1", "data.0.snippet", "Seepage behind the tub.", "data.1.page", "2", "data.1.similarity", "0.707")
		find(f.Bot, args{"query": "leak", "claim": burnt}).Want("data.#.type", `["note"]`)
		find(f.Bot, args{"query": "leak", "types": []string{"document", "note"}, "limit": 1}).Want("data.#.id", `["`+report+`"]`)
		inKeys := f.NewBot(args{"team_ids": []string{keys}})
		find(inKeys, leak).Want("data.#.claim_id", `["`+burnt+`"]`)
		inKeys.Refused("semantic_search", args{"query": "leak", "claim": wet}, core.NotFound)
		find(f.NewBot(args{"access": args{"documents": "read"}}), leak).Want("data.#.type", `["document"]`, "omitted_areas", `["claims","leads","notes"]`)
		find(f.NewFirm(t).Bot, leak).Want("data", "[]")

		// Only new prose is sent, and only once it is committed.
		f.Owner.Do("update_claim", args{"claim": wet, "changes": args{"policy_number": "HO-1"}})
		f.Bot.Refused("create_claim", args{"description": "Undone.", "tasks": []args{{"title": "Call", "assignee_user_id": "nobody"}}}, core.BadRequest)
		f.RunChore(t, "catch_up_embeddings")
		sent(0)
		f.Owner.Do("update_claim", args{"claim": burnt, "changes": args{"description": nil}})
		f.Owner.Do("create_lead", args{"last_name": "Ash", "damage_description": "Blaze in the garage."})
		upload(f, wet, "letter.txt", "Soot on the roof.")
		f.Owner.Do("delete_document", args{"document_id": report})
		sent(2)
		find(f.Bot, fire).Want("data.#.type", `["lead","note","document"]`)
		find(f.Bot, leak).Want("data.#.type", `["claim","note"]`)

		// A write gets through while a query is being embedded.
		p.set(func() {
			p.during = func() { f.Owner.Try("create_team", args{"name": "Meanwhile"}).Want("name", "Meanwhile") }
		})
		find(f.Bot, leak)
		p.set(func() { p.during, p.down = nil, true })
		f.Owner.Do("add_claim_note", args{"claim": wet, "body": "The leak is back."})
		sent(0)
		find(f.Bot, leak).Want("embeddings_available", "false", "data", "[]")
		p.set(func() { p.down = false })
		find(f.Bot, leak).Want("indexing", "true", "data.#", "2")
		f.Clock.Advance(time.Minute)
		sent(1)
		find(f.Bot, leak).Want("indexing", "<absent>", "data.#", "3")

		// A new model sees everything again, and a text that it refuses holds up no other.
		f.Owner.Do("add_claim_note", args{"claim": wet, "body": "poison"})
		switchOn("larger")
		f.Clock.Advance(time.Minute)
		f.Settle(t)
		find(f.Bot, leak).Want("embeddings_available", "true", "indexing", "true", "data.#.type", `["note","claim","note"]`)
	})
}

func TestASearchThatIsOffCostsNothing(t *testing.T) {
	t.Parallel()
	f := apptest.Shared(t)
	f.Owner.Do("update_bot", args{"bot_id": f.Bot.ID, "daily_quota": 3})
	off := f.Bot.MCP().Do("read_endpoint", args{"name": "semantic_search", "arguments": args{"query": "roof"}}).Want("embeddings_available", "false")
	if !strings.Contains(off.Usage, `"units_charged":0,"units_remaining":3`) {
		t.Errorf("its usage is %s", off.Usage)
	}
}
