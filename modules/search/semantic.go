package search

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// queryTime is how long a caller waits for the embeddings server.
const queryTime = 15 * time.Second

// It takes no snapshot, so no transaction is open while the query is embedded.
var semanticSearch = op.Spec{
	Name: "semantic_search", Title: "Search by meaning",
	Description: "Finds the claims, leads, documents and notes whose text is nearest in meaning, nearest first. Check embeddings_available: most servers have this off.",
	Kind:        op.Read, Audience: op.Bots, Route: op.Get("/search/semantic"), Weight: 3,
}

// proseType is a kind of record that holds prose.
type proseType ports.RecordType

// Values implements core.Enum.
func (proseType) Values() (names []string) {
	for _, s := range meaningful {
		names = append(names, string(s.kind))
	}
	return names
}

var meaningful = []source{
	{ports.ClaimRecord, "claims", "get_claim"}, {ports.LeadRecord, "leads", "get_lead"},
	{ports.DocumentRecord, "documents", "search_documents"}, {ports.NoteRecord, "notes", "list_claim_notes"},
}

type semanticInput struct {
	Query string `json:"query" is:"required,multiline,max=800" doc:"What you are after, in your own words."`
	ports.AnyClaim
	Types []proseType `json:"types" doc:"Keep only these kinds."`
	Limit int         `json:"limit" is:"min=1,max=25,default=10" doc:"Most results."`
}

type nearHit struct {
	Hit
	// Similarity is the cosine of the two vectors. What counts as close depends on the model.
	Similarity float64 `json:"similarity"`
}

type nearest struct {
	Available bool `json:"embeddings_available"`
	// Indexing says that some records could not be searched yet.
	Indexing bool      `json:"indexing,omitempty"`
	Message  string    `json:"message,omitempty"`
	Data     []nearHit `json:"data"`
	op.Gaps
}

// near is a record's nearest passage.
type near struct {
	kind       ports.RecordType
	id         string
	n          int
	similarity float64
}

var errOtherSpace = errors.New("the model's vectors are not as long as those stored under its name: give the new model a name of its own")

func (m *Module) semantic(ctx context.Context, in semanticInput) (out nearest, err error) {
	claimID, err := in.ClaimID(ctx, m.Claims)
	if err != nil {
		return out, err
	}
	unavailable := func(why string) nearest {
		op.Waive(ctx)
		return nearest{Data: []nearHit{}, Message: why + " This is not the same as no match: use search, which goes by words."}
	}
	if m.Index.Embedder == nil {
		return unavailable("Search by meaning is off, because whoever runs this server has named no embeddings server."), nil
	}
	failed := func(cause error) nearest {
		m.Log.WarnContext(ctx, "search by meaning failed", "error", cause)
		return unavailable("The embeddings server gave no usable answer.")
	}
	limited, cancel := context.WithTimeout(ctx, queryTime)
	defer cancel()
	vectors, err := m.Index.Embedder.Embed(limited, []string{in.Query})
	if err != nil {
		return failed(err), nil
	}

	var found []near
	for _, s := range meaningful {
		if len(in.Types) > 0 && !slices.Contains(in.Types, proseType(s.kind)) {
			continue
		}
		within := Within{Kind: s.kind, Model: m.Index.Embedder.Model(), ClaimID: claimID}
		err := out.Part(ctx, s.part, s.operation, func(ctx context.Context) error {
			some, err := m.scan(ctx, within, pack(vectors[0]))
			if found = append(found, some...); err == nil && !out.Indexing {
				out.Indexing, err = m.Index.Vectors.Unseen(ctx, within)
			}
			return err
		})
		if errors.Is(err, errOtherSpace) {
			return failed(err), nil
		} else if err != nil {
			return out, err
		}
	}
	if out.Available = true; out.Indexing {
		out.Message = "Some records have not been embedded yet, so they were not searched. search covers them."
	}
	slices.SortFunc(found, func(a, b near) int { return cmp.Or(cmp.Compare(b.similarity, a.similarity), cmp.Compare(b.id, a.id)) })
	out.Data, err = m.show(ctx, found[:min(in.Limit, len(found))])
	return out, err
}

// scan compares the query with every passage in reach. It leaves out records that are no nearer than chance.
func (m *Module) scan(ctx context.Context, within Within, query []byte) ([]near, error) {
	best := map[string]near{}
	var mismatch error
	err := m.Index.Vectors.Scan(ctx, within, func(id string, n int, vector []byte) {
		if len(vector) != len(query) {
			mismatch = errOtherSpace
		} else if closeness := similarity(query, vector); closeness > best[id].similarity {
			best[id] = near{kind: within.Kind, id: id, n: n, similarity: closeness}
		}
	})
	return slices.Collect(maps.Values(best)), errors.Join(err, mismatch)
}

func (m *Module) show(ctx context.Context, found []near) ([]nearHit, error) {
	hits := []nearHit{}
	for _, f := range found {
		records, err := m.Store.Records(ctx, f.kind, []string{f.id})
		if err != nil {
			return nil, err
		}
		passage, err := m.Index.Vectors.Passage(ctx, f.kind, f.id, f.n)
		if err != nil {
			return nil, err
		}
		for _, record := range records { // none, if it has gone since the scan
			hit := m.hit(record)
			hit.Snippet, hit.Page = passage.Text, passage.Page
			hits = append(hits, nearHit{hit, math.Round(f.similarity*1000) / 1000})
		}
	}
	return hits, nil
}
