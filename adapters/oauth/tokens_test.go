package oauth_test

import (
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/adapters/store"
	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/connections"
)

const day = 24 * time.Hour

func TestAnAppHasItsBotsAccessAsItStands(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		c := register(t, f, nil)
		page := status(t, c.open(), 200)
		shows(t, page, "Notetaker", "app.example", "chose this name itself", "Paperwork bot")
		if back := refusalOn(t, page).Query(); back.Get("error") != "access_denied" || back.Get("state") != "the state" || back.Get("iss") != f.URL {
			t.Errorf("declining sends %v", back)
		}
		c.bot = "new-writer"
		c.calling(c.connect()).Do("create_claim", nil)
		c.bot = "new-reader"
		tokens := c.connect()
		reader := c.calling(tokens)
		bot := reader.Do("whoami", nil).Want("bot.name", "Newcomer").Str("bot.id")
		reader.Refused("create_claim", nil, core.ForbiddenArea)
		f.Owner.Do("update_bot", args{"bot_id": bot, "preset": "full_access"})
		f.Owner.Do("rotate_bot_key", args{"bot_id": bot})
		reader.Do("create_claim", nil)
		f.Owner.Do("list_audit_entries", nil).Want("data.0.actor.id", bot, "data.0.via", "mcp")
		reader.Try("approve_request", args{"request_id": bot}).Want("error.code", "-32602")

		for range 2 { // a double click
			status(t, send(t, f.Server, "POST", c.consentPath(), "bot=new-reader&bot_name=Twice&_key=k", "Cookie", c.cookie), 303)
		}
		f.Owner.Do("list_bots", nil).Want("data.#.name", `["Twice","Newcomer","Newcomer","Paperwork bot"]`)

		c.bot = f.NewFirm(t).Bot.ID
		status(t, c.submit(), 404)
		c.bot = bot
		shows(t, status(t, c.as(f.NewMember(args{"role": "admin"})).submit(), 403), "owner")
		f.Owner.Do("update_firm_settings", args{"mcp_enabled": false})
		shows(t, status(t, c.submit(), 403), "switched MCP off")
		reader.Refused("whoami", nil, core.NotFound)
	})
}

func TestAMemberConnectsOnlyTheirOwnBots(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		member := f.NewMember(args{"role": "accounting"})
		f.Owner.Do("set_mcp_access", args{"user_id": member.ID})
		owners := register(t, f, nil)
		owners.connect()
		c := owners.as(member)
		if page := status(t, c.open(), 200); strings.Contains(page.Body, "Paperwork bot") {
			t.Error("a member is offered the firm's bot")
		}
		status(t, c.submit(), 404)
		member.Refused("list_connected_apps", args{"bot_id": f.Bot.ID}, core.NotFound)
		member.Refused("disconnect_app", args{"connection_id": f.Owner.Do("list_connected_apps", args{"bot_id": f.Bot.ID}).Str("data.0.id")}, core.NotFound)

		c.bot = "new-writer"
		tokens := c.connect()
		c.bot = c.calling(tokens).Do("whoami", nil).Want("acts_for.id", member.ID, "access.claims", "read", "access.notes", "write").Str("bot.id")
		status(t, c.as(f.Owner).submit(), 404)
		second := c.connect()
		member.Do("disconnect_app", args{"connection_id": member.Do("list_connected_apps", args{"bot_id": c.bot}).Want("data.#", "2").Str("data.0.id")})
		c.ended(second)

		f.Owner.Do("update_member", args{"user_id": member.ID, "role": "office"})
		c.calling(tokens).Do("create_claim", nil)
		f.Owner.Do("set_mcp_access", args{"user_id": member.ID, "mcp_access": false})
		c.ended(tokens)
		shows(t, status(t, c.submit(), 403), "no MCP access")
	})
}

