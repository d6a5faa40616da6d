package jobs

import "context"

// Backlog reports how many jobs each queue has in each of River's states but
// completed. Those that failed for good are cancelled, and stay for a week.
func (q *Queue) Backlog(ctx context.Context, report func(queue, state string, jobs int)) error {
	rows, err := q.pool.QueryContext(ctx, "SELECT queue, CAST(state AS TEXT), count(*) FROM river_job WHERE state <> 'completed' GROUP BY queue, state")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var queue, state string
		var jobs int
		if err := rows.Scan(&queue, &state, &jobs); err != nil {
			return err
		}
		report(queue, state, jobs)
	}
	return rows.Err()
}
