package core

import (
	"context"
	"time"
	"uuid"
)

// Record is what every stored row has. The store fills it in.
type Record struct {
	ID        string    `json:"id" gorm:"primaryKey" audit:"-"`
	FirmID    string    `json:"-" audit:"-"`
	Version   int64     `json:"version" audit:"-"`
	CreatedAt time.Time `json:"created_at" gorm:"autoCreateTime:false" audit:"-"`
	UpdatedAt time.Time `json:"updated_at" gorm:"autoUpdateTime:false" audit:"-"`
}

// Meta gives the store the record inside any struct that embeds one.
func (r *Record) Meta() *Record { return r }

// NewID returns a UUID that sorts by creation, which keeps indexes compact.
func NewID() string { return uuid.NewV7().String() }

// Ref points at another record by id and name.
type Ref struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Seen holds the version, by record id, that a person was looking at when they
// began an edit. The store refuses to change a record that has moved on since.
type Seen map[string]int64

type seenKey struct{}

// WithSeen binds what was seen to the context of a call.
func WithSeen(ctx context.Context, seen Seen) context.Context {
	return context.WithValue(ctx, seenKey{}, seen)
}

// ChangedMeanwhile refuses an edit of something that has moved on since it was seen.
func ChangedMeanwhile(noun string) error {
	return Errorf(Conflict, "Someone else changed this %s while you were editing it. Nothing was saved: check what it says now, then save again.", noun)
}

// SeenVersion returns the version of a record that the caller saw, if they said.
func SeenVersion(ctx context.Context, id string) (int64, bool) {
	seen, _ := ctx.Value(seenKey{}).(Seen)
	version, said := seen[id]
	return version, said
}
