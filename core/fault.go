package core

// retryFaultAfter is how long, in seconds, a caller is asked to leave a failing server alone.
const retryFaultAfter = 5

// Unreachable says that the database or the document store does not answer, and keeps the cause private.
func Unreachable(cause error) *Error {
	return &Error{
		Code: Unavailable, RetryAfter: retryFaultAfter, cause: cause,
		Message: "The server cannot reach its records just now. Try again shortly, with the same idempotency key if you sent one.",
	}
}

// DiskFull says that nothing more can be stored, and keeps the cause private.
func DiskFull(cause error) *Error {
	return &Error{
		Code: StorageFull, cause: cause,
		Message: "The server's disk is full or cannot be written to, so this was not saved. Whoever runs the server must make room; then try again.",
	}
}

// IsFault reports whether err is the server's failure, and so worth a log line
// and another try, as against an answer to what was asked.
func IsFault(err error) bool {
	return Is(err, Internal) || Is(err, Unavailable) || Is(err, StorageFull)
}
