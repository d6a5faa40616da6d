package opstest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/configs"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/accounts"
)

func TestReplicasCountAndRevokeAsOne(t *testing.T) {
	apptest.NeedPostgres(t)
	t.Parallel()
	const limit = 30
	f := apptest.NewServer(t, apptest.Postgres, func(c *app.Config) { c.RateLimit = limit }).NewFirm(t)
	other := f.Replica(t)
	servers := []*apptest.Server{f.Server, other}

	var admitted atomic.Int32
	var calls sync.WaitGroup
	for i := range 2 * limit {
		calls.Go(func() {
			if reply := f.Bot.At(servers[i%2]).Try("whoami", nil); reply.Code() == "" {
				admitted.Add(1)
			} else if reply.Code() != core.RateLimited {
				t.Error(reply.Body)
			}
		})
	}
	if calls.Wait(); admitted.Load() != limit {
		t.Errorf("two servers admitted %d calls under a limit of %d", admitted.Load(), limit)
	}
	f.Clock.Advance(time.Minute)

	claim := f.NewClaim(args{"policyholder_last_name": "Muñoz"})
	note := args{"claim": claim, "body": "Once.", "idempotency_key": "once"}
	if first, second := f.Bot.Do("add_claim_note", note), f.Bot.At(other).Do("add_claim_note", note); !second.Replayed || first.ID() != second.ID() {
		t.Errorf("the other server wrote again: %s", second.Body)
	}
	document := f.Bot.Do("upload_document", args{"claim": claim, "file_name": "a.txt", "mime_type": "text/plain", "content_base64": "U2lnbmVkLg=="}).ID()
	link := strings.Replace(f.Bot.Do("get_document_download_url", args{"document_id": document}).Str("url"), f.URL, other.URL, 1)
	mentions(t, get(t, other, link).Body, "Signed.")
	f.Owner.Do("rotate_bot_key", args{"bot_id": f.Bot.ID})
	f.Bot.At(other).Refused("whoami", nil, core.Unauthorized)
	mentions(t, get(t, other, link).Body, "not valid")

	guesses := 0
	for ; guesses < 20; guesses++ {
		_, err := servers[guesses%2].Accounts.SignIn(t.Context(), accounts.Credentials{Email: f.Owner.Email, Password: "wrong"}, accounts.Client{Address: "192.0.2.1"})
		if !core.Is(err, core.Unauthorized) {
			mentions(t, fmt.Sprint(err), "Too many attempts")
			break
		}
	}
	if guesses != 7 {
		t.Errorf("two servers allowed %d guesses at a password, where one allows 7", guesses)
	}
}

// opening returns why a server with changed settings does not start, or "<nil>".
func opening(t *testing.T, config app.Config, change func(*app.Config)) string {
	t.Helper()
	change(&config)
	opened, err := app.Open(t.Context(), config)
	if err == nil {
		must(t, opened.Close())
	}
	return fmt.Sprint(err)
}

func TestAReplicaThatCannotBeRightIsRefusedByName(t *testing.T) {
	apptest.NeedPostgres(t)
	t.Parallel()
	first := apptest.NewServer(t, apptest.Postgres, nil)
	key, err := os.ReadFile(filepath.Join(first.Config.DataDir, "secret.key"))
	must(t, err)
	secret, elsewhere := strings.TrimSpace(string(key)), t.TempDir()

	for _, data := range []app.DataKind{app.RealData, app.AnyData} {
		mentions(t, opening(t, first.Config, func(c *app.Config) { c.Data, c.DataDir = data, elsewhere }), "already has a secret", "CLAIMDESK_SECRET")
	}
	mentions(t, opening(t, first.Config, func(c *app.Config) { c.Secret = strings.Repeat("x", 32) }), "CLAIMDESK_SECRET is not this database's")
	mentions(t, opening(t, first.Config, func(c *app.Config) { c.Secret = "short" }), "at least 32")

	// Copying the whole folder brings the secret and the store's mark, but not tomorrow's documents.
	must(t, os.CopyFS(elsewhere, os.DirFS(first.Config.DataDir)))
	mentions(t, opening(t, first.Config, func(c *app.Config) { c.DataDir = elsewhere }), elsewhere, "local files", "--blob-url")

	mentions(t, opening(t, first.Config, func(c *app.Config) {
		c.DataDir, c.Secret, c.Documents.BlobURL = t.TempDir(), secret, "file://"+filepath.Join(first.Config.DataDir, app.DocumentsFolder)
	}), "<nil>")
}

func TestReplicasMustShareTheirPolicyAndRules(t *testing.T) {
	apptest.NeedPostgres(t)
	t.Parallel()
	const deny = "p, *, *, notes, write, *, *, deny\n"
	policy := func(path, text string) string {
		must(t, os.WriteFile(filepath.Join(path, "policy.csv"), []byte(text), 0o600))
		return filepath.Join(path, "policy.csv")
	}
	first := apptest.NewServer(t, apptest.Postgres, func(c *app.Config) { c.PolicyFile = policy(t.TempDir(), deny) })

	rules := t.TempDir()
	must(t, os.CopyFS(rules, configs.Rules))
	mentions(t, opening(t, first.Config, func(c *app.Config) { c.Deadlines.RulesDir = filepath.Join(rules, "rules") }), "rule packs differ")
	mentions(t, opening(t, first.Config, func(c *app.Config) { c.PolicyFile = "" }), "policy files differ")

	config := first.Config
	config.PolicyFile = policy(t.TempDir(), deny)
	second, err := app.Open(t.Context(), config)
	must(t, err)
	defer second.Close()
	edit := func(server *app.App, path string, want app.Verdict) {
		policy(filepath.Dir(path), "# nothing is denied\n")
		must(t, server.ReloadPolicy(t.Context()))
		for tick, giveUp := time.Tick(100*time.Millisecond), time.Now().Add(time.Minute); time.Now().Before(giveUp); <-tick {
			for finding := range app.Doctor(t.Context(), config) {
				if finding.Check != "replicas" {
					continue
				}
				if finding.Verdict == want {
					return
				}
				break
			}
		}
		t.Fatalf("the doctor never said %s of the replicas", want)
	}
	edit(first.App, first.Config.PolicyFile, app.Failing)
	edit(second, config.PolicyFile, app.Healthy)
}

func TestALostSecretCanBeReplacedAndTheRecordsKept(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		claim := f.NewClaim(args{"policyholder_last_name": "Muñoz"})
		must(t, os.Remove(filepath.Join(f.Config.DataDir, "secret.key")))
		mentions(t, opening(t, f.Config, func(*app.Config) {}), "replace-secret")
		mentions(t, opening(t, f.Config, func(c *app.Config) { c.Data, c.ReplaceSecret = app.AnyData, true }), "<nil>")
		f.Restart(t)
		f.Bot.Do("get_claim", args{"claim": claim}).Want("policyholder.last_name", "Muñoz")
	})
}
