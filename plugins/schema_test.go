package plugins_test

import (
	"context"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/plugins"
)

func declare[In any]() error {
	tool := plugins.NewTool(plugins.Spec{Name: "act"}, func(_ context.Context, in In) (In, error) { return in, nil })
	_, err := plugins.Plugin{Tools: []plugins.Tool{tool}}.Manifest()
	return err
}

func TestADefaultCannotBeSilentlyZero(t *testing.T) {
	type terms struct {
		Days int `json:"days" is:"default=30"`
	}
	err := declare[struct {
		Terms terms `json:"terms"`
	}]()
	if err == nil || !strings.Contains(err.Error(), "terms: make it required or a pointer") {
		t.Errorf("a struct that may be left out: %v", err)
	}
	if err := declare[struct {
		terms
		Sent  terms   `json:"sent" is:"required"`
		Maybe *terms  `json:"maybe"`
		Each  []terms `json:"each"`
	}](); err != nil {
		t.Error(err)
	}
}
