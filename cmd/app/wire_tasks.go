package app

import (
	"context"
)

func (w *wiring) wireTasks(context.Context) error {
	return nil
}

func (w *wiring) wireLeads(context.Context) error {
	return nil
}
