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
	// Each connection has a store of small blocks, which its kept statements also draw on.
	blockBytes, blocks = 256, 3000
)

// ReserveSQLiteMemory gives SQLite its memory in large pieces, which is worth a server's while. Otherwise each page is rounded
// up to twice its size, and each value that is read takes a lock that all connections share. It does nothing once a database is open.
func ReserveSQLiteMemory() {
	tls := libc.NewTLS()
	defer tls.Close()
	configure := func(option int32, args uintptr) bool {
		defer libc.Xfree(tls, args)
		return sqlite3.Xsqlite3_config(tls, option, args) == sqlite3.SQLITE_OK
	}
	if configure(sqlite3.SQLITE_CONFIG_LOOKASIDE, libc.NewVaList(int32(blockBytes), int32(blocks))) {
		slots := int32(writerPages + readerPages*readerCount())                                                                               //nolint:gosec // a few hundred for each core
		configure(sqlite3.SQLITE_CONFIG_PAGECACHE, libc.NewVaList(libc.Xmalloc(tls, types.Size_t(slots)*slotBytes), int32(slotBytes), slots)) //nolint:gosec // positive
	}
}
