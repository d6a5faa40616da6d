// Package policytest tests an operator's policy file against the whole app.
package policytest
