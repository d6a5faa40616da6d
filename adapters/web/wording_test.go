package web

import "testing"

func TestDevice(t *testing.T) {
	for userAgent, want := range map[string]string{
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 Version/18.1 Mobile/15E148 Safari/604.1": "Safari on iPhone",
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/131.0.0.0 Safari/537.36 Edg/131.0.0.0":           "Edge on Windows",
		"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/131.0.0.0 Mobile Safari/537.36":                         "Chrome on Android",
		"<script>": "A browser",
	} {
		if got := device(userAgent); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWording(t *testing.T) {
	for _, c := range []struct {
		write       func(string) string
		given, want string
	}{
		{inThePast, "Notify approvers", "notified approvers"},
		{inThePast, "Give a member MCP access", "gave a member MCP access"},
		{inThePast, "Undo an import", "undid an import"},
		{inThePast, "Reset a password", "reset a password"},
		{inThePast, "Replay or delete a job", "replayed or deleted a job"},
		{phone, "2395550177", "(239) 555-0177"},
		{phone, "+1 239.555.0177", "(239) 555-0177"},
		{phone, "239-555-0177 x12", "239-555-0177 x12"},
		{phone, "+44 2079460000", "+44 2079460000"},
		{dollars, "420000", "$420,000"},
		{dollars, "$2500.50", "$2,500.50"},
		{dollars, "2%", "2%"},
		{dollars, "", ""},
	} {
		if got := c.write(c.given); got != c.want {
			t.Errorf("%q is written %q, want %q", c.given, got, c.want)
		}
	}
}
