package opstest

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"

	"github.com/claimdesk/claimdesk/cmd/app"
)

const domain = "claims.example.test"

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func port(addr net.Addr) int { return int(netip.MustParseAddrPort(addr.String()).Port()) }

// pebble is Let's Encrypt's test authority, with a name server that points every name at loopback.
type pebble struct {
	*httptest.Server
	t     *testing.T
	roots *x509.CertPool
	data  string
	log   journal
}

func newPebble(t *testing.T) *pebble {
	p := &pebble{Server: httptest.NewUnstartedServer(nil), t: t, roots: x509.NewCertPool(), data: t.TempDir()}
	p.Config.Handler = http.NewServeMux()
	p.StartTLS()
	t.Cleanup(p.Close)
	return p
}

// issue starts issuing, to whoever meets a challenge on one of the two ports.
func (p *pebble) issue(seconds uint64, httpPort, tlsPort int) {
	names := &dns.Server{Listener: listen(p.t), Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply := new(dns.Msg).SetReply(query)
		if q := query.Question[0]; q.Qtype == dns.TypeA {
			reply.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: q.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)}}
		}
		_ = w.WriteMsg(reply)
	})}
	go func() { _ = names.ActivateAndServe() }() // until its listener closes
	quiet, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	authority := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: seconds}})
	front := wfe.New(quiet, store, va.New(quiet, httpPort, tlsPort, false, names.Listener.Addr().String(), store), authority, []string{"pebble.test"}, false, false, 0, 0)
	p.Config.Handler.(*http.ServeMux).Handle("/", front.Handler()) //nolint:forcetypeassert // set above
	p.roots.AddCert(authority.GetRootCert(0).Cert)
}

// open makes a server for the domain, on the data that all of this authority's servers share.
func (p *pebble) open(redirectAddr string) *app.App {
	config := app.Defaults()
	config.DataDir, config.Log = p.data, slog.New(slog.NewTextHandler(&p.log, nil))
	config.Server.Domain, config.Server.RedirectAddr = strings.ToUpper(domain), redirectAddr
	config.Server.ACMEDirectory, config.Server.ACMEClient = p.URL+wfe.DirectoryPath, p.Client()
	opened, err := app.Open(p.t.Context(), config)
	must(p.t, err)
	return opened
}

func (p *pebble) serve(opened *app.App, listener net.Listener) {
	served := make(chan error, 1)
	go func() { served <- opened.Serve(p.t.Context(), listener) }()
	p.t.Cleanup(func() { must(p.t, errors.Join(<-served, opened.Close())) })
}

// visit fetches an address, on a new connection to the given port, as a browser that trusts the authority.
func (p *pebble) visit(at net.Addr, method, url string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(p.t.Context(), method, url, nil)
	must(p.t, err)
	transport := &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: p.roots}, ForceAttemptHTTP2: true, DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, at.String())
		},
	}
	response, err := transport.RoundTrip(request)
	if err == nil {
		_ = response.Body.Close()
	}
	return response, err
}

//nolint:bodyclose // visit closes it
func (p *pebble) serial(at net.Addr) string {
	response, err := p.visit(at, http.MethodGet, "https://"+domain+"/healthz")
	if err != nil || response.StatusCode != http.StatusOK {
		return ""
	}
	return response.TLS.PeerCertificates[0].SerialNumber.String()
}

//nolint:bodyclose // visit closes them
func TestADomainGetsACertificateThatReplicasShare(t *testing.T) {
	t.Parallel()
	p := newPebble(t)
	first, second, closed := listen(t), listen(t), listen(t)
	must(t, closed.Close())
	opened := p.open("127.0.0.1:0")
	plain := opened.Addr("redirect-addr")
	p.issue(90*24*3600, port(plain), port(closed.Addr())) // so only the challenge over plain HTTP can succeed
	p.serve(opened, first)
	eventually(t, "the certificate comes, with no visitor", func() bool { return strings.Contains(p.log.String(), "HTTPS is ready") })

	response, err := p.visit(first.Addr(), http.MethodGet, "https://"+domain+"/sign-in")
	must(t, err)
	if response.ProtoMajor != 2 || response.Header.Get("Strict-Transport-Security") == "" || opened.PublicURL() != "https://"+domain {
		t.Errorf("%s at %s with %v", response.Proto, opened.PublicURL(), response.Header)
	}
	if _, err := p.visit(first.Addr(), http.MethodGet, "https://other.example.test/"); err == nil {
		t.Error("another name got a certificate")
	}
	response, err = p.visit(plain, http.MethodGet, "http://other.example.test//claims?q=a")
	must(t, err)
	if location := response.Header.Get("Location"); location != "https://"+domain+"//claims?q=a" {
		t.Errorf("plain HTTP leads to %q", location)
	}
	if response, err = p.visit(plain, http.MethodPost, "http://"+domain+"/api/mcp"); err != nil || response.StatusCode != http.StatusBadRequest {
		t.Errorf("a post over plain HTTP: %v, %v", response, err)
	}

	p.Close() // the replica must manage without the authority
	p.serve(p.open("off"), second)
	if ours, theirs := p.serial(first.Addr()), p.serial(second.Addr()); ours == "" || ours != theirs {
		t.Errorf("the servers have certificates %q and %q", ours, theirs)
	}
	files, _ := filepath.Glob(filepath.Join(p.data, app.DatabaseFile+"*"))
	var stored []byte
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		stored = append(stored, data...)
	}
	// The last is how the header of a key starts in base64.
	if text := string(stored); !strings.Contains(text, "acme_account") || strings.Contains(text, "PRIVATE KEY") || strings.Contains(text, "LS0tLS1CRUdJTiB") {
		t.Error("the keys are not in the database, or not sealed")
	}
}

func TestTheCertificateRenewsItselfWithNoPort80(t *testing.T) {
	t.Parallel()
	p, listener, closed := newPebble(t), listen(t), listen(t)
	must(t, closed.Close())
	opened := p.open("off")
	p.issue(12, port(closed.Addr()), port(listener.Addr()))
	p.serve(opened, listener)
	var first string
	eventually(t, "there is a certificate", func() bool { first = p.serial(listener.Addr()); return first != "" })
	eventually(t, "there is a new one", func() bool { now := p.serial(listener.Addr()); return now != "" && now != first })
}

func TestADomainThatCannotWorkIsRefused(t *testing.T) {
	t.Parallel()
	config := app.Defaults()
	config.DataDir, config.Server.ACMEDirectory, config.Server.RedirectAddr = t.TempDir(), newPebble(t).URL, "off"
	for _, name := range []string{"https://" + domain, domain + ":443", "localhost", "192.0.2.1", "*.example.test"} {
		mentions(t, opening(t, config, func(c *app.Config) { c.Server.Domain = name }), "--domain must be a bare name")
	}
	mentions(t, opening(t, config, func(c *app.Config) { c.Server.Domain, c.PublicURL = domain, "http://"+domain }), "--public-url must be https://"+domain)
}
