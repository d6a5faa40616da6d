package accounts

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"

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

// sign returns 128 bits that only this server can derive from the parts.
func (m *Module) sign(parts ...string) string {
	mac := hmac.New(sha256.New, m.Key)
	mac.Write([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

func same(a, b string) bool { return hmac.Equal([]byte(a), []byte(b)) }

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
