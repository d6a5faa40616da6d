// Package protocol is what passes between Claimdesk and a plugin's process.
// Plugins import the SDK above it instead.
//
// It is a gRPC service with JSON messages, so there is no generated code. Each
// call is one two-way stream: a Request, any number of Callbacks that each get
// an Outcome, and the tool's own Outcome. A plugin holds no credential, and its
// authority ends with the stream.
package protocol

import "encoding/json"

// MaxMessageBytes bounds each thing that a plugin sends. It leaves room for a 3 MiB file in a callback.
const MaxMessageBytes = 6 << 20

// ScratchVariable names the process's own folder. When it is set, standard
// input is a pipe that closes only when the server has gone.
const ScratchVariable = "CLAIMDESK_PLUGIN_SCRATCH"

// Request opens a stream. With no Tool it asks for the manifest.
type Request struct {
	Tool    string          `json:"tool,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
	Options json.RawMessage `json:"options,omitempty"`
	Firm    string          `json:"firm,omitempty"`
	// Today is the date in the firm's time zone.
	Today string `json:"today,omitempty"`
}

// Message is what a plugin sends: a Callback, or else how its call ended.
type Message struct {
	Callback *Callback `json:"callback,omitempty"`
	Outcome
	// Panic is what the tool panicked with.
	Panic string `json:"panic,omitempty"`
}

// Callback asks the host to run an operation.
type Callback struct {
	Operation string `json:"operation"`
	// Step names a change within the call, so that a retry of the call does not repeat it.
	Step  string          `json:"step,omitempty"`
	Input json.RawMessage `json:"input"`
}

// Outcome is a result or an error.
type Outcome struct {
	Result json.RawMessage `json:"result,omitempty"`
	Error  *Error          `json:"error,omitempty"`
}

// Error is a refusal, in the shape that Claimdesk's callers get.
type Error struct {
	Code    string    `json:"code"`
	Message string    `json:"message"`
	Fields  []Problem `json:"fields,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Problem is what is wrong with one input field.
type Problem struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

// Manifest is all that a plugin says of itself. The schemas are JSON Schema.
type Manifest struct {
	Name        string          `json:"name"`
	Version     string          `json:"version"`
	Description string          `json:"description"`
	Options     json.RawMessage `json:"options,omitempty"`
	Tools       []Tool          `json:"tools"`
}

// Tool is one tool's part of a Manifest.
type Tool struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// Needs is "read" or "write" by area.
	Needs     map[string]string `json:"needs"`
	TimeoutMS int64             `json:"timeout_ms,omitempty"`
	Input     json.RawMessage   `json:"input"`
	Output    json.RawMessage   `json:"output"`
}
