package main

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

// Copies are written behind the product's back, so this asks the product whether they are its own.
func TestCopiedClaimsAreValid(t *testing.T) {
	ctx := t.Context()
	o := options{seed: 1, large: 20}
	o.patterns = sync.OnceValues(func() ([]*pattern, error) { return playPatterns(ctx, o) })
	databases := map[string]*pgtemp.Server{"sqlite": nil}
	if url := os.Getenv(pgtemp.URLVariable); url != "" {
		databases["postgres"] = &pgtemp.Server{URL: url}
	}
	for name, server := range databases {
		t.Run(name, func(t *testing.T) {
			o, w := o, &world{random: seeded(1, 0)}
			o.postgres = server
			t.Cleanup(func() {
				if err := w.close(); err != nil {
					t.Error(err)
				}
			})
			if err := w.fill(ctx, o, layout{claims: 60, firms: 2}); err != nil {
				t.Fatal(err)
			}
			if server == nil { // PostgreSQL has checked its own
				if broken, err := texts(ctx, w.db, "PRAGMA foreign_key_check"); err != nil || broken != nil {
					t.Errorf("rows of %v refer to nothing: %v", broken, err)
				}
			}
			if err := attempt(func() { checkCopies(t, w) }); err != nil {
				t.Error(err)
			}
		})
	}
}

func checkCopies(t *testing.T, w *world) {
	t.Helper()
	do := w.as(t.Context(), w.owner)
	if n := do("search_claims", args{"limit": 100}).Get("data.#").Int(); n != 30 {
		t.Errorf("the firm has %d claims", n)
	}
	for _, id := range w.Claims[22:] { // none of these is old enough to be closed
		claim := do("get_claim", args{"claim": id})
		for _, field := range []string{"claim_number", "policyholder.phone", "policy.number", "carrier.claim_number", "property.address_line1"} {
			if found := do("search_claims", args{"query": claim.Get(field).Str}).Get("data.#.id").Raw; found != `["`+id+`"]` {
				t.Errorf("its %s, %q, finds %s", field, claim.Get(field).Str, found)
			}
		}
		if number := do("list_claim_notes", args{"claim": id}).Get("data.0.claim_number").Str; number != claim.Get("claim_number").Str {
			t.Errorf("the note of %s has %q", claim.Get("claim_number"), number)
		}
		// Saving derives search texts and keys afresh, and counts as a change only if one differs.
		holder := claim.Get("policyholder")
		contact := do("update_contact", args{"contact_id": holder.Get("id").Str, "changes": args{"last_name": holder.Get("last_name").Str}})
		saved := do("update_claim", args{"claim": id, "changes": args{"loss_city": claim.Get("property.city").Str}})
		if contact.Get("version").Int() != 1 || saved.Get("version").Raw != claim.Get("version").Raw {
			t.Errorf("saving changed\n%s\nto\n%s", claim.Raw, saved.Raw)
		}
	}
	if number := do("create_claim", args{}).Get("claim_number").Str; !strings.HasSuffix(number, "-0031") {
		t.Errorf("the next claim is %s", number)
	}
}
