package outbound

import (
	"errors"
	"net/netip"
	"testing"
)

// These tests call pure functions: nothing is dialled or looked up.

func TestCheckAddress(t *testing.T) {
	office, err := NewGuard([]string{"10.0.4.0/24", " fd12::/16"})
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]struct{ byDefault, inOffice error }{
		"93.184.215.14:443":        {},
		"93.184.215.14:1024":       {},
		"93.184.215.14:65535":      {},
		"[2606:4700::1]:8443":      {},
		"93.184.215.14:80":         {errPort, errPort},
		"93.184.215.14:1023":       {errPort, errPort},
		"10.0.4.9:22":              {errPort, errPort},
		"10.0.4.9:443":             {ErrNotPublic, nil},
		"[::ffff:10.0.4.9]:443":    {ErrNotPublic, nil},
		"[fd12::9]:443":            {ErrNotPublic, nil},
		"10.0.5.9:443":             {ErrNotPublic, ErrNotPublic},
		"0.0.0.0:443":              {ErrNotPublic, ErrNotPublic},
		"127.0.0.1:443":            {ErrNotPublic, ErrNotPublic},
		"172.16.0.1:443":           {ErrNotPublic, ErrNotPublic},
		"192.168.1.1:443":          {ErrNotPublic, ErrNotPublic},
		"100.64.0.1:443":           {ErrNotPublic, ErrNotPublic},
		"169.254.7.7:443":          {ErrNotPublic, ErrNotPublic},
		"224.0.0.1:443":            {ErrNotPublic, ErrNotPublic},
		"[::]:443":                 {ErrNotPublic, ErrNotPublic},
		"[::1]:443":                {ErrNotPublic, ErrNotPublic},
		"[fd00::1]:443":            {ErrNotPublic, ErrNotPublic},
		"[fe80::1%eth0]:443":       {ErrNotPublic, ErrNotPublic},
		"[::ffff:127.0.0.1]:443":   {ErrNotPublic, ErrNotPublic},
		"[64:ff9b::127.0.0.1]:443": {ErrNotPublic, ErrNotPublic},
		"[2002:7f00:1::]:443":      {ErrNotPublic, ErrNotPublic},
	} {
		parsed := netip.MustParseAddrPort(address)
		if got := (Guard{}).CheckAddress(parsed); !errors.Is(got, want.byDefault) {
			t.Errorf("%s: got %v, want %v", address, got, want.byDefault)
		}
		if got := office.CheckAddress(parsed); !errors.Is(got, want.inOffice) {
			t.Errorf("%s with allowed ranges: got %v, want %v", address, got, want.inOffice)
		}
	}
}

func TestTarget(t *testing.T) {
	for rawURL, want := range map[string]struct {
		port uint16
		err  error
	}{
		"https://example.com/hooks?token=1": {port: 443},
		"HTTPS://example.com:8443":          {port: 8443},
		"http://example.com":                {err: errNotHTTPS},
		"example.com/hooks":                 {err: errNotHTTPS},
		"https:///hooks":                    {err: errNotHTTPS},
		"https://example.com/?a=b c":        {err: errNotHTTPS},
		"https://me:secret@example.com":     {err: errUserInfo},
		"https://example.com:80":            {err: errPort},
		"https://example.com:65979":         {err: errPort}, // 443 in sixteen bits
	} {
		if _, port, err := target(rawURL); !errors.Is(err, want.err) || (err == nil && port != want.port) {
			t.Errorf("%s: got port %d and %v, want %+v", rawURL, port, err, want)
		}
	}
}

func TestARangeMustBeACIDR(t *testing.T) {
	if _, err := NewGuard([]string{"10.0.4.9"}); err == nil {
		t.Error("a bare address was taken for a range")
	}
}
