package pluginhost

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"
)

const (
	// In each minute, a process is killed past maxOutputBytes, and only its first maxLoggedLines are logged.
	maxOutputBytes = 8 << 20
	maxLoggedLines = 200
	maxLineBytes   = 2000
	// maxPendingBytes is far past maxLineBytes, so that secrets are masked before a line is cut.
	maxPendingBytes = 64 << 10
)

// output takes what a process prints to the server's log.
type output struct {
	log  *slog.Logger
	safe func(text string, maxBytes int) string
	kill func()

	mu           sync.Mutex
	since        time.Time
	bytes, lines int
	flooded      bool
	// lastWords is the line that best says why the process ended: its panic, or else the latest.
	lastWords string
}

// count reports whether the process is still within its allowance.
func (o *output) count(n int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if now := time.Now(); now.Sub(o.since) > time.Minute {
		o.since, o.bytes, o.lines = now, 0, 0
	}
	if o.bytes += n; o.bytes > maxOutputBytes && !o.flooded {
		o.flooded = true
		o.kill()
	}
	return !o.flooded
}

func (o *output) line(raw []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := o.safe(string(raw), maxLineBytes)
	if text == "" {
		return
	}
	if !isPanic(o.lastWords) {
		o.lastWords = text
	}
	level := slog.LevelInfo
	if isPanic(o.lastWords) { // the stack that follows is how its author finds the fault
		level = slog.LevelWarn
	}
	if o.lines++; o.lines <= maxLoggedLines {
		o.log.Log(context.Background(), level, "plugin output", "line", text)
	}
}

func isPanic(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
}

func (o *output) state() (lastWords string, flooded bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.lastWords, o.flooded
}

// lines is the writer of one of a process's streams.
type lines struct {
	to      *output
	pending []byte
}

func (l *lines) Write(data []byte) (int, error) {
	if !l.to.count(len(data)) {
		return len(data), nil
	}
	for part := range bytes.Lines(data) {
		if len(l.pending) < maxPendingBytes {
			l.pending = append(l.pending, part...)
		}
		if part[len(part)-1] == '\n' {
			l.to.line(l.pending)
			l.pending = l.pending[:0]
		}
	}
	return len(data), nil
}

type counter struct{ to *output }

func (c counter) Write(data []byte) (int, error) {
	c.to.count(len(data))
	return len(data), nil
}
