package server

import (
	"context"
	"crypto/tls"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	sealing "github.com/claimdesk/claimdesk/core/vault"
)

// LetsEncrypt is the default certificate authority's ACME directory.
const LetsEncrypt = acme.LetsEncryptURL

// certificateCheck keeps our own retries inside a certificate authority's allowance of failures.
const certificateCheck = 30 * time.Minute

// Vault keeps sealed certificates where every server can read them.
type Vault interface {
	// Certificate returns fs.ErrNotExist for an unknown name.
	Certificate(ctx context.Context, name string) (sealed string, err error)
	KeepCertificate(ctx context.Context, name, sealed string) error
	ForgetCertificate(ctx context.Context, name string) error
}

// HTTPS gets and renews the certificate of one domain.
type HTTPS struct {
	domain  string
	manager *autocert.Manager
}

// NewHTTPS agrees to the authority's terms.
func NewHTTPS(domain string, authority *acme.Client, vault Vault, seal sealing.Vault) *HTTPS {
	only := autocert.HostWhitelist(domain)
	return &HTTPS{domain: domain, manager: &autocert.Manager{
		Prompt: autocert.AcceptTOS, Client: authority, Cache: sealedCache{vault, seal, authority.DirectoryURL + " "},
		HostPolicy: func(ctx context.Context, host string) error { return only(ctx, (&url.URL{Host: host}).Hostname()) },
	}}
}

// Secure returns a port's settings for TLS, and its handler with the header that keeps browsers on HTTPS.
func (h *HTTPS) Secure(port Port) Port {
	next := port.Handler
	port.TLS = h.manager.TLSConfig()
	port.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Strict-Transport-Security", "max-age=31536000")
		next.ServeHTTP(w, r)
	})
	return port
}

// Plain is the handler for port 80. It answers the authority's challenges and sends browsers on.
// It refuses anything with a key, so that a client which is exposing one does not seem to work.
func (h *HTTPS) Plain(publicURL string) http.Handler {
	return h.manager.HTTPHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close") // or net/http would wait for a body that never comes
		if (r.Method != http.MethodGet && r.Method != http.MethodHead) || r.Header.Get("Authorization") != "" {
			http.Error(w, "Use "+publicURL+": plain HTTP is not encrypted.", http.StatusBadRequest)
			return
		}
		target := url.URL{Path: r.URL.Path, RawQuery: r.URL.RawQuery}
		http.Redirect(w, r, publicURL+target.RequestURI(), http.StatusMovedPermanently)
	}))
}

// Tend gets the certificate before the first visitor needs it, and logs how it
// stands, since the library renews in silence. It returns when the context ends.
func (h *HTTPS) Tend(ctx context.Context, log *slog.Logger) {
	hello := &tls.ClientHelloInfo{ServerName: h.domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
	var announced time.Time
	for {
		var certificate *tls.Certificate
		got := make(chan error, 1)
		go func() { // it takes no context, and may take minutes
			var err error
			certificate, err = h.manager.GetCertificate(hello)
			got <- err
		}()
		select {
		case <-ctx.Done():
			return
		case err := <-got:
			const advice = "check that the domain points at this server and that ports 80 and 443 are open"
			switch {
			case err != nil:
				log.ErrorContext(ctx, "no certificate: "+advice, "domain", h.domain, "error", err)
			case Overdue(certificate.Leaf.NotBefore, certificate.Leaf.NotAfter):
				log.ErrorContext(ctx, "the certificate has not been renewed: "+advice, "domain", h.domain, "expires", certificate.Leaf.NotAfter)
			case !announced.Equal(certificate.Leaf.NotAfter):
				announced = certificate.Leaf.NotAfter
				log.InfoContext(ctx, "HTTPS is ready", "domain", h.domain, "expires", announced)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(certificateCheck):
		}
	}
}

// Overdue reports whether a certificate is well past when it should have been renewed.
func Overdue(from, until time.Time) bool {
	return time.Until(until) < min(until.Sub(from)/5, 18*24*time.Hour)
}

// sealedCache is an autocert.Cache. Names start with the authority's, so that
// a trial with a staging one leaves no untrusted certificate in use.
type sealedCache struct {
	vault  Vault
	seal   sealing.Vault
	prefix string
}

func (c sealedCache) Get(ctx context.Context, name string) ([]byte, error) {
	text, err := c.vault.Certificate(ctx, c.prefix+name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, autocert.ErrCacheMiss
	} else if err != nil {
		return nil, err
	}
	data, err := c.seal.Open(text, name)
	if err != nil {
		return nil, autocert.ErrCacheMiss // the secret has been replaced, and so must this be
	}
	return []byte(data), nil
}

func (c sealedCache) Put(ctx context.Context, name string, data []byte) error {
	return c.vault.KeepCertificate(ctx, c.prefix+name, c.seal.Seal(string(data), name))
}

func (c sealedCache) Delete(ctx context.Context, name string) error {
	return c.vault.ForgetCertificate(ctx, c.prefix+name)
}
