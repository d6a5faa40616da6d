package email

import (
	"cmp"
	"context"
	"strings"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

// Block is an address that the firm sends nothing to.
type Block struct {
	core.Record
	// Address is in lower case.
	Address string `json:"address"`
	// Cause is bounced, complained or manual.
	Cause  string `json:"cause"`
	Reason string `json:"reason"`
}

// blockOf returns a Block with no id for an address that is not blocked.
func (m *Module) blockOf(ctx context.Context, address string) (Block, error) {
	blocks, err := m.Store.BlocksOf(ctx, strings.ToLower(address))
	if len(blocks) == 0 {
		return Block{}, err
	}
	return blocks[0], err
}

// checkNotBlocked keeps the reason back, since it may tell of another team's claim.
func (m *Module) checkNotBlocked(ctx context.Context, field, address string) error {
	block, err := m.blockOf(ctx, address)
	if block.ID == "" {
		return err
	}
	return core.Invalidf(field, "is blocked (%s: %s). Use another address, or ask an admin to clear it with %s", address, block.Cause, unblockAddress.Name)
}

// ensureBlocked leaves an earlier block as it is.
func (m *Module) ensureBlocked(ctx context.Context, address, cause, reason string) (Block, error) {
	block, err := m.blockOf(ctx, address)
	if err == nil && block.ID == "" {
		block = Block{Address: strings.ToLower(address), Cause: cause, Reason: reason}
		err = m.Store.InsertBlock(ctx, &block)
	}
	return block, err
}

var listBlocks = op.Spec{
	Name: "list_blocked_addresses", Title: "List blocked addresses",
	Description: "The addresses that the firm sends no email to, and why, newest first.",
	Kind:        op.Read, Areas: op.In(core.AreaSettings),
	Model: blockModel,
}

type addressRef struct {
	Address string `json:"address" is:"required,email,max=320"`
}

var blockAddress = op.Spec{
	Name: "block_email_address", Title: "Block an address",
	Description: "Stops the firm's email to an address, such as one whose mail came back. Email that is still queued for it fails.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings),
}

type blockInput struct {
	addressRef
	Reason string `json:"reason" is:"max=300"`
}

func (m *Module) block(ctx context.Context, in blockInput) (Block, error) {
	return m.ensureBlocked(ctx, in.Address, "manual", cmp.Or(in.Reason, "Blocked by "+core.ActorOf(ctx).Name+"."))
}

var unblockAddress = op.Spec{
	Name: "unblock_email_address", Title: "Clear a blocked address",
	Description: "Lets the firm send to a blocked address again. Resend keeps a list of its own, to be cleared there.",
	Kind:        op.Write, Areas: op.In(core.AreaSettings),
}

func (m *Module) unblock(ctx context.Context, in addressRef) (Block, error) {
	block, err := m.blockOf(ctx, in.Address)
	if err != nil {
		return block, err
	}
	if block.ID == "" {
		return block, core.NoSuch("blocked address")
	}
	return block, m.Store.RemoveBlock(ctx, &block)
}
