package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io/fs"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core/op"
)

// SecretMark returns the mark of the database's secret, or "" if it has none yet.
func (s *System) SecretMark(ctx context.Context) (mark string, err error) {
	err = s.row(ctx, "SELECT coalesce(max(mark), '') FROM secret_mark").Scan(&mark)
	return mark, err
}

// MarkSecret records a mark, unless there is one that is not to be replaced. It returns the one that stands.
func (s *System) MarkSecret(ctx context.Context, mark string, replace bool) (string, error) {
	if err := s.write(ctx, func(orm *gorm.DB) error {
		return orm.Exec("INSERT INTO secret_mark (single, mark) VALUES (1, ?) ON CONFLICT (single) DO UPDATE SET mark = excluded.mark WHERE ?", mark, replace).Error
	}); err != nil {
		return "", err
	}
	return s.SecretMark(ctx)
}

// Certificate returns what is kept under a name, or fs.ErrNotExist.
func (s *System) Certificate(ctx context.Context, name string) (sealed string, err error) {
	if err = s.row(ctx, "SELECT sealed FROM certificates WHERE name = $1", name).Scan(&sealed); errors.Is(err, sql.ErrNoRows) {
		err = fs.ErrNotExist
	}
	return sealed, err
}

// KeepCertificate replaces what is kept under a name.
func (s *System) KeepCertificate(ctx context.Context, name, sealed string) error {
	return s.write(ctx, func(orm *gorm.DB) error {
		return orm.Exec("INSERT INTO certificates (name, sealed) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET sealed = excluded.sealed", name, sealed).Error
	})
}

// ForgetCertificate removes what is kept under a name, if anything is.
func (s *System) ForgetCertificate(ctx context.Context, name string) error {
	return s.write(ctx, func(orm *gorm.DB) error { return orm.Exec("DELETE FROM certificates WHERE name = ?", name).Error })
}

// ChangeWindow implements op.Windows, on PostgreSQL only.
func (s *System) ChangeWindow(ctx context.Context, botID string, change func(*op.Window)) error {
	return s.write(ctx, func(orm *gorm.DB) error {
		var seconds []byte
		var window op.Window
		err := orm.Raw(`INSERT INTO rate_windows (bot_id, seconds) VALUES (?, '[]')
			ON CONFLICT (bot_id) DO UPDATE SET bot_id = excluded.bot_id RETURNING seconds`, botID).Row().Scan(&seconds) // which locks the row
		if err == nil {
			err = json.Unmarshal(seconds, &window)
		}
		if err != nil {
			return err
		}
		change(&window)
		if seconds, err = json.Marshal(window); err != nil {
			return err
		}
		return orm.Exec("UPDATE rate_windows SET seconds = ? WHERE bot_id = ?", string(seconds), botID).Error
	})
}

// Installation returns the mark that Install made.
func (s *System) Installation(ctx context.Context) (in Installation, err error) {
	err = s.row(ctx, "SELECT id, demo FROM installation").Scan(&in.ID, &in.Demo)
	return in, err
}

// Examine commits a write that changes nothing, and on SQLite looks the file over for damage.
func (s *System) Examine(ctx context.Context) error {
	if err := s.write(ctx, func(orm *gorm.DB) error {
		const flip = "UPDATE installation SET demo = NOT demo" // twice, since SQLite skips the disk for a row that is set to what it was
		return errors.Join(orm.Exec(flip).Error, orm.Exec(flip).Error)
	}); err != nil || !s.db.reader.embedded {
		return err
	}
	var verdict string
	if err := s.row(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return errors.New("the file is damaged, so restore a backup: " + verdict)
}
