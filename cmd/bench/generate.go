package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/claimdesk/claimdesk/cmd/app/samples"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/firms"
)

type args = samples.Args

const (
	day     = 24 * time.Hour
	history = 3 * 365 * day
	// commonName is the surname on about 3% of claims, and commonWord is on every page of text.
	commonName = "Fernandez"
	commonWord = "shingles"
)

var (
	firstNames = strings.Fields("Ana José Dana Lee Priya Walt Marcus Elena Tom Grace Omar Ruth Luis Nina Carl Mei Dale Rosa Ivan Joy")
	syllables  = strings.Fields("al ber cas do el fen gar hol is jan kor lu mar nes or pel quin ros sal tor ul ven wal yor zam bri cha dru mon tez")
	streets    = strings.Fields("Heron Palmetto Citrus Banyan Osprey Mangrove Coral Sabal Egret Harbor Cypress Pelican")
	cities     = []string{"Cape Coral", "Fort Myers", "Naples", "Sarasota", "Tampa", "Punta Gorda"}
	perils     = strings.Fields("Hurricane Wind Water Fire Hail")
	carriers   = []string{"Citizens Property Insurance Corporation", "Edison Insurance Company", "Universal Property & Casualty Insurance Company", "Harbor Mutual"}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// madeUp returns one of some 800,000 words.
func madeUp(r *rand.Rand) string {
	return pick(r, syllables) + pick(r, syllables) + pick(r, syllables) + pick(r, syllables)
}

// generate writes three years of history through the operations themselves, for
// the measured firm and two others a twentieth of its size.
func (w *world) generate(ctx context.Context, o options) error {
	for i, claims := range []int{w.size / 20, w.size / 20, w.size} {
		w.back.Store(int64(history))
		if err := w.found(ctx, fmt.Sprintf("owner%d@example.com", i)); err != nil {
			return err
		}
		var mu sync.Mutex
		group, groupCtx := errgroup.WithContext(ctx)
		group.SetLimit(2 * connections)
		for n := 0; n < claims && groupCtx.Err() == nil; n++ {
			age := history / time.Duration(claims) * time.Duration(claims-n)
			w.back.Store(int64(age))
			r := rand.New(rand.NewPCG(o.seed, uint64(i<<32+n))) //nolint:gosec // seeded on purpose
			group.Go(func() error {
				return attempt(func() {
					made := w.makeClaim(ctx, r, age)
					mu.Lock()
					defer mu.Unlock()
					w.Claims = append(w.Claims, made.id)
					if made.scene {
						w.Scenes = append(w.Scenes, made.id)
					}
					if made.surname != commonName && len(w.RareNames) < 1000 && r.IntN(claims) < 1000 {
						w.RareNames = append(w.RareNames, made.surname)
					}
				})
			})
			if n > 0 && n%20_000 == 0 {
				progress("  %d of %d claims", n, claims)
			}
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	w.back.Store(0)
	return attempt(func() { w.filePages(ctx, rand.New(rand.NewPCG(o.seed, 1<<60)), o.pages*w.size/o.large) }) //nolint:gosec // as above
}

func (w *world) found(ctx context.Context, email string) error {
	w.firm = firm{OwnerEmail: email}
	if _, err := w.app.Firms.Found(ctx, firms.NewFirm{Name: "Sample firm", OwnerEmail: email}); err != nil {
		return err
	}
	if err := w.signIn(ctx); err != nil {
		return err
	}
	if err := attempt(func() {
		do := w.as(ctx, w.owner)
		w.Team = do("create_team", args{"name": "Gulf"}).Get("id").Str
		w.Member = do("create_member", args{"name": "Avery Adjuster", "email": "adjuster." + email}).Get("id").Str
		w.Key = do("create_bot", args{"name": "Bench", "preset": "full_access"}).Get("key").Str
	}); err != nil {
		return err
	}
	return w.signIn(ctx)
}

type madeClaim struct {
	id, surname string
	scene       bool
}

func (w *world) makeClaim(ctx context.Context, r *rand.Rand, age time.Duration) madeClaim {
	do := w.as(ctx, w.owner)
	then := core.DateOf(time.Now().Add(-age)).AddDays(-2)
	made := madeClaim{surname: madeUp(r), scene: r.IntN(100) < 85}
	if r.IntN(100) < 3 {
		made.surname = commonName
	}
	state, fee := "FL", 20
	if !made.scene {
		state, fee = pick(r, []string{"TX", "TX", "GA"}), 10
	}
	made.id = do("create_claim", args{
		"assigned_to_team_id": w.Team, "assigned_to_user_id": w.Member,
		"policyholder_first_name": pick(r, firstNames), "policyholder_last_name": made.surname,
		"policyholder_email": madeUp(r) + "@example.com", "policyholder_phone": fmt.Sprintf("(%d) %d-%04d", 200+r.IntN(800), 200+r.IntN(800), r.IntN(10000)),
		"loss_address_line1": fmt.Sprintf("%d %s Way", 1+r.IntN(20000), pick(r, streets)), "loss_city": pick(r, cities), "loss_state": state,
		"loss_postal_code": fmt.Sprint(33000 + r.IntN(2000)), "loss_type": pick(r, perils), "description": "Water came in through the roof and ran down two walls.",
		"date_of_loss": then.AddDays(-45 - r.IntN(30)), "carrier_notified_at": then.AddDays(-40), "contract_signed_at": then.AddDays(-31),
		"carrier_name": pick(r, carriers), "carrier_claim_number": fmt.Sprint(r.IntN(1e9)), "policy_number": fmt.Sprint("HO-", r.IntN(1e8)),
		"policy_effective_date": then.AddDays(-200), "policy_limit": "$385,000", "deductible": "2%", "pa_fee_percent": fee, "contract_emergency": false,
	}).Get("id").Str

	do("add_claim_note", args{"claim": made.id, "body": "Spoke with the client and went over what the carrier has asked for."})
	scene := w.scene(ctx, made.id)
	scene.Today = then
	check := args{
		"claim": made.id, "total_amount": 12500, "check_number": madeUp(r), "check_date": then,
		"allocations": []args{{"payee_type": "client", "amount": 12500}},
	}
	for _, extra := range extras {
		if r.IntN(100) >= extra.percent {
			continue
		}
		switch extra.operation {
		case "request_payment_record":
			scene.Bot(extra.operation, check)
		case "record_payment":
			do(extra.operation, check)
			return made // a paid claim is not closed as denied
		default:
			do(extra.operation, samples.For(extra.operation)(scene))
		}
	}
	if age > 365*day && r.IntN(100) < 50 {
		made.scene = false
		do("change_claim_status", args{"claim": made.id, "status": "closed", "close_reason": "denied"})
	}
	return made
}

// extras are done on some claims.
var extras = []struct {
	operation string
	percent   int
}{{"create_task", 30}, {"add_key_date", 20}, {"create_lead", 10}, {"request_payment_record", 3}, {"record_payment", 15}}

const pagesPerDocument = 20

// filePages files text documents, whose pages are parted by form feeds.
func (w *world) filePages(ctx context.Context, r *rand.Rand, pages int) {
	for n := range pages / pagesPerDocument {
		var text strings.Builder
		for page := range pagesPerDocument {
			for range 200 {
				text.WriteString(pick(r, syllables) + pick(r, syllables) + " ")
			}
			fmt.Fprintf(&text, "%s %s\f", commonWord, rareWord(n*pagesPerDocument+page))
		}
		w.as(ctx, w.owner)("upload_document", args{
			"claim": pick(r, w.Claims), "file_name": "report.txt", "mime_type": "text/plain",
			"content_base64": base64.StdEncoding.EncodeToString([]byte(text.String())),
		})
	}
}

// rareWord is on one page.
func rareWord(page int) string { return fmt.Sprintf("ref%dx", 100_000+page) }
