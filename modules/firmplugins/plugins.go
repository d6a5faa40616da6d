// Package firmplugins adds plugins' tools to the catalogue of each firm that enables them.
//
// The operator installs a binary for the whole server. A firm's owner enables
// it, grants it areas and sets its options. All of that, and how the plugin has
// been failing, is in the database, so every replica agrees.
package firmplugins

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/core/vault"
	"github.com/claimdesk/claimdesk/ports"
)

// Installed is a plugin that the server has.
type Installed struct {
	Name        string
	SHA256      string `gorm:"column:sha256"`
	Manifest    string
	InstalledAt time.Time
}

// Setup is what one firm has made of a plugin.
type Setup struct {
	core.Record
	Name    string
	Enabled bool
	Access  core.Access `gorm:"serializer:json"`
	// Options are as the owner typed them, since a later version may read them differently.
	Options map[string]string `gorm:"serializer:json"`
	Secrets map[string]string `gorm:"serializer:json" audit:"secret"`
	Health
}

// Health is how a plugin has been failing in a firm.
type Health struct {
	Quarantined    bool `json:"-"`
	FailuresInARow int  `json:"failures_in_a_row" gorm:"column:failures_in_a_row" audit:"-"`
	// Failure and FailedAt are of the latest, and outlast a success.
	Failure  string     `json:"last_failure" audit:"-"`
	FailedAt *time.Time `json:"last_failed_at" audit:"-"`
}

// Store keeps the setups of the caller's firm.
type Store interface {
	Setups(ctx context.Context) ([]Setup, error)
	// Lock returns a plugin's setup, or NotFound, and holds other changes to the firm's plugins until the commit.
	Lock(ctx context.Context, name string) (Setup, error)
	// Save and Remove also move core.Firm.PluginsVersion on.
	Save(ctx context.Context, setup *Setup) error
	Remove(ctx context.Context, setup *Setup) error
}

// Shelf keeps what is installed, for all firms. Changing it moves on the PluginsVersion of each firm that has a setup of that plugin.
type Shelf interface {
	Plugins(ctx context.Context) ([]Installed, error)
	// PutPlugin replaces any plugin of the same name.
	PutPlugin(ctx context.Context, plugin Installed, binary []byte) error
	// RemovePlugin takes its setups with it.
	RemovePlugin(ctx context.Context, name string) error
	// PluginUsers lists the firms that have a setup of a plugin.
	PluginUsers(ctx context.Context, name string) ([]User, error)
}

// User is a firm that has set a plugin up.
type User struct {
	core.Ref
	Enabled     bool `json:"enabled"`
	Quarantined bool `json:"quarantined"`
}

// Module implements op.Overlay, the owner's operations and the operator's commands.
type Module struct {
	Store  Store
	Shelf  Shelf
	Host   Host
	Vault  vault.Vault
	Actors ports.Actors
	Runner *op.Runner
	Log    *slog.Logger

	overlays sync.Map // firm id to *overlay
}

// Operations returns the module's part of the catalogue.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{
		op.New(listPlugins, m.list),
		op.New(enablePlugin, m.enable),
		op.New(disablePlugin, m.disable),
		op.New(setOption, m.setOption),
		op.New(setSecret, m.setSecret),
	}
}

// Host runs binaries. What goes wrong with one is a *Fault.
type Host interface {
	// Describe returns a binary's manifest, unchecked.
	Describe(ctx context.Context, binary []byte) (json.RawMessage, error)
	// Call starts the firm's process if need be, and returns the tool's result, unchecked, or its refusal.
	Call(ctx context.Context, call Call) (json.RawMessage, error)
	// Keep stops the firm's other processes, once their calls are over.
	Keep(firmID string, wanted []Launch)
	// Firms returns the ids of those that have a process.
	Firms() []string
}

// Call is one use of a tool.
type Call struct {
	Launch
	Tool     string
	Input    json.RawMessage
	Timeout  time.Duration
	Firm     string
	Today    core.Date
	Callback Callback
}

// Callback runs an operation for a plugin.
type Callback func(ctx context.Context, operation, step string, input json.RawMessage) (json.RawMessage, error)

// Fault is a plugin's breakdown, as against an answer that refuses.
type Fault struct {
	Code core.Code
	// Reason continues a sentence that begins with the plugin, and is safe to show.
	Reason string
	// Echo marks a fault of a process that has been blamed already, through another call.
	Echo bool
}

func (f *Fault) Error() string { return "the plugin " + f.Reason }
