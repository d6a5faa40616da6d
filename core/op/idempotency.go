package op

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

const (
	// ReplyLifetime is how long an idempotency key is remembered.
	ReplyLifetime = 24 * time.Hour
	// twinWait is how long a call waits for another that holds its key.
	twinWait = 3 * time.Second
)

// Reply is the stored answer to a call that carried an idempotency key.
type Reply struct {
	Key         string
	Fingerprint string
	Body        json.RawMessage
	Sources     []Source
	// InReach is false when the call's subject has since left the caller's teams.
	InReach bool
}

// Replies stores the calling actor's replies.
type Replies interface {
	// FindReply returns nil if the key is free or has expired.
	FindReply(ctx context.Context, key string) (*Reply, error)
	// KeepReply returns false if the key was taken meanwhile.
	KeepReply(ctx context.Context, reply Reply) (bool, error)
}

var errKeyTaken = errors.New("idempotency key taken by a concurrent call")

// commitOnce stores the reply in the write's own transaction, so a failed call
// leaves its key free. Twins in one process queue on a lock; twins on different
// servers race, and the loser rolls back and replays the winner.
func (d *Dispatcher) commitOnce(ctx context.Context, r *admitted) (Result, error) {
	unlock, err := d.running.lock(ctx, r.call.Actor.ID+" "+r.key)
	if err != nil {
		return Result{}, err
	}
	defer unlock()

	reply := r.reply()
	if result, err := d.replay(ctx, r, reply); result.Replayed || err != nil {
		return result, err
	}
	if err := r.honourReceipt(ctx); err != nil {
		return Result{}, err
	}
	body, err := d.commit(ctx, r, func(ctx context.Context, body json.RawMessage) (err error) {
		if reply.Body, err = r.operation.withoutSecrets(body); err != nil {
			return err
		}
		reply.Sources = r.sources.all()
		kept, err := d.Replies.KeepReply(ctx, reply)
		if err == nil && !kept {
			return errKeyTaken
		}
		return err
	})
	if err != nil {
		// Whatever the error, a twin's commit may be what caused it.
		if result, refusal := d.replay(ctx, r, reply); result.Replayed || core.Is(refusal, core.IdempotencyKeyReused) {
			return result, refusal
		}
	}
	return Result{Body: body}, err
}

func (r *admitted) reply() Reply {
	return Reply{Key: r.key, Fingerprint: r.operation.fingerprint(r.input)}
}

func (d *Dispatcher) replay(ctx context.Context, r *admitted, asked Reply) (result Result, err error) {
	err = d.Runner.read(ctx, r.call, false, func(ctx context.Context) error {
		switch stored, err := d.Replies.FindReply(ctx, asked.Key); {
		case err != nil || stored == nil:
			return err
		case stored.Fingerprint != asked.Fingerprint:
			return core.Errorf(core.IdempotencyKeyReused, "This idempotency key was used for a different request. Use a new key for each action.")
		default:
			if err = r.recheck(stored); err == nil {
				result = Result{Body: stored.Body, Replayed: true}
			}
			return err
		}
	})
	return result, err
}

// fingerprint identifies a request by its checked input. Secrets are left out,
// since a hash of a password can be guessed at.
func (o *Operation) fingerprint(input Args) string {
	input = maps.Clone(input)
	maps.DeleteFunc(input, func(name string, value json.RawMessage) bool {
		return o.Input.Field(name).Secret || (name == dryRunField && string(value) == "false")
	})
	hash := sha256.New()
	hash.Write([]byte(o.Name))
	hash.Write(input.JSON())
	return hex.EncodeToString(hash.Sum(nil))
}

func (o *Operation) withoutSecrets(body json.RawMessage) (json.RawMessage, error) {
	if len(o.secretOutputs) == 0 {
		return body, nil
	}
	fields, err := ParseArgs(body)
	for _, name := range o.secretOutputs {
		delete(fields, name)
	}
	return fields.JSON(), err
}

// keyLocks holds, for each key in use, a channel that closes on release.
type keyLocks struct{ held sync.Map }

func (k *keyLocks) lock(ctx context.Context, key string) (unlock func(), err error) {
	mine := make(chan struct{})
	var timeout <-chan time.Time
	for {
		theirs, taken := k.held.LoadOrStore(key, mine)
		if !taken {
			return func() { k.held.Delete(key); close(mine) }, nil
		}
		if timeout == nil {
			timeout = time.After(twinWait)
		}
		select {
		case <-theirs.(chan struct{}): //nolint:forcetypeassert // nothing else is stored
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-timeout:
			return nil, core.Errorf(core.IdempotencyInProgress, "The first request with this idempotency key is still running. Try again in a few seconds.")
		}
	}
}
