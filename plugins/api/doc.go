// Package api has every operation that a tool can call, with its input and
// reply. It is generated from Claimdesk's catalogue by make docs.
//
// In an input, a field that is left zero is not sent. Where zero has a meaning,
// the field is a pointer: write new(false). docs/reference.md has each field's limits.
package api
