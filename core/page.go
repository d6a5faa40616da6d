package core

// PageQuery is embedded in the input of every paged list.
type PageQuery struct {
	Limit  int    `json:"limit,omitempty" is:"min=1,max=100,default=25" doc:"Rows per page."`
	Cursor string `json:"cursor,omitempty" is:"max=200" doc:"The last page's next_cursor."`
}

// Page is one page of a list. NextCursor is nil on the last.
type Page[T any] struct {
	Data       []T     `json:"data"`
	NextCursor *string `json:"next_cursor"`
}

// Whole returns a list that needs no paging, in the same shape as one that does.
func Whole[T any](rows []T) Page[T] { return Page[T]{Data: NonNil(rows)} }

// NonNil makes an empty slice encode as [] rather than null.
func NonNil[T any](rows []T) []T {
	if rows == nil {
		return []T{}
	}
	return rows
}
