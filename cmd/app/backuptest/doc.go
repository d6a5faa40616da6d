// Package backuptest tests backups, restores and upgrades against the whole app, and holds the stored-data fixture.
package backuptest
