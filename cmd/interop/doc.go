// Package interop holds the server to outside MCP clients and checkers. Its
// tests need Node and Chromium, so they run only under `make interop`.
package interop
