package password

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestMatches(t *testing.T) {
	hash, err := Hash(t.Context(), "caf\u00e9 au lait")
	if err != nil || !strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Fatal(hash, err)
	}
	older, err := cost{memoryKiB: 64, passes: 1}.derive(t.Context(), "an older one", []byte("some salt"))
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		hash, password string
		want           bool
	}{
		"the same":           {hash, "caf\u00e9 au lait", true},
		"another keyboard":   {hash, "cafe\u0301 au lait", true},
		"a trailing space":   {hash, "caf\u00e9 au lait ", false},
		"an earlier cost":    {older, "an older one", true},
		"no password at all": {"", "", false},
	} {
		if got, err := Matches(t.Context(), c.hash, c.password); got != c.want || err != nil {
			t.Errorf("%s: got %t, %v", name, got, err)
		}
	}
}

func TestHashingWaitsForASlotEvenForNoAccount(t *testing.T) {
	for range cap(slots) {
		slots <- struct{}{}
		defer func() { <-slots }()
	}
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Matches(gone, "", "a guess"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it to have waited", err)
	}
}
