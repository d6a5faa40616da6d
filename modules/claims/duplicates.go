package claims

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	maxDuplicates = 5
	// sameLossDays allows for two tellings of one loss that differ a little on its date.
	sameLossDays = 7

	sameCarrierNumber = "same carrier claim number"
)

// Duplicates implements ports.Claims. It returns the claims in reach that are probably the same loss as a new one.
func (m *Module) Duplicates(ctx context.Context, claim ports.ClaimView) ([]ports.Duplicate, error) {
	var people []string
	if claim.Policyholder != nil {
		alike, err := m.Contacts.Duplicates(ctx, *claim.Policyholder)
		if err != nil {
			return nil, err
		}
		people = append(people, claim.Policyholder.ID)
		for _, contact := range alike {
			people = append(people, contact.ID)
		}
	}
	candidates, err := m.Store.Resembling(ctx, claim.Claim, people)
	var found []ports.Duplicate
	for _, other := range candidates {
		samePerson := other.PolicyholderID != nil && slices.Contains(people, *other.PolicyholderID)
		if reason := likeness(claim.Claim, other, samePerson); reason != "" && len(found) < maxDuplicates {
			op.NamesOthers(ctx)
			found = append(found, ports.Duplicate{
				ID: other.ID, ClaimNumber: other.Number, Reason: reason,
				Label: core.JoinWords(", ", other.PolicyholderName, other.Property.OneLine()),
			})
		}
	}
	return found, err
}

func differ(x, y string) bool { return x != "" && y != "" && core.MatchKey(x) != core.MatchKey(y) }

// likeness says why two claims look like one, or returns "". A second loss at
// the same house is a new claim, so dates that are known must be close.
func likeness(a, b ports.Claim, samePerson bool) string {
	same := func(x, y string) bool { return x != "" && x == y }
	sameNumber := func(x, y string) bool { return x == y && strings.ContainsFunc(x, unicode.IsDigit) } // not "TBD" or "N/A"
	if sameNumber(a.CarrierClaimKey, b.CarrierClaimKey) && !differ(a.CarrierName, b.CarrierName) {
		return sameCarrierNumber
	}
	when := "; a date of loss is missing"
	if a.Loss.Date != nil && b.Loss.Date != nil {
		if days := a.Loss.Date.Sub(*b.Loss.Date); max(days, -days) > sameLossDays {
			return ""
		}
		when = ", with a date of loss within a week"
	}
	otherTown := differ(a.Property.State, b.Property.State) ||
		(differ(a.Property.City, b.Property.City) && !same(a.Property.PostalCode, b.Property.PostalCode))
	switch {
	case same(a.AddressKey, b.AddressKey) && !otherTown:
		return "same address" + when
	case sameNumber(a.PolicyKey, b.PolicyKey):
		return "same policy number" + when
	case samePerson && !differ(a.AddressKey, b.AddressKey):
		return "same policyholder" + when
	}
	return ""
}
