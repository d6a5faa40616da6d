package app

import (
	"context"
)

func (w *wiring) wireLetters(context.Context) error {
	return nil
}
