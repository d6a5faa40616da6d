package store

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// presenceName starts the application_name of each server's own connection.
	presenceName = "claimdesk server "
	pulseEvery   = time.Second
	// departureTime is how long PostgreSQL may go on listing a server that has just stopped.
	departureTime = 2 * time.Second
)

// Setup has a mark for each thing that a database's servers must share. Marks
// are up to 12 letters and digits, since PostgreSQL cuts a name at 63 bytes.
type Setup struct{ Documents, Rules, Policy string }

func (s Setup) name() string { return presenceName + s.Documents + " " + s.Rules + " " + s.Policy }

// Attend lists this process among a PostgreSQL database's servers until Close, and returns
// what Setups does. From then on, a database that stops answering fails its callers and does not keep them waiting.
func (db *DB) Attend(ctx context.Context, setup Setup) ([]Setup, error) {
	p, ok := db.dialect.(*postgres)
	if !ok {
		return nil, nil
	}
	p.setup.Store(&setup)
	own, err := p.connectOwn(ctx)
	if err != nil {
		return nil, err
	}
	watching, stop := context.WithCancel(context.WithoutCancel(ctx))
	p.stopWatching = stop
	p.watcher.Go(func() { p.watch(watching, own) })

	for giveUp := time.Now().Add(departureTime); ; time.Sleep(departureTime / 20) {
		if setups, err := db.Setups(ctx); err != nil || len(setups) <= 1 || time.Now().After(giveUp) {
			return setups, err
		}
	}
}

// AnnouncePolicy changes the policy's mark of a process that attends, from its next pulse.
func (db *DB) AnnouncePolicy(mark string) {
	if p, ok := db.dialect.(*postgres); ok && p.setup.Load() != nil {
		setup := *p.setup.Load()
		setup.Policy = mark
		p.setup.Store(&setup)
	}
}

// Setups returns each different set-up among the servers that are running. SQLite has none.
func (db *DB) Setups(ctx context.Context) (setups []Setup, _ error) {
	if _, ok := db.dialect.(*postgres); !ok {
		return nil, nil
	}
	rows, err := db.reader.QueryContext(ctx, `SELECT split_part(marks, ' ', 1), split_part(marks, ' ', 2), split_part(marks, ' ', 3)
		FROM (SELECT DISTINCT substr(application_name, length($1::text) + 1) AS marks FROM pg_stat_activity
			WHERE datname = current_database() AND starts_with(application_name, $1::text)) AS servers`, presenceName)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var s Setup
		if err := rows.Scan(&s.Documents, &s.Rules, &s.Policy); err != nil {
			return nil, err
		}
		setups = append(setups, s)
	}
	return setups, rows.Err()
}

// connectOwn asks PostgreSQL to notice within a minute, and not hours, that this machine has vanished.
func (p *postgres) connectOwn(ctx context.Context) (*pgx.Conn, error) {
	p.own.RuntimeParams["application_name"] = p.setup.Load().name()
	own, err := pgx.ConnectConfig(ctx, p.own)
	if err != nil {
		return nil, err
	}
	if _, err := own.Exec(ctx, "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"); err != nil {
		return nil, errors.Join(err, own.Close(ctx))
	}
	return own, nil
}

// watch tells a silent database from a slow query, which a time limit on queries could not.
func (p *postgres) watch(ctx context.Context, own *pgx.Conn) {
	for ticks := time.Tick(pulseEvery); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			if own != nil {
				_ = own.Close(ctx) // the socket closes whatever the database says
			}
			return
		}
		pulse, cancel := context.WithTimeout(ctx, p.own.ConnectTimeout)
		var err error
		if own == nil || own.IsClosed() {
			own, err = p.connectOwn(pulse)
		} else {
			_, err = own.Exec(pulse, "SELECT set_config('application_name', $1, false)", p.setup.Load().name())
		}
		if ctx.Err() == nil { // pgx also calls it a timeout when a pulse begins just as we stop
			p.lines.setSilent(pgconn.Timeout(err) || (err != nil && errors.Is(pulse.Err(), context.DeadlineExceeded)))
		}
		cancel()
	}
}

var errSilent = errors.New("the database has stopped answering")

// lines are the pool's sockets. Closing them frees everyone who waits for an answer.
type lines struct {
	open   sync.Map // of *line
	silent atomic.Bool
}

type line struct {
	net.Conn
	among *lines
}

func (l *line) Close() error {
	l.among.open.Delete(l)
	return l.Conn.Close()
}

func (ls *lines) through(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if ls.silent.Load() {
			return nil, errSilent
		}
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		l := &line{conn, ls}
		ls.open.Store(l, nil)
		return l, nil
	}
}

func (ls *lines) setSilent(silent bool) {
	if ls.silent.Store(silent); !silent {
		return
	}
	for l := range ls.open.Range {
		_ = l.(*line).Close() //nolint:forcetypeassert // nothing else is stored
	}
}
