// Package connections keeps the apps that people have let act as a bot, with
// the codes and tokens that each holds. The OAuth protocol itself is an adapter.
package connections

import (
	"context"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// Connection is one person's consent for one app to act as one bot. Removing it ends all its tokens.
type Connection struct {
	core.Record
	BotID      string `json:"bot_id"`
	MemberID   string `json:"approved_by_id"`
	ApprovedBy string `json:"approved_by" gorm:"->"`
	ClientID   string `json:"client_id"`
	AppName    string `json:"app_name"`
	// Destination is where the person was told that the answer would go.
	Destination string `json:"destination"`
	// Resource is the only address at which the tokens work.
	Resource string `json:"-" audit:"-"`
	// RenewedAt is when the app last got tokens, and nil until it first has.
	RenewedAt *time.Time `json:"renewed_at" audit:"-"`
	ExpiresAt time.Time  `json:"expires_at" audit:"-"`
}

// Store keeps the connections of the caller's firm. Expired ones are not found.
type Store interface {
	Connection(ctx context.Context, id string) (Connection, error)
	Connections(ctx context.Context, botID string, page core.PageQuery) (core.Page[Connection], error)
	Insert(ctx context.Context, connection *Connection) error
	Remove(ctx context.Context, connection *Connection) error
	// Renew notes that the app has got tokens, and keeps the connection until a time.
	Renew(ctx context.Context, id string, until time.Time) error
	// KeepClient marks a client as approved, and keeps it until a time.
	KeepClient(ctx context.Context, id string, until time.Time) error

	InsertTokens(ctx context.Context, tokens []Token) error
	// UseToken notes a token's first use, and returns it as it was before.
	UseToken(ctx context.Context, hash string) (Token, error)
	// Sweep deletes the connections and tokens that have expired.
	Sweep(ctx context.Context) error
}

// Directory does what comes before a firm is known. Each lookup returns nil for what it does not have.
type Directory interface {
	Client(ctx context.Context, id string) (*Client, error)
	// SaveClient adds a client, or replaces the description of one that it has.
	SaveClient(ctx context.Context, client Client) error
	// PruneClients deletes expired clients, and all but so many of the newest that nobody has approved.
	PruneClients(ctx context.Context, now time.Time, unapproved int) error
	Token(ctx context.Context, kind Kind, hash string) (*Held, error)
	// BotByToken returns an access token's bot, if it is enabled, in one query.
	BotByToken(ctx context.Context, hash string) (bot *core.Actor, resource string, expires time.Time, err error)
}

// Module implements the operations on connected apps, and keeps their clients and tokens.
type Module struct {
	Store     Store
	Directory Directory
	Bots      ports.Bots
	Runner    *op.Runner
	// Resource is the MCP endpoint's public address.
	Resource string
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{op.New(connectApp, m.connect), op.New(listApps, m.list), op.New(disconnectApp, m.disconnect)}
}

// Chore purges what has expired.
func (m *Module) Chore() ports.Chore {
	const name = "purge_connections"
	return ports.Chore{Name: name, Every: time.Hour, Run: func(ctx context.Context, actor *core.Actor) error {
		if err := m.Runner.Write(ctx, actor, &op.Spec{Name: name}, m.Store.Sweep); err != nil {
			return err
		}
		return m.Directory.PruneClients(ctx, m.Runner.Now(), MaxUnapprovedClients)
	}}
}

// Every member reaches these operations. Which bots they reach in them is for ports.Bots to say.
var anyMember = op.In(core.AreaAccount)

var connectApp = op.Spec{
	Name: "connect_app", Title: "Connect an app",
	Description: "Records your consent for an app to act as a bot. The consent page calls it, and then hands the app its code.",
	Kind:        op.Write, Areas: anyMember,
}

// Applicant is the app that asks, as the protocol has established it.
type Applicant struct {
	ClientID    string `json:"client" is:"required,max=500" doc:"Its OAuth client id."`
	AppName     string `json:"app_name" is:"required,max=100"`
	Destination string `json:"destination" is:"required,max=1000"`
}

type connectInput struct {
	Applicant
	ports.BotChoice
}

func (m *Module) connect(ctx context.Context, in connectInput) (connection Connection, err error) {
	connection = Connection{
		MemberID: core.ActorOf(ctx).ID, ClientID: in.ClientID, AppName: in.AppName, Destination: in.Destination,
		Resource: m.Resource, ExpiresAt: core.Now(ctx).Add(Code.Lifetime()),
	}
	if connection.BotID, err = m.Bots.Lend(ctx, in.BotChoice); err != nil {
		return connection, err
	}
	err = m.Store.Insert(ctx, &connection)
	return connection, err
}

var listApps = op.Spec{
	Name: "list_connected_apps", Title: "List connected apps",
	Description: "The apps that act as a bot through OAuth, newest first, with who approved each.",
	Kind:        op.Read, Areas: anyMember,
	Model: core.NewModel("connected_apps", "Apps that act as a bot.",
		core.TextField("app_name"), core.TextField("destination"), core.TimeField("renewed_at").OrNone(), core.TimeField("expires_at")),
}

type listInput struct {
	BotID string `json:"bot_id" is:"required"`
	core.PageQuery
}

func (m *Module) list(ctx context.Context, in listInput) (page core.Page[Connection], err error) {
	if err := m.Bots.CheckKeeper(ctx, in.BotID, core.Read); err != nil {
		return page, err
	}
	return m.Store.Connections(ctx, in.BotID, in.PageQuery)
}

var disconnectApp = op.Spec{
	Name: "disconnect_app", Title: "Disconnect an app",
	Description: "Ends a connected app's tokens at once. The bot, its key and its other apps carry on.",
	Kind:        op.Write, Areas: anyMember,
}

type connectionRef struct {
	ConnectionID string `json:"connection_id" is:"required"`
}

func (m *Module) disconnect(ctx context.Context, in connectionRef) (Connection, error) {
	connection, err := m.Store.Connection(ctx, in.ConnectionID)
	if err == nil {
		err = m.Bots.CheckKeeper(ctx, connection.BotID, core.Write)
	}
	if err != nil {
		return connection, err
	}
	return connection, m.Store.Remove(ctx, &connection)
}
