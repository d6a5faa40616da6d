package store

import (
	"context"

	"github.com/claimdesk/claimdesk/modules/financials"
	"github.com/claimdesk/claimdesk/ports"
)

func (Financials) OpenClaimsByStage(ctx context.Context) (counts []financials.StageCount, err error) {
	q, err := claimTable.query(ctx, anyOf("status", ports.OpenStages))
	if err != nil {
		return nil, err
	}
	err = q.Select("status AS stage, COUNT(*) AS count").Group("status").Find(&counts).Error
	return counts, err
}
