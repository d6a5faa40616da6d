package store

import "context"

// Named is a firm, bot, member or team, as a policy refers to it.
type Named struct{ Kind, ID, FirmID string }

// Names lists everything that a policy can refer to by id, disabled or not.
func (s *System) Names(ctx context.Context) (names []Named, err error) {
	err = s.db.handle(ctx, nil, nil).orm.Raw(`SELECT 'firm' AS kind, id, id AS firm_id FROM firms
		UNION ALL SELECT 'member', id, firm_id FROM members
		UNION ALL SELECT 'bot', id, firm_id FROM bots
		UNION ALL SELECT 'team', id, firm_id FROM teams ORDER BY firm_id, kind, id`).Scan(&names).Error
	return names, err
}
