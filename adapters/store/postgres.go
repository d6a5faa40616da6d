package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
	gormpostgres "gorm.io/driver/postgres"
)

const (
	postgresConnections = 20
	// postgresShare is how many of them one firm can take.
	postgresShare = 15
	// writeAttempts is how often a write is tried when it loses a deadlock or a race for a row.
	writeAttempts = 5
	// schemaLockID is Claimdesk's advisory lock for migrations.
	schemaLockID = 0x636c61696d
)

type postgres struct {
	// own is for the one connection outside the pool, which Attend opens.
	own          *pgx.ConnConfig
	setup        atomic.Pointer[Setup]
	lines        lines
	watcher      sync.WaitGroup
	stopWatching func()
}

// OpenPostgres connects to a PostgreSQL database.
func OpenPostgres(ctx context.Context, url string) (*DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, errors.New("the database URL must look like postgres://user:password@host/database") // err may quote the password
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	config.RuntimeParams["jit"] = "off" // compiling costs more than any of our queries
	dialect := &postgres{own: config.Copy(), stopWatching: func() {}}
	config.DialFunc = dialect.lines.through(config.DialFunc)
	connections := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(_ context.Context, c *pgx.Conn) error {
		c.TypeMap().RegisterType(&pgtype.Type{
			Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
		})
		return nil
	}))
	connections.SetMaxOpenConns(postgresConnections)
	connections.SetMaxIdleConns(postgresConnections)

	p := &pool{DB: connections, perFirm: postgresShare}
	db := &DB{dialect: dialect, reader: p, writer: p}
	if err = db.Ping(ctx); err == nil {
		db.orm, err = openORM(gormpostgres.New(gormpostgres.Config{Conn: connections}))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("connect to PostgreSQL: %w", err), db.Close())
	}
	return db, nil
}

func (*postgres) name() string { return "postgres" }

func (p *postgres) close() {
	p.stopWatching()
	p.watcher.Wait()
}

// rowLock lets other writers add rows that refer to the locked one.
func (*postgres) rowLock() string { return "NO KEY UPDATE" }

func (*postgres) lockSchema(ctx context.Context, pool *sql.DB) (func() error, error) {
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	if _, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", int64(schemaLockID)); err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return tx.Rollback, nil
}

func (p *postgres) write(ctx context.Context, db *DB, work func(context.Context) error) (err error) {
	for range writeAttempts {
		err = p.attempt(ctx, db, work)
		const deadlock = "40P01"
		if failure, ok := errors.AsType[*pgconn.PgError](err); (!ok || failure.Code != deadlock) && !errors.Is(err, errStale) {
			break
		}
	}
	return err
}

func (*postgres) attempt(ctx context.Context, db *DB, work func(context.Context) error) error {
	tx, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // a no-op after Commit
	if err := db.runIn(ctx, tx, work); err != nil {
		return err
	}
	return tx.Commit()
}
