package app

import (
	"context"
)

func (w *wiring) wireStages(context.Context) error {
	return nil
}
