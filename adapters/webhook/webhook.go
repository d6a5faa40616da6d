// Package webhook posts deliveries to their receivers over HTTPS.
package webhook

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/claimdesk/claimdesk/adapters/internal/outbound"
)

// maxAnswer is how much of an answer is read, so that its connection can be used again. None of it is kept.
const maxAnswer = 64 << 10

// Sender implements webhooks.Sender.
type Sender struct {
	outbound.Guard
	client *http.Client
}

// New returns a sender that reaches public addresses and the allowed ranges. It
// trusts the system's certificate authorities, and those in caFile if one is named.
func New(allowed []string, caFile string) (*Sender, error) {
	guard, err := outbound.NewGuard(allowed)
	if err != nil {
		return nil, fmt.Errorf("--webhook-allow: %w", err)
	}
	var roots *x509.CertPool
	if caFile != "" {
		if roots, err = withSystemRoots(caFile); err != nil {
			return nil, fmt.Errorf("--webhook-ca-file: %w", err)
		}
	}
	return &Sender{Guard: guard, client: guard.Client(roots)}, nil
}

func withSystemRoots(file string) (*x509.CertPool, error) {
	certificates, err := os.ReadFile(file) //nolint:gosec // the operator chose the file
	if err != nil {
		return nil, err
	}
	roots, err := x509.SystemCertPool()
	if err == nil && !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("%s holds no certificate in PEM form", file)
	}
	return roots, err
}

// Post implements webhooks.Sender.
func (s *Sender) Post(ctx context.Context, address string, headers map[string]string, body string) (status int, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Claimdesk")
	for name, value := range headers {
		request.Header[name] = []string{value} // Set would change the name's case
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, discreet(err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswer) // the status is the whole answer
	return response.StatusCode, nil
}

// discreet leaves out the addresses in a failure, which tell of the server's own network: its resolver, or its end of a connection.
func discreet(err error) error {
	if errors.Is(err, outbound.ErrNotPublic) {
		return fmt.Errorf("the URL %w", outbound.ErrNotPublic)
	}
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("DNS could not find %s", failure.Name)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// Close drops the connections that are kept for reuse.
func (s *Sender) Close() error {
	s.client.CloseIdleConnections()
	return nil
}
