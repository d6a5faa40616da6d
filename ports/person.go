package ports

import (
	"slices"
	"strings"

	"github.com/claimdesk/claimdesk/core"
)

// PersonKeys are equal where two records may be of one person. An empty key matches nothing.
type PersonKeys struct {
	NameKey  string `json:"-" audit:"-"`
	EmailKey string `json:"-" audit:"-"`
	PhoneKey string `json:"-" audit:"-"`
}

// KeysOf derives a person's keys. Half a name, or an extension, is too little to suspect a duplicate on.
func KeysOf(firstName, lastName, email, phone string) PersonKeys {
	keys := PersonKeys{EmailKey: strings.ToLower(email)}
	if firstName != "" && lastName != "" {
		names := []string{core.MatchKey(firstName), core.MatchKey(lastName)}
		slices.Sort(names)
		keys.NameKey = strings.Join(names, " ")
	}
	if digits := core.PhoneDigits(phone); len(digits) >= 7 {
		keys.PhoneKey = digits
	}
	return keys
}

// Shared names what two people have in common: "name", "email", "phone".
func (k PersonKeys) Shared(other PersonKeys) []string {
	var shared []string
	note := func(what, mine, theirs string) {
		if mine != "" && mine == theirs {
			shared = append(shared, what)
		}
	}
	note("name", k.NameKey, other.NameKey)
	note("email", k.EmailKey, other.EmailKey)
	note("phone", k.PhoneKey, other.PhoneKey)
	return shared
}
