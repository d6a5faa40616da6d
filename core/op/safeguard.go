package op

import (
	"context"
	"reflect"

	"github.com/claimdesk/claimdesk/core"
)

// SafeguardOnly is for a Safeguard that can also do other things. It holds a
// call to the firm's usual limits unless its input is exactly the one that takes access away.
func SafeguardOnly[Input any](ctx context.Context, in, safeguard Input) error {
	if reflect.DeepEqual(in, safeguard) {
		return nil
	}
	return checkFirm(core.ActorOf(ctx), &Spec{Kind: Write})
}
