package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firms"
)

type args = samples.Args

const (
	day     = 24 * time.Hour
	history = 3 * 365 * day
)

func ownerEmail(firm int) string { return fmt.Sprintf("owner@firm%d.example.com", firm) }

// found adds a firm that has no claims yet, and makes it the world's current one.
func (w *world) found(ctx context.Context, n int) error {
	w.back.Store(int64(history + day))
	w.firm = &firm{OwnerEmail: ownerEmail(n)}
	if _, err := w.app.Firms.Found(ctx, firms.NewFirm{Name: "Sample firm", OwnerEmail: w.OwnerEmail}); err != nil {
		return err
	}
	if err := w.signIn(ctx); err != nil {
		return err
	}
	if err := attempt(func() {
		do := w.as(ctx, w.owner)
		for _, name := range []string{"Gulf", "Atlantic", "Panhandle", "Keys"} {
			w.teams = append(w.teams, do("create_team", args{"name": name}).Get("id").Str)
		}
		w.Team = w.teams[0]
		w.Member = do("create_member", args{"name": "Avery Adjuster", "email": "adjuster." + w.OwnerEmail}).Get("id").Str
		bot := do("create_bot", args{"name": "Bench", "preset": "full_access"})
		w.Key, w.ids = bot.Get("key").Str, []string{w.owner.Firm.ID, w.owner.ID, w.Member, bot.Get("id").Str}
		w.TeamBot.Key = do("create_bot", args{"name": "Gulf", "preset": "full_access", "team_ids": []string{w.Team}}).Get("key").Str
		do("save_carrier_contact", args{"carrier_name": carriers[0], "claims_phone": "(800) 555-0100"})
	}); err != nil {
		return err
	}
	return w.signIn(ctx)
}

// play takes one claim through the operations, as it would have gone some time ago.
func (w *world) play(ctx context.Context, r *rand.Rand, age time.Duration) *pattern {
	w.back.Store(int64(age))
	do := w.as(ctx, w.owner)
	p := &pattern{identity: newIdentity(r, pick(r, firstNames)), began: time.Now().Add(-age), scene: r.IntN(100) < 85}
	then := core.DateOf(p.began).AddDays(-2)
	state, fee := "FL", 20
	if !p.scene {
		state, fee = pick(r, []string{"TX", "TX", "GA"}), 10
	}
	created := do("create_claim", args{
		"assigned_to_team_id": w.Team, "assigned_to_user_id": w.Member,
		"policyholder_first_name": p.holder.first, "policyholder_last_name": p.holder.last, "policyholder_email": p.holder.email(), "policyholder_phone": p.holder.phone,
		"loss_address_line1": p.street, "loss_city": pick(r, cities), "loss_state": state,
		"loss_postal_code": fmt.Sprint(33000 + r.IntN(2000)), "loss_type": pick(r, perils), "description": "Water came in through the roof and ran down two walls.",
		"date_of_loss": then.AddDays(-45 - r.IntN(30)), "carrier_notified_at": then.AddDays(-40), "contract_signed_at": then.AddDays(-31),
		"carrier_name": pick(r, carriers), "carrier_claim_number": p.carrierClaim, "policy_number": p.policy,
		"policy_effective_date": then.AddDays(-200), "policy_limit": "$385,000", "deductible": "2%", "pa_fee_percent": fee, "contract_emergency": false,
	})
	claim := created.Get("id").Str
	p.number, p.roots = created.Get("claim_number").Str, []string{claim, created.Get("policyholder.id").Str}

	do("add_claim_note", args{"claim": claim, "body": "Spoke with the client and went over what the carrier has asked for."})
	scene := w.scene(ctx, claim)
	scene.Today = then
	check := args{
		"claim": claim, "total_amount": 12500, "check_number": madeUp(r), "check_date": then,
		"allocations": []args{{"payee_type": "client", "amount": 12500}},
	}
	if r.IntN(100) < 30 {
		do("create_task", samples.For("create_task")(scene))
	}
	if r.IntN(100) < 20 {
		do("add_key_date", samples.For("add_key_date")(scene))
	}
	if r.IntN(100) < 10 {
		lead := samples.For("create_lead")(scene)
		lead["first_name"], lead["last_name"], lead["email"], lead["phone"] = p.lead.first, p.lead.last, p.lead.email(), p.lead.phone
		p.roots = append(p.roots, do("create_lead", lead).Get("id").Str)
	}
	if r.IntN(100) < 3 {
		scene.Bot("request_payment_record", check)
	}
	if r.IntN(100) < 15 {
		do("record_payment", check)
	} else if age > 365*day && r.IntN(100) < 50 {
		p.scene = false
		do("change_claim_status", args{"claim": claim, "status": "closed", "close_reason": "denied"})
	}
	return p
}

const pagesPerDocument = 20

// filePages files text documents, whose pages are parted by form feeds.
func (w *world) filePages(ctx context.Context, pages int) {
	for n := range pages / pagesPerDocument {
		var text strings.Builder
		for page := range pagesPerDocument {
			for range 200 {
				text.WriteString(pick(w.random, syllables) + pick(w.random, syllables) + " ")
			}
			fmt.Fprintf(&text, "%s %s\f", commonWord, rareWord(n*pagesPerDocument+page))
		}
		w.as(ctx, w.owner)("upload_document", args{
			"claim": pick(w.random, w.Claims), "file_name": "report.txt", "mime_type": "text/plain",
			"content_base64": base64.StdEncoding.EncodeToString([]byte(text.String())),
		})
	}
}

// rareWord is on one page.
func rareWord(page int) string { return fmt.Sprintf("ref%dx", 100_000+page) }
