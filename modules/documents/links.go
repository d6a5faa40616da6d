package documents

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// Where links are served. A token follows each, and is good for that path alone.
const (
	DownloadPath  = "/files/download/"
	ThumbnailPath = "/files/thumbnail/"
	UploadPath    = "/files/upload/"
)

// Link is an address that works without a key, until it expires.
type Link struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// A token is: the issuer's kind and id, the surface, the subject's id, the expiry, the connection if an app made it, a signature.
var tokenPattern = regexp.MustCompile(`^((bot|member)\.([0-9a-f-]{36})\.([a-z]*)\.([0-9a-f-]{36})\.(\d{1,12})(?:\.([0-9a-f-]{36}))?)\.([\w-]+)$`)

var errBadLink = core.Errorf(core.Forbidden, "This link is not valid, or whoever made it no longer has access. Ask for a new one.")

// link lends the caller's access to one subject. It grants nothing by itself: each use is authorised afresh.
func (m *Module) link(ctx context.Context, path, subjectID string, expires time.Time) Link {
	actor := core.ActorOf(ctx)
	terms := strings.Join([]string{string(actor.Kind), actor.ID, string(actor.Via), subjectID, strconv.FormatInt(expires.Unix(), 10)}, ".")
	terms = core.JoinWords(".", terms, actor.ConnectionID)
	return Link{URL: m.PublicURL + path + terms + "." + m.signature(path, terms, actor), ExpiresAt: expires.Truncate(time.Second)}
}

// signature covers the issuer's credential, so a new key or password ends their links.
func (m *Module) signature(path, terms string, issuer *core.Actor) string {
	mac := hmac.New(sha256.New, m.LinkKey)
	mac.Write([]byte(path + terms + " " + issuer.Credential))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

// grant is a genuine link, with its issuer as they stand now.
type grant struct {
	issuer    *core.Actor
	subjectID string
	expires   time.Time
}

// verify is redeem for work that began before the link expired.
func (m *Module) verify(ctx context.Context, path, token string) (grant, error) {
	parts := tokenPattern.FindStringSubmatch(token)
	if parts == nil {
		return grant{}, errBadLink
	}
	terms, kind, issuerID, via, subjectID, expiry, connectionID, signature := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6], parts[7], parts[8]
	issuer, err := m.Actors.ByID(ctx, core.ActorKind(kind), issuerID)
	if err != nil && !core.Is(err, core.Unauthorized) {
		return grant{}, err
	}
	if err != nil || !hmac.Equal([]byte(signature), []byte(m.signature(path, terms, issuer))) {
		return grant{}, errBadLink
	}
	if issuer.Via = core.Via(via); issuer.Via == core.ViaMCP && !issuer.Firm.MCPEnabled {
		return grant{}, errBadLink
	}
	if connectionID != "" {
		if connected, err := m.Apps.Connected(ctx, issuer.Firm.ID, connectionID); err != nil || !connected {
			return grant{}, cmp.Or(err, error(errBadLink))
		}
	}
	seconds, _ := strconv.ParseInt(expiry, 10, 64) // 12 digits fit
	return grant{issuer: issuer, subjectID: subjectID, expires: time.Unix(seconds, 0)}, nil
}

// redeem checks a link that has just been followed.
func (m *Module) redeem(ctx context.Context, path, token string) (grant, error) {
	g, err := m.verify(ctx, path, token)
	if err == nil && !m.Runner.Now().Before(g.expires) {
		return grant{}, core.Errorf(core.Forbidden, "This link has expired. Ask for a new one.")
	}
	return g, err
}
