package dates

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// RuleBook is every pack that a server knows.
type RuleBook struct {
	packs []*pack
	// Edition changes whenever a pack does.
	Edition string
}

// RuleFolder holds packs, one to a .yaml or .yml file. Its name is for errors.
type RuleFolder struct {
	Name  string
	Files fs.FS
}

// LoadRules reads the folders in order. A pack replaces one of the same id from an
// earlier folder. An error names the file and line at fault.
func LoadRules(folders ...RuleFolder) (*RuleBook, error) {
	book, edition := &RuleBook{}, sha256.New()
	for _, folder := range folders {
		entries, err := fs.ReadDir(folder.Files, ".")
		if err != nil {
			return nil, fmt.Errorf("read the rule packs in %s: %w", folder.Name, err)
		}
		var ids []string
		for _, entry := range entries {
			if ext := path.Ext(entry.Name()); ext != ".yaml" && ext != ".yml" {
				continue
			}
			var p *pack
			text, err := fs.ReadFile(folder.Files, entry.Name())
			if err == nil {
				p, err = parse(text, ids)
			}
			if first, ok := errors.AsType[*yaml.LoadError](err); ok { // in the same form as our own faults
				err = fmt.Errorf("line %d: %s", first.Mark.Line, first.Message)
			}
			if err != nil {
				return nil, fmt.Errorf("rule pack %s: %w", path.Join(folder.Name, entry.Name()), err)
			}
			ids = append(ids, p.ID)
			book.packs = append(slices.DeleteFunc(book.packs, func(old *pack) bool { return old.ID == p.ID }), p)
			edition.Write(text)
		}
	}
	book.Edition = hex.EncodeToString(edition.Sum(nil)[:8])
	return book, nil
}

func parse(text []byte, takenIDs []string) (*pack, error) {
	p := &pack{}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(p); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var extra yaml.Node
	if err := decoder.Decode(&extra); !errors.Is(err, io.EOF) {
		return nil, cmp.Or(err, fmt.Errorf("line %d: a file can hold only one pack", extra.Line))
	}
	// Read again for the lines: a type that decodes itself from a node loses the check for unknown fields.
	var nodes struct {
		ID    yaml.Node
		Rules []yaml.Node
	}
	var root yaml.Node
	if err := cmp.Or(yaml.Unmarshal(text, &root), refuseBlanks(&root), root.Decode(&nodes)); err != nil {
		return nil, err
	}
	if fault := p.fault(takenIDs); fault != "" {
		return nil, fmt.Errorf("line %d: the pack %s", max(nodes.ID.Line, 1), fault)
	}
	for i := range p.Rules {
		r := &p.Rules[i]
		r.Kind = cmp.Or(r.Kind, Duty)
		if fault := cmp.Or(r.namingFault(p.ID, p.Rules[:i]), r.versionFault(), r.countingFault()); fault != "" {
			return nil, fmt.Errorf("line %d: rule %q %s", nodes.Rules[i].Line, r.ID, fault)
		}
	}
	p.calendar = newCalendar(p.Holidays, p.HolidaysMove)
	return p, nil
}

// refuseBlanks finds a key or list item with nothing after it, which the decoder would skip.
func refuseBlanks(parent *yaml.Node) error {
	for _, node := range parent.Content {
		if node.Tag == "!!null" {
			return fmt.Errorf("line %d: a value is missing", node.Line)
		}
		if err := refuseBlanks(node); err != nil {
			return err
		}
	}
	return nil
}

var packID = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func (p *pack) fault(takenIDs []string) string {
	switch {
	case !packID.MatchString(p.ID):
		return "needs an id in lower-case letters, such as ga"
	case slices.Contains(takenIDs, p.ID):
		return "has the same id as another in its folder"
	case p.Name == "":
		return "needs a name"
	case (p.State == "") == (p.Policy == ""):
		return "needs either a state or a policy"
	case p.State != "" && len(p.Zones) == 0:
		return "needs the state's zones"
	case p.State != "" && len(p.Perils) > 0:
		return "can have perils only with a policy"
	case len(p.Rules) == 0:
		return "needs rules"
	}
	return ""
}

func (r *rule) namingFault(packID string, earlier []rule) string {
	switch {
	case !strings.HasPrefix(r.ID, packID+"."):
		return fmt.Sprintf("needs an id that starts with %q", packID+".")
	case slices.ContainsFunc(earlier, func(other rule) bool { return other.ID == r.ID }):
		return "has the same id as an earlier rule"
	case r.Title == "":
		return "needs a title"
	case r.Citation == "":
		return "needs a citation"
	case r.OwedBy == "":
		return "needs owed_by"
	case !r.Trigger.settable():
		return "needs a trigger that is a date field of the claim"
	}
	return ""
}

func (r *rule) versionFault() string {
	switch {
	case (r.Count.n == 0) == (len(r.Versions) == 0):
		return "needs either a count or versions"
	case r.DatedBy.settable() != (len(r.Versions) > 0):
		return "needs versions together with dated_by, a date field of the claim"
	}
	for i, v := range r.Versions {
		if v.Count.n == 0 || v.Count.unit == hours {
			return "needs a count in each version, of days or longer"
		}
		if i == 0 {
			continue
		}
		if newer := r.Versions[i-1].Since; newer == nil || (v.Since != nil && !v.Since.Before(newer.Date)) {
			return "must list its versions newest first, each but the last with a since"
		}
	}
	return ""
}

func (r *rule) countingFault() string {
	bounds := slices.Concat(r.NotBefore, r.NotAfter)
	switch {
	case r.Count.unit == hours && (r.Extension != nil || len(bounds) > 0 || r.RollForward):
		return "counts hours, so it cannot have an extension, not_before, not_after or roll_forward"
	case r.Extension != nil && (r.Extension.When == "" || r.Extension.Count.n == 0 || r.Extension.Count.unit == hours):
		return "needs a when and a count, of days or longer, in its extension"
	case slices.ContainsFunc(bounds, func(b bound) bool { return b.Trigger == "" || b.Count.n == 0 || b.Count.unit == hours }):
		return "needs a trigger and a count, of days or longer, in each not_before and not_after"
	}
	return ""
}
