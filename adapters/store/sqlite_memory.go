package store

import (
	"modernc.org/libc"
	"modernc.org/libc/sys/types"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// All connections draw on one cache, whose size is the sum of theirs.
	writerPages = 2500
	readerPages = 250
	// spillPages is how many changed pages a write may hold before they start going to the log.
	spillPages = 10_000
	// slotBytes holds a page and SQLite's notes on it.
	slotBytes = 4096 + 320
)

// ReserveSQLiteCache gives SQLite its page cache in one piece, which is worth a server's while. Otherwise each
// page is allocated by itself and rounded up to twice its size. It does nothing once a database has been opened.
func ReserveSQLiteCache() {
	slots := int32(writerPages + readerPages*readerCount()) //nolint:gosec // at most a few hundred for each core
	tls := libc.NewTLS()
	defer tls.Close()
	memory := libc.Xmalloc(tls, types.Size_t(slots)*slotBytes)
	args := libc.NewVaList(memory, int32(slotBytes), slots)
	defer libc.Xfree(tls, args)
	if sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_PAGECACHE, args) != sqlite3.SQLITE_OK {
		libc.Xfree(tls, memory)
	}
}
