package apptest

import (
	"context"
	"testing"
	"time"
)

// settleTime is generous, because a PDF reader may have to be compiled on a busy machine.
const settleTime = 3 * time.Minute

// Settle waits until every job that is due by the server's clock has finished,
// with any that those queue. After moving the clock, it runs the retries that have come due.
func (s *Server) Settle(t testing.TB) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), settleTime)
	defer cancel()
	if err := s.Jobs().Settle(ctx); err != nil {
		t.Fatal(err)
	}
}

// RunChore does a chore now, for every firm on the server. Jobs that it queues need Settle.
func (s *Server) RunChore(t testing.TB, name string) {
	t.Helper()
	if err := s.Jobs().RunChore(t.Context(), name); err != nil {
		t.Fatal(err)
	}
}
