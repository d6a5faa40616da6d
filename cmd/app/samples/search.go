package samples

func init() {
	add(map[string]Sample{
		"search":          func(Scene) Args { return Args{"query": "Reyes"} },
		"semantic_search": func(Scene) Args { return Args{"query": "a leak under the sink"} },
	})
}
