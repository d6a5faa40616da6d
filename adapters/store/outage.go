package store

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	modernc "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/claimdesk/claimdesk/core"
)

// explain gives an outage or a full disk its own code. Any other error is returned as it is.
func (p *pool) explain(err error) error {
	if !core.Is(err, core.Internal) {
		return err
	}
	recognise := postgresOutage
	if p.embedded {
		recognise = sqliteOutage
	}
	if outage := recognise(err); outage != nil {
		return fmt.Errorf("database: %w", outage)
	}
	return err
}

func sqliteOutage(err error) *core.Error {
	failure, ok := errors.AsType[*modernc.Error](err)
	if !ok {
		return nil
	}
	const primary = 0xff // the rest of a code is detail
	switch code := failure.Code(); {
	case code == sqlite3.SQLITE_FULL, code == sqlite3.SQLITE_IOERR_WRITE, code == sqlite3.SQLITE_IOERR_SHMSIZE: // a quota shows as the last two
		return core.DiskFull(err)
	case code&primary == sqlite3.SQLITE_BUSY, code&primary == sqlite3.SQLITE_IOERR, code&primary == sqlite3.SQLITE_CANTOPEN:
		return core.Unreachable(err)
	}
	return nil
}

func postgresOutage(err error) *core.Error {
	const diskFull, readOnlyStandby, connectionClass, shutdownClass = "53100", "25006", "08", "57P"
	if is[*pgconn.ConnectError](err) {
		return core.Unreachable(err)
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch code := failure.Code; {
		case code == diskFull:
			return core.DiskFull(err)
		case code == readOnlyStandby, strings.HasPrefix(code, connectionClass), strings.HasPrefix(code, shutdownClass):
			return core.Unreachable(err)
		}
		return nil
	}
	if is[*net.OpError](err) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) {
		return core.Unreachable(err)
	}
	return nil
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// explainedRow is a row that is read outside DB.Read.
type explainedRow struct {
	*sql.Row
	pool *pool
}

func (r explainedRow) Scan(into ...any) error { return r.pool.explain(r.Row.Scan(into...)) }
