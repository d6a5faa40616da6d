package ports

import (
	"encoding/json"
	"time"

	"github.com/claimdesk/claimdesk/core"
)

// AuditEntry is what one operation changed on one claim, or outside any claim.
// The store writes it in the same transaction, and nothing edits it.
type AuditEntry struct {
	ID        string     `json:"id" gorm:"primaryKey"`
	FirmID    string     `json:"-"`
	CreatedAt time.Time  `json:"created_at" gorm:"autoCreateTime:false"`
	ClaimID   *string    `json:"claim_id"`
	Operation string     `json:"operation"`
	Actor     core.Party `json:"actor" gorm:"embedded;embeddedPrefix:actor_"`
	Via       core.Via   `json:"via"`
	// Plugin made the change for the actor.
	Plugin string `json:"plugin,omitempty"`
	// RequestedBy is the bot whose request the actor approved.
	RequestedBy *core.Party `json:"requested_by" gorm:"serializer:json"`
	Changes     []Change    `json:"changes" gorm:"serializer:json"`
}

// Change is one record's part in an AuditEntry.
type Change struct {
	// Entity is the kind of record, in words: "claim", "key date".
	Entity   string `json:"entity"`
	EntityID string `json:"entity_id"`
	// Area is the access needed to see the change in a claim's timeline. With none, only the audit trail shows it.
	Area   core.Area     `json:"area,omitempty"`
	Action Action        `json:"action"`
	Fields []FieldChange `json:"fields"`
}

// Action is what happened to a record.
type Action string

// The things that can happen to a record.
const (
	Created Action = "created"
	Updated Action = "updated"
	Removed Action = "removed"
)

// FieldChange is a field's old and new value. A secret's are left out.
type FieldChange struct {
	Field string          `json:"field"`
	Old   json.RawMessage `json:"old,omitempty"`
	New   json.RawMessage `json:"new,omitempty"`
}
