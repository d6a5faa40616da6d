package core

import (
	"time"

	"github.com/google/uuid"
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
func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// Ref points at another record by id and name.
type Ref struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}
