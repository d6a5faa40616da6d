package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// server is a process that can be killed and started again on the same data.
type server struct {
	binary      string
	flags       []string
	log         *logBuffer
	metricsAddr string

	cmd *exec.Cmd
	// url is nil while it is down. Each start takes a new port.
	url atomic.Pointer[string]
}

func (s *server) start(ctx context.Context) error {
	args := slices.Concat([]string{"serve", "--addr", "127.0.0.1:0", "--metrics-addr", s.metricsAddr}, s.flags)
	cmd := exec.CommandContext(ctx, s.binary, args...) //nolint:gosec // the binary under test
	cmd.Stderr = s.log
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return errors.Join(fmt.Errorf("the server did not start: %w", err), cmd.Wait())
	}
	s.cmd = cmd
	s.url.Store(new(strings.TrimSpace(line[strings.LastIndex(line, " ")+1:])))
	return nil
}

func (s *server) serveMetrics(ctx context.Context) error {
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.metricsAddr = free.Addr().String()
	return free.Close()
}

func (s *server) signal(signal syscall.Signal) error {
	cmd := s.cmd
	if s.cmd = nil; cmd == nil {
		return nil
	}
	s.url.Store(nil)
	_ = cmd.Process.Signal(signal) // it may have ended already, which Wait reports
	return cmd.Wait()
}

func (s *server) stop() error { return s.signal(syscall.SIGTERM) }

func (s *server) killAndStart(ctx context.Context) error {
	if err := s.signal(syscall.SIGKILL); err == nil || err.Error() != "signal: killed" {
		return errors.Join(errors.New("the server had ended by itself"), err)
	}
	return s.start(ctx)
}

// logBuffer keeps the end of what the servers say, to show after a failure.
type logBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (l *logBuffer) Write(p []byte) (int, error) {
	const keep = 4000
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, p...)
	l.text = l.text[max(0, len(l.text)-keep):]
	return len(p), nil
}

func (l *logBuffer) tail() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.text)
}
