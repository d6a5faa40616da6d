package store

import (
	"context"
	"database/sql"
	"io"
	"slices"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/modules/firmplugins"
)

var setupTable = table[firmplugins.Setup]{name: "plugin_setups", noun: "plugin", reach: wholeFirm}

// Plugins implements firmplugins.Store.
type Plugins struct{}

func (Plugins) Setups(ctx context.Context) ([]firmplugins.Setup, error) { return setupTable.list(ctx) }

func (Plugins) Lock(ctx context.Context, name string) (firmplugins.Setup, error) {
	if _, err := (Firms{}).LockFirm(ctx); err != nil {
		return firmplugins.Setup{}, err
	}
	return setupTable.find(ctx, where("name = ?", name))
}

func (s Plugins) Save(ctx context.Context, setup *firmplugins.Setup) error {
	if setup.Version == 0 {
		return s.announce(ctx, setupTable.insert(ctx, setup))
	}
	return s.announce(ctx, setupTable.update(ctx, setup))
}

func (s Plugins) Remove(ctx context.Context, setup *firmplugins.Setup) error {
	return s.announce(ctx, setupTable.remove(ctx, setup))
}

const movePluginsOn = "UPDATE firms SET plugins_version = plugins_version + 1 WHERE "

// announce follows a change, unless that failed.
func (Plugins) announce(ctx context.Context, failure error) error {
	if failure != nil {
		return failure
	}
	h, err := writeHandle(ctx)
	if err != nil {
		return err
	}
	return h.orm.Exec(movePluginsOn+"id = ?", h.firmID()).Error
}

const pluginChunkBytes = 1 << 20

// Plugins implements firmplugins.Shelf.
func (s *System) Plugins(ctx context.Context) (all []firmplugins.Installed, err error) {
	err = s.db.handle(ctx, nil, nil).orm.Raw("SELECT * FROM plugins ORDER BY name").Scan(&all).Error
	return all, err
}

// PluginUsers implements firmplugins.Shelf.
func (s *System) PluginUsers(ctx context.Context, name string) (users []firmplugins.User, err error) {
	err = s.db.handle(ctx, nil, nil).orm.Raw(`SELECT f.id, f.name, p.enabled, p.quarantined
		FROM plugin_setups p JOIN firms f ON f.id = p.firm_id WHERE p.name = ? ORDER BY f.id`, name).Scan(&users).Error
	return users, err
}

// PutPlugin implements firmplugins.Shelf.
func (s *System) PutPlugin(ctx context.Context, plugin firmplugins.Installed, binary []byte) error {
	return s.changePlugin(ctx, plugin.Name, func(orm *gorm.DB) error {
		err := orm.Exec(`INSERT INTO plugins (name, sha256, manifest, installed_at) VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE
			SET sha256 = excluded.sha256, manifest = excluded.manifest, installed_at = excluded.installed_at`,
			plugin.Name, plugin.SHA256, plugin.Manifest, plugin.InstalledAt).Error
		if err == nil {
			err = orm.Exec("DELETE FROM plugin_chunks WHERE name = ?", plugin.Name).Error
		}
		for i, chunk := range slices.Collect(slices.Chunk(binary, pluginChunkBytes)) {
			if err == nil {
				err = orm.Exec("INSERT INTO plugin_chunks (name, position, content) VALUES (?, ?, ?)", plugin.Name, i, chunk).Error
			}
		}
		return err
	})
}

// RemovePlugin implements firmplugins.Shelf.
func (s *System) RemovePlugin(ctx context.Context, name string) error {
	return s.changePlugin(ctx, name, func(orm *gorm.DB) error { return orm.Exec("DELETE FROM plugins WHERE name = ?", name).Error })
}

func (s *System) changePlugin(ctx context.Context, name string, change func(*gorm.DB) error) error {
	return s.db.Write(ctx, func(ctx context.Context) error {
		orm := ctx.Value(handleKey{}).(*handle).orm //nolint:forcetypeassert // Write has just put it there
		if err := orm.Exec(movePluginsOn+"id IN (SELECT firm_id FROM plugin_setups WHERE name = ?)", name).Error; err != nil {
			return err
		}
		return change(orm)
	})
}

// CopyPluginBinary implements pluginhost.Binaries. It is one query, so it never mixes two versions.
func (s *System) CopyPluginBinary(ctx context.Context, name string, to io.Writer) error {
	rows, err := s.db.reader.QueryContext(s.db.reader.context(ctx), "SELECT content FROM plugin_chunks WHERE name = $1 ORDER BY position", name)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var chunk sql.RawBytes
		if err := rows.Scan(&chunk); err != nil {
			return err
		}
		if _, err := to.Write(chunk); err != nil {
			return err
		}
	}
	return rows.Err()
}