func TestWhatEndsAConnection(t *testing.T) {
	apptest.Each(t, func(t *testing.T, f *apptest.Firm) {
		first := register(t, f, nil)
		bystander := first.connect()
		type scene struct {
			*client
			tokens apptest.Reply
			owner  string
		}
		flip := func(operation, field, id, setting string, values ...any) {
			for _, value := range values {
				f.Owner.Do(operation, args{field: id, setting: value})
			}
		}
		for name, end := range map[string]func(scene){
			"revoking the access token": func(s scene) {
				status(s.t, s.revoke(s.tokens.Str("access_token"), "token_type_hint", "refresh_token"), 200)
			},
			"revoking the refresh token": func(s scene) { status(s.t, s.revoke(s.tokens.Str("refresh_token")), 200) },
			"disconnecting in Settings": func(s scene) {
				listed := f.Owner.Do("list_connected_apps", args{"bot_id": s.bot}).Want("data.#.app_name", `["Notetaker"]`, "data.0.approved_by_id", s.owner)
				f.Owner.Do("disconnect_app", args{"connection_id": listed.Str("data.0.id")})
			},
			"disabling the bot for a while":   func(s scene) { flip("update_bot", "bot_id", s.bot, "disabled", true, false) },
			"disabling the owner for a while": func(s scene) { flip("update_member", "user_id", s.owner, "disabled", true, false) },
			"demoting the owner for a while":  func(s scene) { flip("update_member", "user_id", s.owner, "role", "admin", "owner") },
		} {
			t.Run(name, func(t *testing.T) {
				owner := f.NewMember(args{"role": "owner"})
				c := first.in(t).as(owner)
				c.bot = f.NewBot(nil).ID
				tokens := c.connect()
				c.calling(tokens).Do("whoami", nil)
				end(scene{c, tokens, owner.ID})
				c.ended(tokens)
				status(t, c.revoke(tokens.Str("refresh_token")), 200)
				f.Owner.In(t).Do("list_connected_apps", args{"bot_id": c.bot}).Want("data", "[]")
			})
		}
		first.calling(bystander).Do("whoami", nil)
	})
}

func atOnce(clients []*client, do func(*client) apptest.Reply) []apptest.Reply {
	replies := make([]apptest.Reply, len(clients))
	var group sync.WaitGroup
	for i, c := range clients {
		group.Go(func() { replies[i] = do(c) })
	}
	group.Wait()
	return replies
}

func TestTokensOverTimeOnTwoReplicas(t *testing.T) {
	apptest.EachAlone(t, func(c *app.Config) { c.Log = slog.New(slog.DiscardHandler) }, func(t *testing.T, f *apptest.Firm) {
		here := register(t, f, nil)
		there := here.at(f.Replica(t))
		crowd, db := []*client{here, there, here, there, here, there}, database(t, f.Config)
		f.Settle(t)

		code := there.code()
		var redeemed int
		for _, reply := range atOnce(crowd, func(c *client) apptest.Reply { return c.redeem(code) }) {
			if reply.Status == 200 {
				redeemed++
			} else {
				reply.Want("error", "invalid_grant")
			}
		}
		if redeemed != 1 {
			t.Errorf("one code was redeemed %d times", redeemed)
		}

		first := here.connect()
		siblings := atOnce(crowd, func(c *client) apptest.Reply { return c.refresh(first) })
		f.Clock.Advance(connections.Grace - 20*time.Second)
		siblings = append(siblings, there.refresh(first), first)
		for _, tokens := range siblings {
			there.calling(status(t, tokens, 200)).Do("whoami", nil)
		}
		f.Clock.Advance(21 * time.Second)
		next := status(t, here.refresh(siblings[0]), 200)
		status(t, there.refresh(siblings[1]), 200)
		there.refresh(first).Want("error", "invalid_grant")
		here.ended(next)
		f.Owner.Do("list_audit_entries", nil).Want("data.0.operation", connections.Replayed)

		tokens, late := here.connect(), here.code()
		reads := func(bot *apptest.Caller) int64 {
			before := f.Reads()
			bot.Do("whoami", nil)
			return f.Reads() - before
		}
		fewest := func(bot *apptest.Caller) int64 { return min(reads(bot), reads(bot), reads(bot)) } // chores read too
		if byToken, byKey := fewest(here.calling(tokens)), fewest(f.Bot.MCP()); byToken != byKey {
			t.Errorf("a call makes %d queries with a token and %d with a key", byToken, byKey)
		}
		var stored int
		must(t, db.QueryRowContext(t.Context(), "SELECT count(*) FROM oauth_tokens WHERE hash = $1", connections.Hash(tokens.Str("access_token"))).Scan(&stored))
		if stored != 1 {
			t.Error("the token is not stored as its hash")
		}

		for _, table := range []string{"oauth_tokens", "oauth_clients"} { // an outage must not look like a dead token, or a revoked one
			_, err := db.ExecContext(t.Context(), "ALTER TABLE "+table+" RENAME TO away")
			must(t, err)
			status(t, here.refresh(tokens), 503)
			status(t, here.revoke(tokens.Str("refresh_token")), 503)
			_, err = db.ExecContext(t.Context(), "ALTER TABLE away RENAME TO "+table)
			must(t, err)
		}

		f.Clock.Advance(59 * time.Minute)
		here.redeem(late).Want("error", "invalid_grant")
		here.calling(tokens).Do("whoami", nil)
		f.Clock.Advance(time.Minute)
		here.calling(tokens).Refused("whoami", nil, core.Unauthorized, "expired")
		unapproved := register(t, f, nil)
		for range 2 { // each refresh starts the 60 days again
			f.Clock.Advance(59 * day)
			f.RunChore(t, "purge_connections")
			tokens = status(t, there.refresh(tokens), 200)
		}
		unapproved.refresh(tokens).Want("error", "invalid_client")
		f.Clock.Advance(60 * day)
		here.ended(tokens)
		f.Clock.Advance(306 * day)
		f.RunChore(t, "purge_connections")
		must(t, db.QueryRowContext(t.Context(),
			"SELECT (SELECT count(*) FROM oauth_tokens) + (SELECT count(*) FROM connections) + (SELECT count(*) FROM oauth_clients)").Scan(&stored))
		if stored != 0 {
			t.Errorf("%d expired rows are left", stored)
		}

		// Past the bound, the oldest that nobody has approved go.
		kept, oldest, newest := register(t, f, nil), register(t, f, nil), register(t, f, nil)
		kept.connect()
		must(t, directory(t, f.Config).PruneClients(t.Context(), f.Clock.Now(), 1))
		for c, want := range map[*client]int{kept: 200, oldest: 400, newest: 200} {
			status(t, c.open(), want)
		}
	})
}

