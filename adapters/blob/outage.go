package blob

import (
	"errors"
	"fmt"
	"net"
	"syscall"

	"github.com/claimdesk/claimdesk/core"
)

// explain gives a full disk, or a bucket that does not answer, its own code.
func explain(err error) error {
	_, offline := errors.AsType[*net.OpError](err)
	switch {
	case !core.Is(err, core.Internal):
		return err
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return fmt.Errorf("document store: %w", core.DiskFull(err))
	case offline:
		return fmt.Errorf("document store: %w", core.Unreachable(err))
	}
	return err
}
