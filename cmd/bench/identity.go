package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

const (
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
	// The directory of carriers lacks the first.
	carriers = []string{"Harbor Mutual", "Citizens Property Insurance Corporation", "Edison Insurance Company", "Universal Property & Casualty Insurance Company"}
)

func seeded(seed, stream uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, stream)) } //nolint:gosec // seeded on purpose

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// madeUp returns one of some 800,000 words.
func madeUp(r *rand.Rand) string {
	return pick(r, syllables) + pick(r, syllables) + pick(r, syllables) + pick(r, syllables)
}

type person struct{ first, last, mailbox, phone string }

func newPerson(r *rand.Rand, first string) person {
	last := madeUp(r)
	return person{first, strings.ToUpper(last[:1]) + last[1:], madeUp(r), fmt.Sprintf("(%d) %d-%04d", 200+r.IntN(800), 200+r.IntN(800), r.IntN(10000))}
}

func (p person) email() string { return p.mailbox + "@example.com" }

// identity is what sets a claim apart from the others that are copied from the same pattern.
type identity struct {
	number, street, carrierClaim, policy string
	holder, lead                         person
}

func newIdentity(r *rand.Rand, firstName string) identity {
	return identity{
		street: fmt.Sprintf("%d %s Way", 1+r.IntN(20000), pick(r, streets)), carrierClaim: fmt.Sprint(1e8 + r.IntN(9e8)), policy: fmt.Sprint("HO-", 1e7+r.IntN(9e7)),
		holder: newPerson(r, firstName), lead: newPerson(r, firstName),
	}
}

// spellings are the ways in which rows hold an identity: as typed, for searching, and for finding duplicates.
func (id identity) spellings() []string {
	all := []string{id.carrierClaim}
	for _, typed := range []string{id.number, id.street, id.policy, id.holder.last, id.lead.last} {
		all = append(all, typed, core.SearchText(typed))
	}
	for _, p := range []person{id.holder, id.lead} {
		keys := ports.KeysOf(p.first, p.last, "", p.phone)
		all = append(all, p.mailbox, p.phone, keys.PhoneKey, keys.NameKey)
	}
	return all
}
