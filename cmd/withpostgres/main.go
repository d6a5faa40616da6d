// Command withpostgres runs a command with a throwaway PostgreSQL that tests can find:
//
//	go run ./cmd/withpostgres go test ./...
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "withpostgres:", err)
		os.Exit(1)
	}
}

func run(command []string) (err error) {
	if len(command) == 0 {
		return errors.New("usage: withpostgres COMMAND [ARGUMENT...]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...) //nolint:gosec // running the given command is the point
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if os.Getenv(pgtemp.URLVariable) != "" {
		return cmd.Run()
	}

	server, err := pgtemp.Start(ctx, "fsync=off", "full_page_writes=off", "wal_level=minimal", "max_wal_senders=0")
	if errors.Is(err, pgtemp.ErrNotInstalled) && os.Getenv("CI") == "" {
		defer fmt.Fprintf(os.Stderr, "\nSKIPPED: every test on PostgreSQL, because %v. They ran on SQLite only.\n", err)
		return cmd.Run()
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop(ctx)) }()
	cmd.Env = append(os.Environ(), pgtemp.URLVariable+"="+server.URL, pgtemp.TemplateVariable+"=claimdesk_template")
	return cmd.Run()
}
