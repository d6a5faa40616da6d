package pgtemp

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"strings"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
)

// TemplateVariable is set while the server lasts for only one run of the tests, so that a template kept on it cannot go stale.
const TemplateVariable = "CLAIMDESK_TEST_POSTGRES_TEMPLATE"

// NewDatabase makes an empty database on a server, and returns its URL and the way to drop it.
func NewDatabase(ctx context.Context, serverURL string) (databaseURL string, drop func() error, err error) {
	return create(ctx, serverURL, randomName(), "template1")
}

// NewCopy is NewDatabase, from a template that the first caller in any process fills.
// Without TemplateVariable the database is empty.
func NewCopy(ctx context.Context, serverURL string, fill func(databaseURL string) error) (databaseURL string, drop func() error, err error) {
	template := os.Getenv(TemplateVariable)
	if template == "" {
		return NewDatabase(ctx, serverURL)
	}
	err = session(ctx, serverURL, func(conn *sql.Conn) error {
		if _, err := conn.ExecContext(ctx, "SELECT pg_advisory_lock(hashtext($1))", template); err != nil {
			return err
		}
		var exists bool
		if err := conn.QueryRowContext(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", template).Scan(&exists); err != nil || exists {
			return err
		}
		templateURL, drop, err := create(ctx, serverURL, template, "template1")
		if err != nil {
			return err
		}
		if err := fill(templateURL); err != nil {
			return errors.Join(err, drop())
		}
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	return create(ctx, serverURL, randomName(), template)
}

func randomName() string { return "claimdesk_" + strings.ToLower(rand.Text()) }

func create(ctx context.Context, serverURL, name, template string) (databaseURL string, drop func() error, err error) {
	address, err := url.Parse(serverURL)
	if err != nil {
		return "", nil, err
	}
	address.Path, ctx = "/"+name, context.WithoutCancel(ctx)
	execute := func(statement string) error {
		return session(ctx, serverURL, func(conn *sql.Conn) error {
			_, err := conn.ExecContext(ctx, statement)
			return err
		})
	}
	drop = func() error { return execute("DROP DATABASE " + name + " WITH (FORCE)") }
	return address.String(), drop, execute("CREATE DATABASE " + name + " TEMPLATE " + template)
}

// session works on one connection, whose locks end with it.
func session(ctx context.Context, serverURL string, work func(*sql.Conn) error) error {
	db, err := sql.Open("pgx", serverURL)
	if err != nil {
		return err
	}
	conn, err := db.Conn(ctx)
	if err == nil {
		err = errors.Join(work(conn), conn.Close())
	}
	return errors.Join(err, db.Close())
}
