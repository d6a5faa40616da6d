package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/pgtemp"
)

const (
	owner    = "owner@example.com"
	password = "correct horse battery"
)

// site is one installation with one firm, all on loopback and in a folder of its own.
type site struct {
	options
	dir string
	// settings are the flags that its servers share.
	settings []string
	servers  []*server
	postgres *pgtemp.Server
	receiver *receiver
	client   *client
	log      logBuffer
	closers  []func() error
}

// isolate keeps the caller's own settings and cloud account away from the servers.
func isolate() (err error) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "CLAIMDESK_") || strings.HasPrefix(name, "AWS_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

func onSQLite(_ context.Context, s *site) error {
	s.addServer()
	return nil
}

// onPostgres makes two replicas that share no folder.
func onPostgres(ctx context.Context, s *site) (err error) {
	if s.postgres, err = pgtemp.Start(ctx); err != nil {
		return err
	}
	s.closers = append(s.closers, func() error { return s.postgres.Stop(ctx) })
	buckets := s3mem.New()
	s3 := httptest.NewServer(gofakes3.New(buckets).Server())
	s.closers = append(s.closers, func() error { s3.Close(); return nil })
	s.settings = append(s.settings, "--database-url", s.postgres.URL, "--secret", rand.Text()+rand.Text(),
		"--blob-url", "s3://claims?region=us-east-1&use_path_style=true&endpoint="+s3.URL)
	s.addServer()
	s.addServer()
	return buckets.CreateBucket("claims")
}

func (s *site) addServer() {
	data := filepath.Join(s.dir, fmt.Sprint("data", len(s.servers)))
	added := &server{binary: s.binary, flags: slices.Concat(s.settings, []string{"--data", data}), log: &s.log}
	s.servers, s.closers = append(s.servers, added), append(s.closers, added.stop)
}

// newSite returns a site to close even with an error.
func newSite(ctx context.Context, o options, build func(context.Context, *site) error) (s *site, err error) {
	s = &site{options: o}
	if s.dir, err = os.MkdirTemp("", "claimdesk-chaos-"); err != nil {
		return s, err
	}
	s.receiver = newReceiver()
	s.closers = append(s.closers, func() error { s.receiver.Close(); return os.RemoveAll(s.dir) })
	authority := filepath.Join(s.dir, "receiver.pem")
	s.settings = []string{"--rate-limit", "10000000", "--log-level", "warn", "--webhook-allow", "127.0.0.1/32", "--webhook-ca-file", authority}
	if err := errors.Join(os.WriteFile(authority, s.receiver.pem(), 0o600), build(ctx, s)); err != nil {
		return s, err
	}
	if _, err := s.command(ctx, "admin", "create-firm", "--name", "Gulfside", "--owner-email", owner); err != nil {
		return s, err
	}
	if _, err := s.command(ctx, "admin", "call", "--as", owner, "create_webhook",
		fmt.Sprintf(`{"url":%q,"events":["%s"]}`, s.receiver.URL, strings.Join(events[:], `","`))); err != nil {
		return s, err
	}
	bot, err := s.command(ctx, "admin", "call", "--as", owner, "create_bot", `{"name":"Paperwork","preset":"full_access"}`)
	for _, server := range s.servers {
		if err == nil && o.soak > 0 {
			err = server.serveMetrics(ctx)
		}
		if err == nil {
			err = server.start(ctx)
		}
	}
	if err != nil {
		return s, err
	}
	s.client = newClient(s.servers, gjson.Get(bot, "key").Str)
	return s, s.client.signIn(ctx)
}

// command runs the binary with the first server's settings.
func (s *site) command(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, s.binary, slices.Concat(args, s.servers[0].flags)...) //nolint:gosec // the binary under test
	cmd.Stdin, cmd.Stderr = strings.NewReader(password), &s.log
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w: %s", args, err, output)
	}
	return string(output), nil
}

func (s *site) close() (err error) {
	if s.client != nil {
		s.client.http.CloseIdleConnections()
	}
	for _, release := range slices.Backward(s.closers) {
		err = errors.Join(err, release())
	}
	return err
}
