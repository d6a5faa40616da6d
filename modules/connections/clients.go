package connections

import (
	"context"
	"time"
)

// MaxUnapprovedClients bounds what strangers can make the server keep. The oldest go first.
const MaxUnapprovedClients = 5000

const (
	unapprovedLifetime = 7 * day
	// Apps keep their client id long after their tokens have lapsed, and few recover from losing it.
	approvedLifetime = 365 * day
)

// Client is an app that can ask for consent. It belongs to no firm, and holds nothing by itself.
type Client struct {
	ID           string
	Name         string
	RedirectURIs []string `gorm:"column:redirect_uris;serializer:json"`
	// SecretHash is empty for a public client.
	SecretHash string
	// LearnedAt is when it registered, or its document was last fetched.
	LearnedAt time.Time
	Approved  bool
	ExpiresAt time.Time
}

// Learn stores a client. It is pruned unless someone approves it.
func (m *Module) Learn(ctx context.Context, client *Client) error {
	client.LearnedAt = m.Runner.Now()
	client.ExpiresAt = client.LearnedAt.Add(unapprovedLifetime)
	if err := m.Directory.SaveClient(ctx, *client); err != nil {
		return err
	}
	return m.Directory.PruneClients(ctx, client.LearnedAt, MaxUnapprovedClients)
}
