// Package core is the vocabulary that every layer shares: who is calling, what
// they may reach, errors, money and dates. It knows nothing of claims.
package core
