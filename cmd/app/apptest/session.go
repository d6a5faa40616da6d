package apptest

// SessionToken starts a real session for a member, with no password, and returns what its cookie holds.
func (c *Caller) SessionToken() string {
	c.t.Helper()
	member, err := c.server.Actors.ByEmail(c.t.Context(), c.Email)
	if err != nil {
		c.t.Fatal(err)
	}
	token, err := c.server.Accounts.StartSession(c.t.Context(), member)
	if err != nil {
		c.t.Fatal(err)
	}
	return token
}
