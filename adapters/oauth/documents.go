package oauth

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/adapters/internal/outbound"
	"github.com/claimdesk/claimdesk/modules/connections"
)

const (
	fetchTime = 5 * time.Second
	// documentLifetime is how long a fetched document stands before a consent fetches it again.
	documentLifetime = time.Hour
)

// Documents fetches client ID metadata documents: the description that an app publishes at the address that is its id.
type Documents struct{ client *http.Client }

// NewDocuments reaches public addresses and the allowed ranges. Nil roots means the system's.
func NewDocuments(allowed []string, roots *x509.CertPool) (*Documents, error) {
	guard, err := outbound.NewGuard(allowed)
	client := guard.Client(roots)
	client.Timeout = fetchTime
	return &Documents{client}, err
}

func isDocument(clientID string) bool { return strings.HasPrefix(clientID, "https://") }

func (d *Documents) fetch(ctx context.Context, clientID string) (*connections.Client, error) {
	u, err := url.Parse(clientID)
	if err != nil || u.User != nil || len(u.Path) < 2 || path.Clean(u.Path) != strings.TrimSuffix(u.Path, "/") {
		return nil, refusal("invalid_client", "An address that is a client_id must have a path, with no dot segments and no user name.")
	}
	unreadable := func(why string) error {
		return refusal("invalid_client", "The app's description at "+u.Host+" cannot be used: "+why)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, clientID, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "Claimdesk")
	request.Close = true // fetches are rare
	response, err := d.client.Do(request)
	switch {
	case errors.Is(err, outbound.ErrNotPublic):
		return nil, unreadable("it is not at a public address.")
	case err != nil:
		return nil, unreadable("this server could not fetch it. If the server has no way out to the internet, its operator can set --oauth-no-client-documents.")
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, unreadable(fmt.Sprintf("the answer was %d.", response.StatusCode))
	}
	described, err := readDescription(response.Body)
	switch {
	case err != nil:
		return nil, unreadable(explain(err))
	case described.ID != clientID:
		return nil, unreadable("its client_id is not its own address.")
	case described.AuthMethod != "" && described.AuthMethod != public && !slices.Contains(described.AuthMethods, public):
		return nil, unreadable("it does not offer the token_endpoint_auth_method none.")
	}
	return &connections.Client{ID: clientID, Name: described.Name, RedirectURIs: described.RedirectURIs}, nil
}
