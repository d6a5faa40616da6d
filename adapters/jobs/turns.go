package jobs

import (
	"sync"
	"time"
)

// tierEnds are how many of a firm's jobs of one kind, in a minute, get each of
// River's better priorities. The rest get its last.
var tierEnds = [...]int{4, 32, 256}

// turns sends a firm's jobs further back in their queue the more it has just
// queued, so that another firm's few do not wait behind its backlog.
type turns struct {
	mu     sync.Mutex
	minute time.Time
	queued map[firmQueue]int
}

type firmQueue struct{ firmID, queue string }

// priority counts a job and returns its priority, of which 1 is the best.
func (t *turns) priority(key firmQueue, now time.Time) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if minute := now.Truncate(time.Minute); !minute.Equal(t.minute) {
		t.minute, t.queued = minute, map[firmQueue]int{}
	}
	t.queued[key]++
	priority := 1
	for _, end := range tierEnds {
		if t.queued[key] > end {
			priority++
		}
	}
	return priority
}
