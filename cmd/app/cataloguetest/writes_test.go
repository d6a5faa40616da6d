package cataloguetest

import (
	"bytes"
	"context"
	"log/slog"
	"maps"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// One key goes through any dry run, a failure, then four twins on two servers, then a replay.
func TestEveryChangeHappensExactlyOnce(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		replica, sabotaged := s.Replica(t), s.prepareSabotage(t)

		s.each(t, changes, func(t *testing.T, o *op.Operation) {
			input, caller := withKey(s.sample(t, o)), s.caller(t, o)
			if o.Input.Field("dry_run") != nil {
				preview := maps.Clone(input)
				preview["dry_run"] = true
				s.unchanged(t, "a dry run", func() { caller.Do(o.Name, preview) })
			}
			s.unchanged(t, "a failed call", func() {
				sabotaged(t, func() {
					if reply := caller.Refused(o.Name, input, core.Internal); strings.Contains(reply.Body, sabotage) {
						t.Errorf("the database's error reached the caller: %s", reply.Body)
					}
				})
			})

			mark := s.lastAudited(t)
			twins := []*apptest.Caller{caller, caller.At(replica), caller, caller.At(replica)}
			replies := make([]apptest.Reply, len(twins))
			var group sync.WaitGroup
			for i, twin := range twins {
				group.Go(func() { replies[i] = twin.Try(o.Name, input) })
			}
			group.Wait()
			first := original(t, replies)
			s.settle(t)
			via := core.ViaAPI
			if caller.Key == "" {
				via = core.ViaCLI
			}
			trail := s.auditedOnce(t, mark, o, caller, via)

			s.unchanged(t, "a replay", func() {
				for _, surface := range surfaces(o, caller) {
					replies = append(replies, surface.Do(o.Name, input))
				}
			})
			secrets := secretsOf(o, input, first)
			for _, reply := range replies {
				if reply.Body != first.Body || reply.Replayed {
					sameButForSecrets(t, first, reply, secrets)
				}
			}
			for name, secret := range secrets {
				if strings.Contains(trail, secret) {
					t.Errorf("the secret %s is in the audit trail", name)
				}
			}
		})
	})
}

// original returns the one reply among twins that is not a replay.
func original(t *testing.T, twins []apptest.Reply) (first apptest.Reply) {
	t.Helper()
	var originals int
	for _, reply := range twins {
		if reply.Code() != "" {
			t.Fatalf("a twin got %s", reply.Body)
		}
		if reply.Status != twins[0].Status {
			t.Errorf("twins got the statuses %d and %d", twins[0].Status, reply.Status)
		}
		if !reply.Replayed {
			first, originals = reply, originals+1
		}
	}
	if originals != 1 {
		t.Fatalf("%d of the twins were carried out", originals)
	}
	return first
}

// secretsOf returns the secrets that a call sent or got, by field.
func secretsOf(o *op.Operation, input args, reply apptest.Reply) map[string]string {
	secrets := map[string]string{}
	for _, field := range o.Input.Fields {
		if sent, ok := input[field.Name].(string); ok && field.Secret {
			secrets[field.Name] = sent
		}
	}
	if o.Output.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(o.Output) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Tag.Get("is") == "secret" && reply.Str(name) != "" {
				secrets[name] = reply.Str(name)
			}
		}
	}
	return secrets
}

func sameButForSecrets(t *testing.T, first, replay apptest.Reply, secrets map[string]string) {
	t.Helper()
	want, err := op.ParseArgs([]byte(first.Body))
	must(t, err)
	for name := range secrets {
		delete(want, name)
	}
	got, err := op.ParseArgs([]byte(replay.Body))
	must(t, err)
	if !bytes.Equal(got.JSON(), want.JSON()) {
		t.Errorf("the first reply was\n%.1000s\nand the replay\n%.1000s", first.Body, replay.Body)
	}
}

func (s *stage) lastAudited(t *testing.T) string {
	t.Helper()
	return s.Owner.In(t).Do("list_audit_entries", args{"limit": 1}).Str("data.0.id")
}

// auditedOnce checks that the trail since the mark shows the operation done
// once, by the caller, through the surface. It returns that part of the trail.
func (s *stage) auditedOnce(t *testing.T, mark string, o *op.Operation, caller *apptest.Caller, via core.Via) (trail string) {
	t.Helper()
	times := 1
	if o.Each != nil {
		o, times = o.Each, 2 // the rows of its sample
	}
	commits := map[string]bool{} // an operation that touches several claims has an entry for each, all of one time
	s.Owner.In(t).Do("list_audit_entries", args{"limit": 10}).Get("data").ForEach(func(_, entry gjson.Result) bool {
		if entry.Get("id").Str == mark {
			return false
		}
		if trail += entry.Raw; entry.Get("operation").Str == o.Name {
			commits[entry.Get("created_at").Str] = true
			if entry.Get("actor.id").Str != caller.ID || entry.Get("actor.name").Str == "" || entry.Get("via").Str != string(via) ||
				entry.Get("changes.#").Int() == 0 {
				t.Errorf("want changes by %s through %s, got %.1000s", caller.ID, via, entry.Raw)
			}
		}
		return true
	})
	if len(commits) != times {
		t.Errorf("the audit trail shows it done %d times: %.2000s", len(commits), trail)
	}
	return trail
}

// unsabotaged keeps the failures that a test causes out of its output.
type unsabotaged struct{ slog.Handler }

func (h unsabotaged) Handle(ctx context.Context, record slog.Record) error {
	var caused bool
	record.Attrs(func(attr slog.Attr) bool {
		caused = strings.Contains(attr.Value.String(), sabotage)
		return !caused
	})
	if caused {
		return nil
	}
	return h.Handler.Handle(ctx, record)
}
