package pluginhost

import (
	"log/slog"
	"strings"
	"testing"
)

func TestAPanicsStackIsLoggedAsAFault(t *testing.T) {
	var logged strings.Builder
	printed := &lines{to: &output{
		log:  slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelWarn})),
		safe: func(text string, _ int) string { return strings.TrimSpace(text) },
	}}
	if _, err := printed.Write([]byte("starting\npanic: boom\n\tourfirm/main.go:41\n")); err != nil {
		t.Fatal(err)
	}
	if got := logged.String(); strings.Contains(got, "starting") || !strings.Contains(got, "main.go:41") {
		t.Errorf("at the level warn, the log has\n%s", got)
	}
}