func directory(t *testing.T, config app.Config) *store.System {
	t.Helper()
	open := func() (*store.DB, error) { return store.OpenPostgres(t.Context(), config.DatabaseURL) }
	if config.DatabaseURL == "" {
		open = func() (*store.DB, error) { return store.OpenSQLite(config.DataDir + "/" + app.DatabaseFile) }
	}
	db, err := open()
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return store.NewSystem(db)
}

func TestRegistrationIsLimitedByTheRealAddress(t *testing.T) {
	t.Parallel()
	server := apptest.NewServer(t, apptest.SQLite, nil)
	from := func(forwarded string) apptest.Reply {
		return send(t, server, "POST", "/oauth/register", `{"redirect_uris":["`+callback+`"]}`, "X-Forwarded-For", forwarded)
	}
	for range 60 {
		status(t, from("203.0.113.1"), 201)
	}
	if refused := status(t, from("203.0.113.2"), 429); refused.Header.Get("Retry-After") == "" || !strings.Contains(refused.Str("error_description"), "minutes") {
		t.Errorf("the refusal does not say how long to wait: %s", refused.Body)
	}

	server.Config.PublicURL = "https://claims.example.com" // which implies a proxy on this machine
	server.Restart(t)
	status(t, from("203.0.113.2"), 201)
	status(t, from("127.0.0.1, 203.0.113.2"), 201)
	status(t, from("<b>"), 429)

	server.Config.TrustedProxies = []string{"192.0.2.0/24"}
	server.Restart(t)
	status(t, from("203.0.113.2"), 429)
	server.Clock.Advance(10 * time.Minute)
	status(t, from("203.0.113.2"), 201)
}

func TestTokenRequestsAreLimitedWithoutLockingAppsOut(t *testing.T) {
	t.Parallel()
	server := apptest.NewServer(t, apptest.SQLite, nil)
	f := server.NewFirm(t)
	c := register(t, f, nil)
	for range 299 {
		must(t, server.Accounts.AdmitUnknownToken(t.Context(), "127.0.0.1"))
	}
	limited := func(reply apptest.Reply) {
		t.Helper()
		if status(t, reply, 429).Want("error", "temporarily_unavailable").Header.Get("Retry-After") == "" {
			t.Error("the refusal does not say how long to wait")
		}
	}
	const guess = "grant_type=refresh_token&refresh_token=x&client_id=x"
	status(t, send(t, server, "POST", "/oauth/token", guess), 401)
	limited(send(t, server, "POST", "/oauth/token", guess))
	limited(c.revoke("x"))

	// Apps at that address still connect, refresh and sign out, each within a limit of its own.
	busy := status(t, c.refresh(c.connect()), 200)
	connection := f.Owner.Do("list_connected_apps", args{"bot_id": c.bot}).Str("data.0.id")
	for range 58 {
		must(t, server.Accounts.AdmitTokenRequest(t.Context(), connection))
	}
	limited(c.refresh(busy))
	status(t, c.revoke(status(t, c.refresh(c.connect()), 200).Str("refresh_token")), 200)

	server.Clock.Advance(2 * time.Minute)
	status(t, c.refresh(busy), 200)
	status(t, send(t, server, "POST", "/oauth/token", guess), 401)
}
