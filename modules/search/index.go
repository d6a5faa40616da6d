package search

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

const (
	recordsPerJob     = 20
	passagesPerCall   = 32
	passagesPerWrite  = 100
	recordsPerCatchUp = 500
)

// Passage is a stretch of a record's prose.
type Passage struct {
	// N counts a record's passages from 0. Page is 0 except in a document.
	N, Page int
	Text    string
	Vector  []byte
}

// Mark says what a record's passages were made from.
type Mark struct {
	Model   string
	Version int64
	Digest  string
}

// Vectors keeps passages.
type Vectors interface {
	// Pages returns a document's, with no vectors.
	Pages(ctx context.Context, documentID string) ([]Passage, error)
	// Mark is empty for a record that has none.
	Mark(ctx context.Context, kind ports.RecordType, id string) (Mark, error)
	SavePassages(ctx context.Context, kind ports.RecordType, id, model string, passages []Passage) error
	// SaveMark also drops the record's passages beyond a count.
	SaveMark(ctx context.Context, kind ports.RecordType, id string, mark Mark, passages int) error
	// Behind returns, in order, the ids after one of records that the model has not seen as they are now.
	Behind(ctx context.Context, kind ports.RecordType, model, after string, limit int) ([]string, error)

	// Unseen reports whether the model has yet to see some record in reach at all.
	Unseen(ctx context.Context, within Within) (bool, error)
	// Scan visits the passages in reach. The vector lasts only for the visit.
	Scan(ctx context.Context, within Within, visit func(id string, n int, vector []byte)) error
	Passage(ctx context.Context, kind ports.RecordType, id string, n int) (Passage, error)
}

// Within picks the passages of one kind of record, and perhaps of one claim.
type Within struct {
	Kind           ports.RecordType
	Model, ClaimID string
}

// Index keeps passages in step with records, by jobs. It implements
// ports.SemanticIndex and ports.ClaimWatcher, and with no Embedder it does nothing.
type Index struct {
	Store    Store
	Vectors  Vectors
	Embedder ports.Embedder
	Jobs     ports.Jobs
	Runner   *op.Runner
}

type embedArgs struct {
	Kind ports.RecordType `json:"kind"`
	IDs  []string         `json:"ids"`
}

var (
	embedJob  = ports.JobKind[embedArgs]{Name: "embed_records", Workers: 2, MaxAttempts: 6, Timeout: 30 * time.Minute}
	embedding = op.Spec{Name: embedJob.Name}
)

// Changed implements ports.SemanticIndex.
func (x *Index) Changed(ctx context.Context, kind ports.RecordType, id string) error {
	if x.Embedder == nil {
		return nil
	}
	return embedJob.Enqueue(ctx, x.Jobs, embedArgs{kind, []string{id}})
}

// ClaimChanged implements ports.ClaimWatcher.
func (x *Index) ClaimChanged(ctx context.Context, before *ports.Claim, after ports.Claim) error {
	if before != nil && before.Loss.Prose() == after.Loss.Prose() {
		return nil
	}
	return x.Changed(ctx, ports.ClaimRecord, after.ID)
}

// Worker embeds records. It needs an Embedder.
func (x *Index) Worker() ports.Worker { return embedJob.Worker(x.run) }

// Chore queues whatever is behind: everything, when the search is first switched on or the model changes. It needs an Embedder.
func (x *Index) Chore() ports.Chore {
	return ports.Chore{Name: "catch_up_embeddings", Every: time.Hour, Run: func(ctx context.Context, actor *core.Actor) (err error) {
		for _, s := range meaningful {
			err = errors.Join(err, x.catchUp(ctx, actor, s.kind))
		}
		return err
	}}
}

func (x *Index) catchUp(ctx context.Context, actor *core.Actor, kind ports.RecordType) error {
	for after := ""; ; {
		var ids []string
		if err := x.Runner.Read(ctx, actor, &embedding, func(ctx context.Context) (err error) {
			ids, err = x.Vectors.Behind(ctx, kind, x.Embedder.Model(), after, recordsPerCatchUp)
			return err
		}); err != nil || len(ids) == 0 {
			return err
		}
		if err := x.Runner.Write(ctx, actor, &embedding, func(ctx context.Context) error {
			for some := range slices.Chunk(ids, recordsPerJob) {
				if err := embedJob.Enqueue(ctx, x.Jobs, embedArgs{kind, some}); err != nil {
					return err
				}
			}
			return nil
		}); err != nil {
			return err
		}
		after = ids[len(ids)-1]
	}
}

