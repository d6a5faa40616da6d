package tasks

import (
	"testing"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/ports"
)

func TestFollow(t *testing.T) {
	unsigned, canceled := ports.Claim{Status: ports.Intake}, ports.Claim{Status: ports.Canceled}
	signed := ports.Claim{Status: ports.Intake, Contract: ports.Contract{SignedAt: new(core.Moment("2027-01-04"))}}
	for name, c := range map[string]struct {
		task          Status
		before, after ports.Claim
		want          Status
	}{
		"signing completes work in progress":      {InProgress, unsigned, signed, Completed},
		"signing leaves a person's cancellation":  {Cancelled, unsigned, signed, Cancelled},
		"canceling the claim cancels it":          {Open, unsigned, canceled, Cancelled},
		"canceling the claim leaves it completed": {Completed, unsigned, canceled, Completed},
		"reopening the claim reopens it":          {Cancelled, canceled, unsigned, Open},
		"unsigning leaves work in progress":       {InProgress, signed, unsigned, InProgress},
	} {
		if got := follow(c.task, contractStatus(c.before), contractStatus(c.after)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
