package demo

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/modules/firms"
)

// Clock is the real time, except while Seed lives through the firm's past.
type Clock struct{ back atomic.Int64 }

// Now returns the time.
func (c *Clock) Now() time.Time { return time.Now().Add(-time.Duration(c.back.Load())) }

const (
	firmName   = "Harborlight Public Adjusters"
	ownerEmail = "marta@harborlight.example"
	founded    = 240 // days ago
)

// args is a call's input, as a client would write it.
type args = map[string]any

// seeder plays the firm's history through the real operations, in order of
// time, so that the timelines, deadlines and fees are what they would have been.
type seeder struct {
	ctx    context.Context //nolint:containedctx // it lasts for one Seed
	app    *app.App
	zone   *time.Location
	today  core.Date
	events []event
	err    error

	owner, bot  *core.Actor
	adjusters   []*core.Actor
	gulf, texas string // teams
	lender      string // a contact
}

type event struct {
	daysAgo int
	happen  func()
}

// Seed makes the sample firm. The app must read its time from the clock.
func Seed(ctx context.Context, a *app.App, clock *Clock) (access Access, err error) {
	defer clock.back.Store(0)
	clock.back.Store(int64(founded * 24 * time.Hour))
	access = Access{Firm: firmName, Email: ownerEmail, Password: strings.ToLower(rand.Text()[:16])}
	if _, err := a.Firms.Found(ctx, firms.NewFirm{Name: firmName, OwnerName: "Marta Quiñones", OwnerEmail: ownerEmail, Password: access.Password}); err != nil {
		return access, err
	}
	s := &seeder{ctx: ctx, app: a}
	if s.owner = s.member(ownerEmail); s.err != nil {
		return access, s.err
	}
	s.zone = s.owner.Firm.Zone
	s.today = core.DateOf(time.Now().In(s.zone))
	access.Key = s.staff()
	for i := range files {
		s.work(&claim{file: files[i]})
	}
	s.leads()

	slices.SortStableFunc(s.events, func(a, b event) int { return cmp.Compare(b.daysAgo, a.daysAgo) })
	for i, e := range s.events {
		// Office hours, and later for each event of a day.
		at := s.ago(e.daysAgo).Start(s.zone).Add(9*time.Hour + time.Duration(i)*2*time.Minute)
		clock.back.Store(max(0, int64(time.Since(at))))
		e.happen()
	}
	return access, s.err
}

func (s *seeder) ago(days int) core.Date { return s.today.AddDays(-days) }

func (s *seeder) on(daysAgo int, happen func()) { s.events = append(s.events, event{daysAgo, happen}) }

// do calls an operation. After a failure it does nothing, and Seed reports the first.
func (s *seeder) do(actor *core.Actor, operation string, input args) gjson.Result {
	if s.err != nil {
		return gjson.Result{}
	}
	encoded, err := op.ArgsOf(input)
	var result op.Result
	if err == nil {
		result, err = s.app.Dispatcher.Call(s.ctx, actor, operation, encoded, op.Exact)
	}
	if err != nil {
		s.err = fmt.Errorf("%s: %w", operation, err)
	}
	return gjson.ParseBytes(result.Body)
}

func (s *seeder) member(email string) *core.Actor {
	actor, err := s.app.Actors.ByEmail(s.ctx, email)
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return &core.Actor{}
	}
	actor.Via = core.ViaWeb
	return actor
}

// staff sets the firm up and returns its bot's key.
func (s *seeder) staff() string {
	s.do(s.owner, "update_firm_settings", args{
		"address": "1200 Harbor Way, Suite 4, Cape Coral, FL 33904", "phone": "(239) 555-0100", "license_number": "W000000",
		"bot_instructions": "Assign new Florida claims to the Gulf Coast team. Copy amounts exactly as printed. Ask before closing any claim.",
	})
	s.gulf = s.do(s.owner, "create_team", args{"name": "Gulf Coast"}).Get("id").Str
	s.texas = s.do(s.owner, "create_team", args{"name": "Texas"}).Get("id").Str
	s.do(s.owner, "update_member", args{"user_id": s.owner.ID, "team_ids": []string{s.gulf}})
	s.adjusters = []*core.Actor{s.owner}
	for _, m := range []struct{ name, role, team string }{
		{"Devon Pike", "adjuster", s.gulf}, {"Hannah Okoye", "adjuster", s.texas}, {"Sam Lindqvist", "office", s.gulf}, {"Bea Tran", "accounting", s.gulf},
	} {
		email := strings.ToLower(strings.Fields(m.name)[0]) + "@harborlight.example"
		s.do(s.owner, "create_member", args{"name": m.name, "email": email, "role": m.role, "team_ids": []string{m.team}})
		if m.role == "adjuster" {
			s.adjusters = append(s.adjusters, s.member(email))
		}
	}
	s.lender = s.do(s.owner, "create_contact", args{"company": "Suncoast Home Lending", "phone": "(813) 555-0190", "email": "lossdrafts@lender.example"}).Get("id").Str
	s.do(s.owner, "save_carrier_contact", args{
		"carrier_name": "Brazos Valley Mutual", "claims_phone": "(254) 555-0136", "claims_email": "claims@carrier.example", "notes": "Wants photos as one PDF.",
	})
	s.do(s.owner, "create_bot", args{"name": "Weekly report", "preset": "read_only"})
	key := s.do(s.owner, "create_bot", args{"name": "Paperwork", "preset": "full_access"}).Get("key").Str
	bot, err := s.app.Actors.ByKey(s.ctx, key)
	if s.err = cmp.Or(s.err, err); s.err == nil {
		s.bot, bot.Via = bot, core.ViaMCP
	}
	return key
}

func (s *seeder) leads() {
	for i, lead := range []struct{ first, last, source, peril, street, city, damage, status string }{
		{"Colleen", "Ruiz", "Referral", "Water", "58 Sandpiper Ln", "Naples", "Water heater failed; garage and hall flooded.", "contract_sent"},
		{"Theo", "Baptiste", "Roofer", "Wind", "2210 Mango St", "Fort Myers", "Lifted tiles, and a stain on the bedroom ceiling.", "inspection_scheduled"},
		{"Yun", "Park", "Website", "Fire", "904 Coquina Dr", "Sarasota", "Kitchen fire, with smoke through the house.", "contacted"},
		{"Harold", "Finch", "Website", "Water", "17 Tarpon Ct", "Venice", "The carrier denied a shower pan leak.", ""},
	} {
		s.on(9-2*i, func() {
			id := s.do(s.bot, "create_lead", args{
				"first_name": lead.first, "last_name": lead.last, "phone": fmt.Sprintf("(239) 555-018%d", i), "source": lead.source, "loss_type": lead.peril,
				"address_line1": lead.street, "city": lead.city, "state_of_loss": "FL", "damage_description": lead.damage,
				"estimated_loss_date": s.ago(20 - i), "follow_up_at": s.ago(-1 - i), "assigned_to_user_id": s.adjusters[i%2].ID,
			}).Get("id").Str
			if lead.status != "" {
				s.do(s.owner, "set_lead_status", args{"lead_id": id, "status": lead.status})
			}
		})
	}
}
