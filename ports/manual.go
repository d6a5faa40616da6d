package ports

// Manual describes the API to those who write or connect a bot. In its
// sentences, and in what an input takes, backticks mark code.
type Manual struct {
	Topics   []ManualTopic
	Sections []ManualSection
	// Markdown is all of it as one text, for a language model.
	Markdown string
}

// ManualTopic is something that holds for every operation.
type ManualTopic struct {
	Title  string
	Points []string
}

// ManualSection is the operations of one area.
type ManualSection struct {
	Title   string
	Entries []ManualEntry
}

// ManualEntry is one operation.
type ManualEntry struct {
	Name, Description, Kind, Needs string
	// Route is empty for an operation that only people can call.
	Route  string
	Status int
	Tool   bool
	Inputs []ManualInput
	// Example is JSON with the required inputs left to fill in.
	Example string
	// Reply outlines the answer.
	Reply string
}

// ManualInput is one field of an operation's input.
type ManualInput struct {
	Name, Takes, Notes string
	Required           bool
}
