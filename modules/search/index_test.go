package search_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/claimdesk/claimdesk/cmd/app/apptest"
	"github.com/claimdesk/claimdesk/core"
)

// On SQLite the writes here pass through the backlog, several batches of the index, and its merging.
func TestAnyPieceOfANameFindsJustTheClaimsThatHaveIt(t *testing.T) {
	apptest.EachAlone(t, nil, func(t *testing.T, f *apptest.Firm) {
		r := rand.New(rand.NewPCG(4, 2))
		madeUp := func() (name string) {
			for range 2 + r.IntN(4) {
				name += strings.Fields("ba mö zu kel жи 王 wix")[r.IntN(7)]
			}
			return name
		}
		names, other := map[string]string{}, f.NewFirm(t)
		var ids, everUsed []string
		for step := range 130 {
			name := madeUp()
			everUsed = append(everUsed, name)
			switch {
			case step%10 == 9:
				other.Owner.Do("create_claim", args{"policyholder_last_name": name})
			case step%3 == 2:
				id := ids[r.IntN(len(ids))]
				f.Owner.Do("update_claim", args{"claim": id, "changes": args{"policyholder_last_name": name}})
				names[id] = name
			default:
				ids = append(ids, f.Owner.Do("create_claim", args{"policyholder_last_name": name}).ID())
				names[ids[len(ids)-1]] = name
			}
			if step == 110 {
				f.RunChore(t, "merge_search_indexes")
			}
		}
		for _, name := range everUsed {
			letters := []rune(name)
			from := r.IntN(len(letters))
			piece := string(letters[from : from+1+r.IntN(len(letters)-from)])
			var found []string
			for _, id := range f.Owner.Do("search_claims", args{"query": piece, "limit": 100}).Get("data.#.id").Array() {
				found = append(found, id.Str)
			}
			want := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strings.Contains(core.Fold(names[id]), core.Fold(piece)) })
			if slices.Sort(found); !slices.Equal(found, slices.Sorted(slices.Values(want))) {
				t.Errorf("%q finds %d claims, and is in %d", piece, len(found), len(want))
			}
		}
	})
}