func (x *Index) run(ctx context.Context, attempt ports.Attempt, args embedArgs) error {
	// Records share a request at first. A retry takes them singly, so that a text that is refused holds up no other.
	together := len(args.IDs)
	if attempt.Number > 1 || args.Kind == ports.DocumentRecord {
		together = 1
	}
	var failures []error
	for ids := range slices.Chunk(args.IDs, together) {
		failures = append(failures, x.embed(ctx, attempt.Actor, args.Kind, ids))
	}
	return errors.Join(failures...)
}

// draft is a record on its way into the index.
type draft struct {
	id       string
	mark     Mark
	passages []Passage
	// same is set when the record has changed, but not its prose.
	same bool
}

func (x *Index) embed(ctx context.Context, actor *core.Actor, kind ports.RecordType, ids []string) error {
	var drafts []draft
	if err := x.Runner.Read(ctx, actor, &embedding, func(ctx context.Context) (err error) {
		drafts, err = x.draft(ctx, kind, ids)
		return err
	}); err != nil {
		return err
	}
	var wanted []*Passage
	for _, d := range drafts {
		for i := 0; i < len(d.passages) && !d.same; i++ {
			wanted = append(wanted, &d.passages[i])
		}
	}
	for some := range slices.Chunk(wanted, passagesPerCall) {
		texts := make([]string, len(some))
		for i, passage := range some {
			texts[i] = passage.Text
		}
		vectors, err := x.Embedder.Embed(ctx, texts)
		if err != nil {
			return fmt.Errorf("embed %s %v: %w", kind, ids, err)
		}
		for i, passage := range some {
			passage.Vector = pack(vectors[i])
		}
	}
	for _, d := range drafts {
		if err := x.save(ctx, actor, kind, d); err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) draft(ctx context.Context, kind ports.RecordType, ids []string) (drafts []draft, err error) {
	records, err := x.Store.Records(ctx, kind, ids)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		pages := []Passage{{Text: r.Prose}}
		if kind == ports.DocumentRecord {
			if pages, err = x.Vectors.Pages(ctx, r.ID); err != nil {
				return nil, err
			}
		}
		d, digest := draft{id: r.ID}, sha256.New()
		for _, page := range pages {
			for _, text := range split(page.Text) {
				d.passages = append(d.passages, Passage{N: len(d.passages), Page: page.Page, Text: text})
				digest.Write([]byte(text + "\n"))
			}
		}
		d.mark = Mark{Model: x.Embedder.Model(), Version: r.Version, Digest: fmt.Sprintf("%x", digest.Sum(nil))}
		was, err := x.Vectors.Mark(ctx, kind, r.ID)
		if err != nil {
			return nil, err
		}
		if d.same = was.Model == d.mark.Model && was.Digest == d.mark.Digest; was != d.mark {
			drafts = append(drafts, d)
		}
	}
	return drafts, nil
}

// save stores a long document in several writes, so that others get their turn. The mark goes
// with the last. If a slower job writes an older version over a newer one, its mark shows the chore that.
func (x *Index) save(ctx context.Context, actor *core.Actor, kind ports.RecordType, d draft) error {
	left := d.passages
	if d.same {
		left = nil
	}
	for {
		some := left[:min(passagesPerWrite, len(left))]
		left = left[len(some):]
		err := x.Runner.Write(ctx, actor, &embedding, func(ctx context.Context) error {
			if err := x.Vectors.SavePassages(ctx, kind, d.id, d.mark.Model, some); err != nil || len(left) > 0 {
				return err
			}
			return x.Vectors.SaveMark(ctx, kind, d.id, d.mark, len(d.passages))
		})
		if err != nil || len(left) == 0 {
			return err
		}
	}
}
