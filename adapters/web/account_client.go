package web

import (
	"cmp"
	"strings"

	"github.com/claimdesk/claimdesk/modules/accounts"
)

// Client is where the request came from.
func (r *request) Client() accounts.Client {
	return accounts.Client{Address: r.c.RemoteIP(), Device: device(r.c.Request.UserAgent())}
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
