package oauth

import (
	"net/netip"
	"regexp"
	"strings"
	"testing"
)

// webAuthority finds a host as a browser does, which takes any run of slashes, leaning either way, after the scheme.
var webAuthority = regexp.MustCompile(`^(?i:(https?)):[/\\]*(?:[^/\\?#]*@)?(\[[^\]]*\]|[^/\\?#:]*)`)

func FuzzRedirect(f *testing.F) {
	for _, seed := range [][2]string{
		{"https://app.example/callback", "https://app.example/callback"},
		{"https://app.example/callback", "https://app.example/callback/../other"},
		{"https://app.example/callback", ""},
		{"http://127.0.0.1/cb?a=1", "http://127.0.0.1:49152/cb?a=1"},
		{"http://[::1]:1/", "HTTP://[::1]:2"},
		{"http://localhost/cb", "http://localhost:80@other.example/cb"},
		{"http://localhost/cb", `http://localhost\.other.example/cb`},
		{"https:other.example", "https:other.example"},
		{"https://]", ""},
		{"editor://auth/done", "editor://auth/done"},
		{"JavaScript://x/%0Aalert(1)", "JavaScript://x/%0Aalert(1)"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, registered, requested string) {
		known, err := parseRedirect(registered)
		if err != nil {
			return
		}
		if _, matches := matchRedirect([]string{registered}, registered); !matches {
			t.Fatalf("%q can be registered but not used", registered)
		}
		target, matches := matchRedirect([]string{registered}, requested)
		if !matches {
			return
		}
		sent := target.String()
		shown, local := destination(target)
		if target.Scheme != known.Scheme || target.Hostname() != known.Hostname() || target.RawQuery != known.RawQuery ||
			strings.TrimPrefix(target.Path, "/") != strings.TrimPrefix(known.Path, "/") || (!local && target.Port() != known.Port()) {
			t.Fatalf("%q was registered, but the code goes to %q", registered, sent)
		}
		if strings.ContainsFunc(sent, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' }) || strings.HasPrefix(strings.ToLower(sent), "javascript:") {
			t.Fatalf("%q is not safe to send a browser to", sent)
		}
		if parts := webAuthority.FindStringSubmatch(sent); parts != nil {
			host := strings.Trim(parts[2], "[]")
			if address, _ := netip.ParseAddr(host); host != shown || (parts[1] == "http" && !address.IsLoopback() && !strings.EqualFold(host, "localhost")) {
				t.Fatalf("the person is shown %q, but a browser takes %q to %q", shown, sent, host)
			}
		}
	})
}
