package ports

// Prompt is a ready-made workflow that MCP clients offer to their users.
type Prompt struct {
	Name        string
	Title       string
	Description string
	Arguments   []PromptArgument
	// Needs are checked for each caller, who is told at the top what they cannot do.
	Needs []PromptNeed
	// Steps is the workflow. It names operations.
	Steps string
}

// PromptNeed is a part of a workflow, and the operations that it cannot do without.
type PromptNeed struct {
	// To continues "You cannot".
	To         string
	Operations []string
}

// PromptArgument is something optional that the person can say up front.
type PromptArgument struct {
	Name        string
	Description string
}

// Resource is a page of reference that an MCP client can read without a tool
// call. It is the same for every firm, and holds none of their data.
type Resource struct {
	Name        string
	Title       string
	Description string
	// Text is Markdown.
	Text string
}
