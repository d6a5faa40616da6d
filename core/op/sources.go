package op

import (
	"context"
	"slices"
	"sync"

	"github.com/claimdesk/claimdesk/core"
)

// Source is access that a reply drew on besides its own operation's: another operation, or else
// an area, on some teams. A stored reply is replayed only to a caller who still has them all.
type Source struct {
	Operation string     `json:"operation,omitempty"`
	Need      Need       `json:"need,omitzero"`
	Scope     core.Scope `json:"scope"`
}

// sources collects a call's. It is nil for a call whose reply is not stored.
type sources struct {
	mu   sync.Mutex
	list []Source
	// whole belongs to the call that this one is a step of.
	whole *sources
}

func (s *sources) note(drawn ...Source) {
	if s == nil {
		return
	}
	s.whole.note(drawn...)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, source := range drawn {
		if !slices.ContainsFunc(s.list, func(known Source) bool {
			return known.Operation == source.Operation && known.Need == source.Need && known.Scope.Covers(source.Scope)
		}) {
			s.list = append(s.list, source)
		}
	}
}

func (s *sources) all() []Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.list)
}

// watch starts to note the call's sources, if its reply or that of the call around it will be stored.
func (r *admitted) watch(ctx context.Context) {
	var whole *sources
	if outer, nested := ctx.Value(admittedKey{}).(*admitted); nested {
		whole = outer.sources
	}
	if r.key == "" && whole == nil {
		return
	}
	whole.note(r.asSource())
	r.sources = &sources{whole: whole}
	r.call.Rights = notedRights{r.call.Rights, r.sources, r.call.Scope}
}

func (r *admitted) asSource() Source { return Source{Operation: r.operation.Name, Scope: r.call.Scope} }

// notedRights notes each area that a handler asks for and gets.
type notedRights struct {
	core.Rights
	sources *sources
	scope   core.Scope
}

func (n notedRights) Reach(area core.Area, level core.Level) (core.Scope, error) {
	reach, err := n.Rights.Reach(area, level)
	if err == nil {
		n.sources.note(Source{Need: Need{area, level}, Scope: reach.Meet(n.scope)})
	}
	return reach, err
}

// NamesOthers says that the current reply tells of records besides the one that was changed, which may be on any team in reach.
func NamesOthers(ctx context.Context) {
	if r, err := admittedOf(ctx); err == nil {
		r.sources.note(r.asSource())
	}
}

// recheck refuses a stored reply to a caller who could not be given it now.
func (r *admitted) recheck(stored *Reply) error {
	const done = "This idempotency key's call was made, so do not repeat it, but its reply can no longer be shown. "
	outOfReach := core.Errorf(core.NotFound, "%sIt tells of records that are outside your teams.", done)
	if !stored.InReach {
		return outOfReach
	}
	for _, source := range stored.Sources {
		reach, err := r.reachOf(source)
		if err != nil {
			refusal := *core.AsError(err)
			refusal.Message = done + refusal.Message
			return &refusal
		}
		if !reach.Meet(r.call.Scope).Covers(source.Scope) {
			return outOfReach
		}
	}
	r.sources.note(stored.Sources...)
	return nil
}

func (r *admitted) reachOf(source Source) (core.Scope, error) {
	if source.Operation == "" {
		return r.call.Rights.Reach(source.Need.Area, source.Need.Level)
	}
	return r.dispatcher.reach(r.call.Actor, source.Operation)
}
