// Package outbound reaches URLs that users chose, without letting those URLs
// reach the server's own network.
package outbound

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

const lookupTime = 5 * time.Second

// Each refusal continues a sentence that begins with the URL. None says what a name resolved to.
var (
	errNotHTTPS   = errors.New("must be a whole https address, such as https://example.com/hooks")
	errUserInfo   = errors.New("must not hold a user name or password")
	errPort       = errors.New("must use port 443, or a port from 1024 to 65535")
	errNoSuchHost = errors.New("must name a host that DNS can find; check its spelling")
	// ErrNotPublic refuses an address outside the public internet and the allowed ranges.
	ErrNotPublic = errors.New("must lead to a public address, not a private, loopback or link-local one")
)

var public = ssrf.New()

// Guard decides where connections may go. Its zero value allows public addresses only.
type Guard struct{ allowed []netip.Prefix }

// NewGuard returns a guard that also allows some ranges, written as CIDRs.
func NewGuard(ranges []string) (Guard, error) {
	var g Guard
	for _, text := range ranges {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
		if err != nil {
			return g, fmt.Errorf("%q is not a range of addresses such as 10.0.4.0/24", text)
		}
		g.allowed = append(g.allowed, prefix)
	}
	return g, nil
}

// CheckAddress judges an address and port. It does no I/O.
func (g Guard) CheckAddress(address netip.AddrPort) error {
	if err := checkPort(address.Port()); err != nil {
		return err
	}
	ip := address.Addr().Unmap()
	if public.SafeAddr(ip) != nil && !slices.ContainsFunc(g.allowed, func(p netip.Prefix) bool { return p.Contains(ip) }) {
		return ErrNotPublic
	}
	return nil
}

func checkPort(port uint16) error {
	if port != 443 && port < 1024 {
		return errPort
	}
	return nil
}

// CheckURL judges a URL and every address that its host has now, without
// connecting. DNS can change afterwards, so Client checks each connection too.
func (g Guard) CheckURL(ctx context.Context, rawURL string) error {
	host, port, err := target(rawURL)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return errNoSuchHost
	}
	for _, ip := range ips {
		if err := g.CheckAddress(netip.AddrPortFrom(ip, port)); err != nil {
			return err
		}
	}
	return nil
}

// target returns where a well-formed https URL leads.
func target(rawURL string) (host string, port uint16, err error) {
	u, err := url.Parse(rawURL)
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "" || strings.Contains(rawURL, " "):
		return "", 0, errNotHTTPS
	case u.User != nil:
		return "", 0, errUserInfo
	case u.Port() == "":
		return u.Hostname(), 443, nil
	}
	number, err := strconv.ParseUint(u.Port(), 10, 16)
	if err != nil {
		return "", 0, errPort
	}
	return u.Hostname(), uint16(number), checkPort(uint16(number))
}

// control runs after DNS and before each connection, on the address that will really be used.
func (g Guard) control(_, address string, _ syscall.RawConn) error {
	parsed, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return g.CheckAddress(parsed)
}
