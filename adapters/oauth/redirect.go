package oauth

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/ory/fosite"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
)

const (
	maxRedirects     = 10
	maxRedirectBytes = 1000
)

var (
	// plain leaves out what could pass for another address on the consent page, or be read differently by a browser.
	plain   = regexp.MustCompile(`^[!"$-\[\]-~]+$`)
	webHost = regexp.MustCompile(`^([\w.-]+|\[[[:xdigit:]:.]+\])(:\d*)?$`)
	// browserSchemes run or show something, or leave the computer unprotected. Any other is taken for an installed app's.
	browserSchemes = strings.Fields("about blob chrome data file filesystem ftp intent jar javascript mailto sms tel vbscript view-source ws wss")
)

// parseRedirect returns an address that a code can safely be sent to. Its errors continue a sentence about the address.
func parseRedirect(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case len(address) > maxRedirectBytes:
		return nil, errors.New("is over 1,000 characters")
	case err != nil || !plain.MatchString(address) || !fosite.IsValidRedirectURI(u) || u.User != nil ||
		!plain.MatchString(u.Scheme+u.Host) || (isWeb(u) && !webHost.MatchString(u.Host)):
		return nil, errors.New("must be a whole address in ASCII, with no user name and no fragment")
	case slices.Contains(browserSchemes, u.Scheme) || (u.Scheme == "http" && !httpapi.IsLoopback(u.Hostname())):
		return nil, errors.New("must use https, http on localhost, or the app's own scheme")
	}
	return u, nil
}

func isWeb(u *url.URL) bool { return u.Scheme == "http" || u.Scheme == "https" }

// matchRedirect returns the requested address if the client registered it. A
// program on loopback takes whichever port is free, so there the port is ignored.
func matchRedirect(registered []string, requested string) (*url.URL, bool) {
	if requested == "" && len(registered) == 1 {
		requested = registered[0]
	}
	u, err := parseRedirect(requested)
	return u, err == nil && slices.ContainsFunc(registered, func(address string) bool {
		known, err := url.Parse(address)
		return address == requested || (err == nil && u.Scheme == "http" && known.Scheme == "http" && known.Hostname() == u.Hostname() &&
			cmp.Or(known.EscapedPath(), "/") == cmp.Or(u.EscapedPath(), "/") && known.RawQuery == u.RawQuery)
	})
}

// destination says where an address leads, and whether that is the person's own computer.
func destination(u *url.URL) (place string, local bool) {
	if !isWeb(u) {
		return u.Scheme + "://" + u.Host, true
	}
	return u.Hostname(), httpapi.IsLoopback(u.Hostname())
}
