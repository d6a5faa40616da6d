// Package ports holds what modules know of each other and of the outside
// world: a file per domain, with its interface and the records that cross.
//
// Calls through a port run in the caller's transaction and scope. They do not
// check areas: the operation that the caller invoked has declared what it needs.
package ports
