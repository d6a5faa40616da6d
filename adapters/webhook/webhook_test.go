package webhook

import (
	"errors"
	"net"
	"net/url"
	"testing"

	"github.com/claimdesk/claimdesk/adapters/internal/outbound"
)

func TestAFailureNamesNoAddressOnTheServersNetwork(t *testing.T) {
	ours := &net.TCPAddr{IP: net.IPv4(10, 0, 4, 7), Port: 50123}
	for want, cause := range map[string]error{
		"DNS could not find hooks.example":         &net.OpError{Op: "dial", Err: &net.DNSError{Name: "hooks.example", Server: "10.0.0.2:53"}},
		"connection reset by peer":                 &net.OpError{Op: "read", Source: ours, Err: errors.New("connection reset by peer")},
		"the URL " + outbound.ErrNotPublic.Error(): &net.OpError{Op: "dial", Addr: ours, Err: outbound.ErrNotPublic},
		"malformed HTTP response":                  errors.New("malformed HTTP response"),
	} {
		if got := discreet(&url.Error{Op: "Post", URL: "https://hooks.example", Err: cause}).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
