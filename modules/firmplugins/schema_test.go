package firmplugins

import "testing"

// MCP adds its own part named usage, and of two parts with one name a client keeps only one.
func TestAnOpenSchemaLetsNoUsageThrough(t *testing.T) {
	output, err := resolveOutput([]byte(`{"type":"object"}`))
	if err != nil {
		t.Fatal(err)
	}
	for name, fits := range map[string]bool{"days": true, "usage": false} {
		if err := output.Validate(map[string]any{name: 1}); (err == nil) != fits {
			t.Errorf("a result with %s: %v", name, err)
		}
	}
}
