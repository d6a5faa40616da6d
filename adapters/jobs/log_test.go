package jobs

import (
	"log/slog"
	"strings"
	"testing"
)

func TestOnlyAMissingQueueRowIsKeptOutOfTheLog(t *testing.T) {
	var text strings.Builder
	log := slog.New(warnings{slog.NewTextHandler(&text, nil)})
	log.Error("producer: Error fetching queue settings", "err", "not found")
	log.Error("producer: Error fetching queue settings", "err", "connection refused")
	if got := text.String(); strings.Contains(got, "not found") || !strings.Contains(got, "connection refused") {
		t.Errorf("logged %s", got)
	}
}
