package demo

import (
	"context"

	"github.com/claimdesk/claimdesk/cmd/app"
)

func seed(context.Context, *app.App) (Access, error) { return Access{}, nil }
