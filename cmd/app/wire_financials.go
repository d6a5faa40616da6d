package app

import (
	"context"
)

func (w *wiring) wireFinancials(context.Context) error {
	return nil
}
