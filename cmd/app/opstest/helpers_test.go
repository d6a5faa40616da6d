package opstest

import (
	"bytes"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
)

type args = apptest.Args

func TestMain(m *testing.M) {
	// Pebble would otherwise pause at random, and refuse some good nonces.
	_ = os.Setenv("PEBBLE_VA_NOSLEEP", "1")
	_ = os.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	apptest.Main(m)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func get(t *testing.T, s *apptest.Server, url string) apptest.Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	must(t, err)
	return s.Send(t, request)
}

func mentions(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in: %.3000s", word, text)
		}
	}
}

// eventually polls for what another process or a library's own timer brings about.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	giveUp := time.After(time.Minute)
	for ticks := time.Tick(50 * time.Millisecond); !holds(); {
		select {
		case <-ticks:
		case <-giveUp:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// journal is a log that a test can read while the server writes it.
type journal struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(p)
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}
