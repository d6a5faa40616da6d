package firmplugins

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
)

const (
	maxManifestBytes = 256 << 10
	maxTools         = 25
	defaultTimeout   = 30 * time.Second
	maxTimeout       = time.Minute
)

// Some clients hide a tool whose name, with the server's, passes 60 characters.
var (
	pluginName = regexp.MustCompile(`^[a-z][a-z0-9_]{1,19}$`)
	toolName   = regexp.MustCompile(`^[a-z][a-z0-9_]{1,22}$`)
)

// CheckName refuses what cannot be a plugin's name.
func CheckName(name string) error {
	if !pluginName.MatchString(name) {
		return fmt.Errorf("the name %.40q must be 2 to 20 lower-case letters, digits and underscores, starting with a letter", name)
	}
	return nil
}

// plugin is a manifest that has been checked.
type plugin struct {
	Name        string          `json:"name"`
	Version     string          `json:"version"`
	Description string          `json:"description"`
	Options     json.RawMessage `json:"options"`
	Tools       []tool          `json:"tools"`

	sha256  string
	options *op.Field
}

type tool struct {
	Name        string          `json:"name"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Needs       core.Access     `json:"needs"`
	TimeoutMS   int64           `json:"timeout_ms"`
	Input       json.RawMessage `json:"input"`
	Output      json.RawMessage `json:"output"`

	spec   op.Spec
	input  *op.Field
	output *jsonschema.Resolved
}

func (t *tool) timeout() time.Duration {
	return cmp.Or(time.Duration(t.TimeoutMS)*time.Millisecond, defaultTimeout)
}

// compile names everything that is wrong with a manifest.
func compile(installed Installed) (*plugin, error) {
	if len(installed.Manifest) > maxManifestBytes || !utf8.ValidString(installed.Manifest) {
		return nil, fmt.Errorf("it must be UTF-8, and at most %d KiB", maxManifestBytes>>10)
	}
	p := &plugin{sha256: installed.SHA256, options: &op.Field{Type: op.Object}}
	if err := json.Unmarshal([]byte(installed.Manifest), p); err != nil {
		return nil, err
	}
	errs := []error{CheckName(p.Name), checkText("the version", p.Version, 40), checkText("the description", p.Description, 1000)}
	if len(p.Tools) == 0 || len(p.Tools) > maxTools {
		return nil, fmt.Errorf("it must have 1 to %d tools, not %d", maxTools, len(p.Tools))
	}
	if p.Options != nil {
		var err error
		p.options, err = optionFields(gjson.ParseBytes(p.Options))
		errs = append(errs, err)
	}
	for i := range p.Tools {
		t := &p.Tools[i]
		if slices.IndexFunc(p.Tools, func(other tool) bool { return other.Name == t.Name }) < i {
			errs = append(errs, fmt.Errorf("the tool %.40q is declared twice", t.Name))
		}
		for _, err := range t.compile(p.Name) {
			if err != nil {
				errs = append(errs, fmt.Errorf("the tool %.40q: %w", t.Name, err))
			}
		}
	}
	return p, errors.Join(errs...)
}

func (t *tool) compile(plugin string) []error {
	errs := []error{checkText("its title", t.Title, 100), checkText("its description", t.Description, 2000)}
	if !toolName.MatchString(t.Name) {
		errs = append(errs, errors.New("its name must be 2 to 23 lower-case letters, digits and underscores, starting with a letter"))
	}
	if t.TimeoutMS < 0 || t.TimeoutMS > maxTimeout.Milliseconds() {
		errs = append(errs, fmt.Errorf("its timeout can be at most %v", maxTimeout))
	}

	t.spec = op.Spec{Name: plugin + "-" + t.Name, Title: t.Title, Description: t.Description, Kind: op.Read, Audience: op.Tool}
	for _, area := range slices.Sorted(maps.Keys(t.Needs)) {
		switch level := t.Needs[area]; {
		case !slices.Contains(core.BotAreas, area) || !level.Covers(core.Read):
			errs = append(errs, fmt.Errorf("it needs %.20q at %.20q, but can need only read or write on %s", area, level, strings.Join(core.Names(core.BotAreas...), ", ")))
		case level == core.Write:
			t.spec.Kind, t.spec.Areas = op.Write, append(t.spec.Areas, area)
		default:
			t.spec.Reads = append(t.spec.Reads, area)
		}
	}
	if t.spec.Kind == op.Read {
		t.spec.Areas, t.spec.Reads = t.spec.Reads, nil
	}

	var badInput, badOutput error
	t.input, badInput = inputFields(gjson.ParseBytes(t.Input))
	t.output, badOutput = resolveOutput(t.Output)
	return append(errs, badInput, badOutput)
}

func checkText(what, text string, most int) error {
	if strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > most || strings.ContainsRune(text, 0) {
		return fmt.Errorf("%s must be 1 to %d characters of text", what, most)
	}
	return nil
}

// needs is the least grant under which all of the plugin's tools work.
func (p *plugin) needs() core.Access {
	all := core.Access{}
	for _, t := range p.Tools {
		for area, level := range t.Needs {
			if !all[area].Covers(level) {
				all[area] = level
			}
		}
	}
	return all
}
