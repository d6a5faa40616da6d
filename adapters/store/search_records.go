package store

import (
	"cmp"
	"context"
	"strings"

	"gorm.io/gorm"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/modules/leads"
	"github.com/claimdesk/claimdesk/modules/notes"
	"github.com/claimdesk/claimdesk/modules/search"
	"github.com/claimdesk/claimdesk/ports"
)

// Search implements search.Store and search.Vectors.
type Search struct{}

// searchable is a table that search covers.
type searchable struct {
	name string
	// claim is the column that holds a row's claim.
	claim string
	// brief is the columns that a match by words needs.
	brief string
	// rows starts a query on the rows that the caller may find.
	rows func(ctx context.Context, filters ...filter) (*gorm.DB, error)
	read func(q *gorm.DB) ([]search.Record, error)
}

var searchables = map[ports.RecordType]searchable{
	ports.ClaimRecord: {
		name: claimTable.name, claim: "claims.id", rows: claimTable.query,
		brief: "claims.id, updated_at, search_text, claim_number, status, policyholder_name, carrier_name, " +
			"loss_address_line1, loss_address_line2, loss_city, loss_state, loss_postal_code",
		read: asRecords(ports.ClaimRecord, func(c *ports.Claim) search.Record {
			return search.Record{
				AboutClaim: ports.AboutClaim(ports.On(*c)), Title: cmp.Or(c.PolicyholderName, c.Number), Status: string(c.Status), Over: !c.Status.Open(),
				Detail: details(c.Property.OneLine(), c.CarrierName), Words: c.SearchText, Prose: c.Loss.Prose(),
			}
		}),
	},
	ports.ContactRecord: {
		name: contactTable.name, brief: "contacts.*", rows: contactTable.query,
		read: asRecords(ports.ContactRecord, func(c *ports.Contact) search.Record {
			return search.Record{Title: cmp.Or(c.Name(), c.Email, c.Phone), Detail: details(c.Phone, c.Email), Words: c.SearchText}
		}),
	},
	ports.LeadRecord: {
		name: leadTable.name, claim: "leads.claim_id", brief: "leads.*",
		rows: func(ctx context.Context, filters ...filter) (*gorm.DB, error) {
			filters, err := leadsInReach(ctx, filters...)
			if err != nil {
				return nil, err
			}
			return leadTable.query(ctx, filters...)
		},
		read: asRecords(ports.LeadRecord, func(l *leads.Lead) search.Record {
			return search.Record{
				Title: cmp.Or(core.JoinWords(" ", l.FirstName, l.LastName), l.Email, l.Phone), Status: string(l.Status), Over: !l.Status.Pursued(),
				Detail: details(l.AddressLine1, l.City, l.Phone), Words: l.SearchText, Prose: core.JoinWords("\n", l.DamageDescription, l.Notes),
			}
		}),
	},
	ports.DocumentRecord: {
		name: documentTable.name, claim: "documents.claim_id", brief: "documents.*",
		rows: func(ctx context.Context, filters ...filter) (*gorm.DB, error) {
			return documentTable.query(ctx, append(filters, documentIsLive)...)
		},
		read: asRecords(ports.DocumentRecord, func(d *ports.Document) search.Record {
			return search.Record{AboutClaim: ports.AboutClaim(d.OnClaim), Title: d.FileName, Detail: spaced(d.DocumentType), Words: d.SearchText}
		}),
	},
	ports.NoteRecord: {
		name: noteTable.name, claim: "notes.claim_id", brief: "notes.*", rows: noteTable.query,
		read: asRecords(ports.NoteRecord, func(n *notes.Note) search.Record {
			return search.Record{AboutClaim: ports.AboutClaim(n.OnClaim), Title: "Note by " + n.Author.Name, Words: n.SearchText, Prose: n.Body}
		}),
	},
}

func details(parts ...string) string { return core.JoinWords(" · ", parts...) }

var separators = strings.NewReplacer("_", " ", "-", " ", ".", " ")

func spaced[T ~string](name T) string { return separators.Replace(string(name)) }

// findable lets a document be found by its type, and by its name with or without the punctuation.
func findable(d *ports.Document) *ports.Document {
	d.SearchText = core.SearchText(d.FileName, spaced(d.FileName), spaced(d.DocumentType))
	return d
}

func asRecords[T any](kind ports.RecordType, convert func(*T) search.Record) func(*gorm.DB) ([]search.Record, error) {
	return func(q *gorm.DB) ([]search.Record, error) {
		var rows []T
		err := q.Find(&rows).Error
		records := make([]search.Record, len(rows))
		for i := range rows {
			r, stored := convert(&rows[i]), meta(&rows[i])
			r.Type, r.ID, r.Version = kind, stored.ID, stored.Version
			records[i] = r
		}
		return records, err
	}
}

func (Search) Matching(ctx context.Context, kind ports.RecordType, match search.Match) ([]search.Record, error) {
	s := searchables[kind]
	h, err := readHandle(ctx)
	if err != nil {
		return nil, err
	}
	q, err := s.rows(ctx)
	if err == nil {
		q, err = h.dialect.search(h, q, s.name, match.Terms)
	}
	if err != nil {
		return nil, err
	}
	for i := 0; match.Whole && i < len(match.Terms); i++ {
		q = q.Where("' ' || "+s.name+`.search_text || ' ' LIKE ? ESCAPE '\'`, "% "+likeEscaper.Replace(match.Terms[i])+" %")
	}
	return s.read(q.Select(s.brief).Order(s.name + ".updated_at DESC, " + s.name + ".id DESC").Limit(match.Limit))
}

func (Search) Records(ctx context.Context, kind ports.RecordType, ids []string) ([]search.Record, error) {
	s := searchables[kind]
	q, err := s.rows(ctx, where(s.name+".id IN ?", ids))
	if err != nil {
		return nil, err
	}
	return s.read(q.Select(s.name + ".*"))
}
