package core

// Image is a picture in a reply. A reply's top-level "images" list reaches a
// model over MCP as image content, and anyone else as base64.
type Image struct {
	MimeType string `json:"mime_type"`
	Data     []byte `json:"data,omitempty"`
}
