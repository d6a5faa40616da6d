package op

// Nearest returns the known name that someone most likely meant. Known must not be empty.
func Nearest(written string, known []string) string { return nearest(written, known) }
