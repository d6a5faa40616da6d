// Package pgtemp runs a throwaway PostgreSQL from the installed server
// binaries, for tests and benchmarks. It listens only on a socket in a private folder.
package pgtemp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// URLVariable names the environment variable through which tests find the server.
const URLVariable = "CLAIMDESK_TEST_POSTGRES"

// ErrNotInstalled means that no server binaries were found.
var ErrNotInstalled = errors.New("the PostgreSQL server is not installed (on Debian: apt-get install postgresql)")

// Server is a running PostgreSQL.
type Server struct {
	// URL reaches its maintenance database as the superuser.
	URL      string
	bin, dir string
	options  string
}

// Start makes a cluster and starts it. Settings are name=value pairs.
func Start(ctx context.Context, settings ...string) (*Server, error) {
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is well formed
		if len(debian) == 0 {
			return nil, ErrNotInstalled
		}
		initdb = debian[len(debian)-1]
	}
	s := &Server{bin: filepath.Dir(initdb)}
	made, err := s.run(ctx, "mktemp", "-d", "/tmp/claimdesk-pg.XXXXXX") // short, as a socket's path must be
	if err != nil {
		return nil, err
	}
	s.dir = strings.TrimSpace(made)
	s.URL = "postgres:///postgres?user=postgres&host=" + s.dir

	s.options = "-c listen_addresses= -c max_connections=400 -k " + s.dir
	for _, setting := range settings {
		s.options += " -c " + setting
	}
	if _, err = s.run(ctx, initdb, "-D", s.data(), "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"); err == nil {
		err = s.start(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	return s, nil
}

func (s *Server) data() string { return filepath.Join(s.dir, "data") }

func (s *Server) start(ctx context.Context) error {
	_, err := s.run(ctx, filepath.Join(s.bin, "pg_ctl"), "start", "-w", "-D", s.data(), "-l", filepath.Join(s.dir, "log"), "-o", s.options)
	return err
}

// abort ends every process at once, with no checkpoint.
func (s *Server) abort(ctx context.Context) error {
	_, err := s.run(context.WithoutCancel(ctx), filepath.Join(s.bin, "pg_ctl"), "stop", "-w", "-m", "immediate", "-D", s.data())
	return err
}

func (s *Server) lockFile() string { return filepath.Join(s.data(), "postmaster.pid") }

// PID is the id of the process that is the parent of all the server's others.
func (s *Server) PID() (string, error) {
	text, err := os.ReadFile(s.lockFile())
	pid, _, _ := strings.Cut(string(text), "\n")
	return pid, err
}

// Crash sends SIGKILL to every process of the server and starts it again, to recover from its log.
func (s *Server) Crash(ctx context.Context) error {
	pid, err := s.PID()
	if err != nil {
		return err
	}
	// Each child has a process group of its own. Stopped, their parent can neither start nor reap one.
	if _, err := s.run(context.WithoutCancel(ctx), "sh", "-c", `kill -STOP "$0" && children=$(pgrep -P "$0"); kill -KILL $children "$0" && [ -n "$children" ]`, pid); err != nil {
		return err
	}
	// Where nothing reaps orphans, the locks would name a process that seems to live.
	if err := errors.Join(os.Remove(s.lockFile()), os.Remove(filepath.Join(s.dir, ".s.PGSQL.5432.lock"))); err != nil {
		return err
	}
	// PostgreSQL refuses to start until the last of them has let go of its shared memory.
	for giveUp := time.Now().Add(10 * time.Second); ; {
		if err := s.start(ctx); err == nil || ctx.Err() != nil || time.Now().After(giveUp) {
			return err
		}
	}
}

// Stop ends the server and deletes its data.
func (s *Server) Stop(ctx context.Context) error {
	return errors.Join(s.abort(ctx), os.RemoveAll(s.dir))
}

func (*Server) run(ctx context.Context, command ...string) (string, error) {
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		command = append([]string{"runuser", "-u", "postgres", "--"}, command...)
	}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...) //nolint:gosec // our own arguments
	cmd.Dir = "/"
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, output)
	}
	return string(output), nil
}
