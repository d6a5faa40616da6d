package plugins_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/plugins"
)

// The SDK cannot import the host's types, so this keeps the two from drifting.
func TestValuesMatchTheHosts(t *testing.T) {
	for _, n := range []int64{0, 1, 5, 99, 100, 12_500, 99_999, 100_000, 123_456_789, -7, -123_456, int64(core.MaxMoney)} {
		agree(t, plugins.Money(n), core.Money(n))
		if n >= 0 && n <= int64(100*core.OnePercent) {
			agree(t, plugins.Percent(n), core.Percent(n))
		}
	}
	for _, area := range []plugins.Area{plugins.Claims, plugins.Contacts, plugins.Leads, plugins.Tasks, plugins.Notes, plugins.Documents, plugins.Email, plugins.Carriers} {
		if !slices.Contains(core.BotAreas, core.Area(area)) {
			t.Errorf("a plugin cannot be granted %s", area)
		}
	}
	if err := json.Unmarshal([]byte("1.005"), new(plugins.Money)); err == nil {
		t.Error("half a cent was rounded away")
	}
}

func agree[Ours interface {
	comparable
	String() string
}](t *testing.T, ours Ours, hosts interface{ String() string }) {
	t.Helper()
	written, _ := json.Marshal(ours) //nolint:errchkjson // a failure shows as a difference
	want, _ := json.Marshal(hosts)   //nolint:errchkjson // as above
	var read Ours
	if err := json.Unmarshal(want, &read); err != nil || read != ours || string(written) != string(want) || ours.String() != hosts.String() {
		t.Errorf("the host's %s (%s) is our %s (%s), and reads as %s: %v", hosts, want, ours, written, read, err)
	}
}
