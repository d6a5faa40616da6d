package web

import (
	"cmp"
	"net/http"
	"net/netip"
	"strings"

	"github.com/claimdesk/claimdesk/modules/accounts"
)

// Client is where the request came from.
func (r *request) Client() accounts.Client {
	return accounts.Client{Address: clientAddress(r.c.Request, r.site.secure()), Device: device(r.c.Request.UserAgent())}
}

// clientAddress believes X-Forwarded-For only from the server's own proxy. The
// server has no TLS, so an https site has one, on this machine or its network.
// Only the last entry is the proxy's word; the visitor wrote any others.
func clientAddress(request *http.Request, proxied bool) string {
	peer, _ := netip.ParseAddrPort(request.RemoteAddr) // net/http wrote it
	address := peer.Addr().Unmap()
	if proxied && (address.IsLoopback() || address.IsPrivate()) {
		forwarded := strings.Join(request.Header.Values("X-Forwarded-For"), ",")
		if last, err := netip.ParseAddr(strings.TrimSpace(forwarded[strings.LastIndex(forwarded, ",")+1:])); err == nil {
			address = last.Unmap()
		}
	}
	return address.WithZone("").String()
}

// Each browser's User-Agent also names those that it descends from, so the order matters.
var (
	browserNames = []option{{"Edg", "Edge"}, {"Firefox/", "Firefox"}, {"FxiOS/", "Firefox"}, {"Chrome/", "Chrome"}, {"CriOS/", "Chrome"}, {"Safari/", "Safari"}}
	systemNames  = []option{
		{"iPhone", "iPhone"}, {"iPad", "iPad"}, {"Android", "Android"}, {"Windows", "Windows"}, {"Macintosh", "Mac"}, {"CrOS", "ChromeOS"}, {"Linux", "Linux"},
	}
)

// device names a browser well enough for its owner to know it.
func device(userAgent string) string {
	first := func(names []option, before string) string {
		for _, name := range names {
			if strings.Contains(userAgent, name.Value) {
				return before + name.Label
			}
		}
		return ""
	}
	return cmp.Or(first(browserNames, ""), "A browser") + first(systemNames, " on ")
}
