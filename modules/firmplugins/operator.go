package firmplugins

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// MaxBinaryBytes bounds what Install takes.
const MaxBinaryBytes = 128 << 20

// Listing is an installed plugin as the operator sees it.
type Listing struct {
	Name        string    `json:"name"`
	Version     string    `json:"version"`
	Description string    `json:"description"`
	SHA256      string    `json:"sha256"`
	InstalledAt time.Time `json:"installed_at"`
	Tools       []string  `json:"tools"`
	Firms       []User    `json:"firms"`
}

// Install runs a binary to learn its manifest, and then is Shelve.
func (m *Module) Install(ctx context.Context, binary []byte) (Listing, error) {
	if len(binary) > MaxBinaryBytes {
		return Listing{}, core.Errorf(core.TooLarge, "Nothing was installed: a plugin can be at most %d MiB.", MaxBinaryBytes>>20)
	}
	manifest, err := m.Host.Describe(ctx, binary)
	if fault, ok := errors.AsType[*Fault](err); ok {
		return Listing{}, core.Errorf(fault.Code, "Nothing was installed: the program %s.", fault.Reason)
	} else if err != nil {
		return Listing{}, err
	}
	return m.Shelve(ctx, manifest, binary)
}

// Shelve checks a manifest, and stores it with the binary and its hash. A new
// version keeps each firm's grant and options, and lifts any quarantine.
func (m *Module) Shelve(ctx context.Context, manifest json.RawMessage, binary []byte) (Listing, error) {
	sum := sha256.Sum256(binary)
	installed := Installed{SHA256: hex.EncodeToString(sum[:]), Manifest: string(manifest), InstalledAt: m.Runner.Now()}
	plugin, err := compile(installed)
	if err != nil {
		return Listing{}, core.Errorf(core.PluginInvalid, "Nothing was installed: the plugin's declaration is not valid.\n%.4000v", err)
	}
	installed.Name = plugin.Name
	if err := m.Shelf.PutPlugin(ctx, installed, binary); err != nil {
		return Listing{}, err
	}
	err = m.inEachFirm(ctx, "install_plugin", plugin.Name, func(ctx context.Context, setup *Setup) error {
		setup.Health = Health{}
		return m.Store.Save(ctx, setup)
	})
	if err != nil {
		return Listing{}, err
	}
	return m.listing(ctx, installed)
}

// Remove deletes a plugin, with every firm's grant, options and secrets, so
// that none passes to a later plugin of the same name. It returns what there was.
func (m *Module) Remove(ctx context.Context, name string) (Listing, error) {
	installed, err := m.installed(ctx, name)
	if err != nil {
		return Listing{}, err
	}
	was, err := m.listing(ctx, installed)
	if err == nil {
		err = m.inEachFirm(ctx, "remove_plugin", name, m.Store.Remove)
	}
	if err != nil {
		return Listing{}, err
	}
	return was, m.Shelf.RemovePlugin(ctx, name)
}

// Listings returns every installed plugin.
func (m *Module) Listings(ctx context.Context) (core.Page[Listing], error) {
	installed, err := m.Shelf.Plugins(ctx)
	all := make([]Listing, len(installed))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = m.listing(ctx, installed[i])
	}
	return core.Whole(all), err
}

// Specs returns every installed tool's declaration, for a policy to name.
func (m *Module) Specs(ctx context.Context) (specs []*op.Spec, err error) {
	plugins, err := m.plugins(ctx)
	for _, plugin := range plugins {
		for i := range plugin.Tools {
			specs = append(specs, &plugin.Tools[i].spec)
		}
	}
	return specs, err
}

// listing does not check the manifest, so that a plugin can be removed whatever it holds.
func (m *Module) listing(ctx context.Context, installed Installed) (Listing, error) {
	var manifest plugin
	if err := json.Unmarshal([]byte(installed.Manifest), &manifest); err != nil {
		return Listing{}, err
	}
	users, err := m.Shelf.PluginUsers(ctx, installed.Name)
	out := Listing{
		Name: installed.Name, Version: manifest.Version, Description: manifest.Description,
		SHA256: installed.SHA256, InstalledAt: installed.InstalledAt.UTC(), Firms: core.NonNil(users),
	}
	for _, t := range manifest.Tools {
		out.Tools = append(out.Tools, installed.Name+"-"+t.Name)
	}
	return out, err
}

func (m *Module) installed(ctx context.Context, name string) (Installed, error) {
	all, err := m.Shelf.Plugins(ctx)
	if err != nil {
		return Installed{}, err
	}
	names := make([]string, len(all))
	for i, one := range all {
		names[i] = one.Name
	}
	if i := slices.Index(names, name); i >= 0 {
		return all[i], nil
	}
	if len(all) == 0 {
		return Installed{}, core.Errorf(core.NotFound, "No plugin is installed. Whoever runs this server can add one with claimdesk plugin install.")
	}
	return Installed{}, core.Errorf(core.NotFound, "No such plugin. This server has %s.", strings.Join(names, ", "))
}

// inEachFirm works on every setup of a plugin, audited in its firm as the operator's act.
func (m *Module) inEachFirm(ctx context.Context, act, name string, work func(context.Context, *Setup) error) error {
	users, err := m.Shelf.PluginUsers(ctx, name)
	if err != nil {
		return err
	}
	for _, user := range users {
		system, err := m.Actors.System(ctx, user.ID)
		if err == nil {
			err = m.edit(ctx, ports.Operator(system.Firm), act, name, work)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
