package web

import (
	"net/http"
	"testing"
)

func TestClientAddress(t *testing.T) {
	for name, c := range map[string]struct {
		peer      string
		forwarded []string
		proxied   bool
		want      string
	}{
		"no proxy":                    {"127.0.0.1:9", []string{"203.0.113.7"}, false, "127.0.0.1"},
		"a proxy on this machine":     {"[::1]:9", []string{"203.0.113.7"}, true, "203.0.113.7"},
		"the visitor's own entries":   {"10.0.0.2:9", []string{"198.51.100.1", "198.51.100.2, 2001:db8::7"}, true, "2001:db8::7"},
		"someone who skips the proxy": {"198.51.100.1:9", []string{"203.0.113.7"}, true, "198.51.100.1"},
		"a proxy that says nothing":   {"10.0.0.2:9", nil, true, "10.0.0.2"},
		"text that is no address":     {"10.0.0.2:9", []string{"<b>"}, true, "10.0.0.2"},
	} {
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := clientAddress(request, c.proxied); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestDevice(t *testing.T) {
	for userAgent, want := range map[string]string{
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 Version/18.1 Mobile/15E148 Safari/604.1": "Safari on iPhone",
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/131.0.0.0 Safari/537.36 Edg/131.0.0.0":           "Edge on Windows",
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/131.0.0.0 Mobile Safari/537.36":                         "Chrome on Android",
		"<script>": "A browser",
	} {
		if got := device(userAgent); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
