package accounts

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"github.com/claimdesk/claimdesk/core"
)

// Held is a token that a member holds. Only its hash is stored.
type Held struct {
	MemberID  string `json:"-"`
	TokenHash string `json:"-" audit:"-"`
}

// newToken has 130 bits of chance in it, and is safe in a URL or a cookie.
func newToken() string { return rand.Text() }

func hold(memberID, token string) Held { return Held{MemberID: memberID, TokenHash: hashToken(token)} }

// hashToken needs no salt or stretching: a token cannot be guessed at.
func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// onTheWeb turns a lookup's answer into a caller, or a refusal.
func onTheWeb(member *core.Actor, err error, refusal error) (*core.Actor, error) {
	switch {
	case err != nil:
		return nil, err
	case member == nil:
		return nil, refusal
	}
	member.Via = core.ViaWeb
	return member, nil
}
