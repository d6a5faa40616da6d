package core_test

import (
	"testing"

	"github.com/claimdesk/claimdesk/core"
)

func TestScopesMeetAndCoverAsSetsDo(t *testing.T) {
	var scopes []core.Scope
	for _, teams := range [][]string{nil, {"a"}, {"b"}, {"b", "a"}} {
		scopes = append(scopes, core.Scope{TeamIDs: teams}, core.Scope{AllTeams: true, TeamIDs: teams})
	}
	for _, s := range scopes {
		for _, other := range scopes {
			covers := true
			for _, team := range []*string{nil, new("a"), new("b"), new("c")} {
				covers = covers && (s.Reaches(team) || !other.Reaches(team))
				if both := s.Meet(other); both.Reaches(team) != (s.Reaches(team) && other.Reaches(team)) {
					t.Errorf("%v meets %v in %v", s, other, both)
				}
			}
			if s.Covers(other) != covers {
				t.Errorf("%v covers %v: want %t", s, other, covers)
			}
		}
	}
}
