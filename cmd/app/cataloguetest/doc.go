// Package cataloguetest holds the tests that walk the whole catalogue. They run
// on cmd/app/samples, so a new operation is covered without anyone remembering.
package cataloguetest
