package apptest

import (
	"maps"
	"testing"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firms"
)

// Firm is a firm in New York's time zone, with an owner and a bot that has full access.
type Firm struct {
	*Server
	ID    string
	Owner *Caller
	Bot   *Caller
	t     testing.TB
}

// NewFirm adds a firm to the server.
func (s *Server) NewFirm(t testing.TB) *Firm {
	t.Helper()
	email := core.NewID() + "@example.com"
	founded, err := s.Firms.Found(t.Context(), firms.NewFirm{Name: "Harborlight Public Adjusters", OwnerName: "Olive Owner", OwnerEmail: email})
	if err != nil {
		t.Fatal(err)
	}
	f := &Firm{Server: s, ID: founded.ID, t: t}
	f.Owner = &Caller{ID: founded.Owner.ID, Email: email, server: s, t: t}
	f.Bot = f.NewBot(Args{"preset": "full_access"})
	return f
}

// NewBot calls create_bot, with a name unless one is given.
func (f *Firm) NewBot(args Args) *Caller {
	f.t.Helper()
	bot := f.Owner.Do("create_bot", with(Args{"name": "Paperwork bot"}, args))
	return &Caller{ID: bot.ID(), Key: bot.Str("key"), server: f.Server, t: f.t}
}

// NewMember calls create_member, with a name and email unless they are given.
func (f *Firm) NewMember(args Args) *Caller {
	f.t.Helper()
	member := f.Owner.Do("create_member", with(Args{"name": "Avery Adjuster", "email": core.NewID() + "@example.com"}, args))
	return &Caller{ID: member.ID(), Email: member.Str("email"), server: f.Server, t: f.t}
}

// NewTeam returns a new team's id.
func (f *Firm) NewTeam(name string) string {
	f.t.Helper()
	return f.Owner.Do("create_team", Args{"name": name}).ID()
}

// NewClaim opens a claim as the owner and returns its id.
func (f *Firm) NewClaim(args Args) string {
	f.t.Helper()
	return f.Owner.Do("create_claim", args).ID()
}

func with(defaults, args Args) Args {
	maps.Copy(defaults, args)
	return defaults
}

// BotWith returns the bot that a key belongs to.
func (s *Server) BotWith(t testing.TB, key string) *Caller { return &Caller{Key: key, server: s, t: t} }

// MemberWith returns the member who has an email address.
func (s *Server) MemberWith(t testing.TB, email string) *Caller {
	return &Caller{Email: email, server: s, t: t}
}
