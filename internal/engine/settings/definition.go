// Package settings holds the run-time settings of a connection: PostgreSQL's,
// known by name, type and range, and qserver's own.
//
// A setting is one of three sorts. One with an entry in effects changes what
// qserver does. One that isUnbuilt names would change PostgreSQL's behaviour in
// a way that qserver lacks, so it keeps its default and refuses other values.
// The rest only tune PostgreSQL's own storage and planner, and are just kept.
package settings

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
)

// Definition describes a setting, in the words of pg_settings.
type Definition struct {
	Name string
	// Type is bool, integer, real, string or enum.
	Type string
	// Context says who may change the setting, and when.
	Context string
	Unit    string
	// Default is in Unit.
	Default  string
	Min, Max float64
	Choices  []string
}

//go:embed definitions.txt
var definitionTable string

// definitions is keyed by the name in lower case, as every map of settings is.
var definitions = readDefinitions()

func readDefinitions() map[string]*Definition {
	all := map[string]*Definition{}
	for _, line := range strings.Split(strings.TrimSpace(definitionTable), "\n")[1:] {
		var cells [8]string
		copy(cells[:], strings.Split(line, "|"))
		d := &Definition{Name: cells[0], Type: cells[1], Context: cells[2], Unit: cells[3], Default: cells[4]}
		d.Min, _ = strconv.ParseFloat(cells[5], 64)
		d.Max, _ = strconv.ParseFloat(cells[6], 64)
		if d.Type == "enum" {
			d.Choices = strings.Split(cells[7], ",")
		}
		all[strings.ToLower(d.Name)] = d
	}
	return all
}

// unlisted are the settings that SHOW ALL leaves out. PostgreSQL lists those of PL/pgSQL only once a session has used
// it.
var unlisted = []string{
	"is_superuser", "role", "seed", "session_authorization", "plpgsql.check_asserts", "plpgsql.extra_errors",
	"plpgsql.extra_warnings", "plpgsql.print_strict_params", "plpgsql.variable_conflict",
	// These are left for old dumps and drivers to set.
	"default_with_oids", "ssl_renegotiation_limit",
}

// Definitions returns the settings that SHOW ALL lists, in its order.
func Definitions() []*Definition { return OfExtension("") }

// OfExtension returns the settings of an extension, which pg_settings lists where that has been created.
func OfExtension(name string) []*Definition {
	var listed []*Definition
	for _, key := range slices.Sorted(maps.Keys(definitions)) {
		if !slices.Contains(unlisted, key) && extensionOf(key) == name {
			listed = append(listed, definitions[key])
		}
	}
	return listed
}

// extensionOf returns the name of the extension that has a setting, or "".
func extensionOf(key string) string {
	if prefix, _, hasDot := strings.Cut(key, "."); hasDot && contrib.Named(prefix) != nil {
		return prefix
	}
	return ""
}

func unrecognized(name string) *pgerr.Error {
	return pgerr.New(pgerr.UndefinedObject, `unrecognized configuration parameter "%s"`, name)
}

// customDefinition defines a setting of the user's own, whose name has a dot.
func customDefinition(name string) (*Definition, error) {
	parts := strings.Split(name, ".")
	invalid := pgerr.New(pgerr.InvalidName, `invalid configuration parameter name "%s"`, name)
	switch {
	case len(parts) == 1:
		return nil, unrecognized(name)
	case slices.ContainsFunc(parts, func(part string) bool { return !isSimpleIdentifier(part) }):
		return nil,
			invalid.WithDetail("Custom parameter names must be two or more simple identifiers separated by dots.")
	case strings.EqualFold(parts[0], "qserver"):
		return nil, invalid.WithDetail(`"qserver" is a reserved prefix.`)
	}
	return &Definition{Name: strings.Clone(name), Type: "string", Context: "user"}, nil
}

func isSimpleIdentifier(text string) bool {
	for i, r := range text {
		isLetter := r == '_' || r >= 0x80 || (r|0x20 >= 'a' && r|0x20 <= 'z')
		if !isLetter && (i == 0 || (r != '$' && (r < '0' || r > '9'))) {
			return false
		}
	}
	return text != ""
}

// checkChangeable fails unless a client may change the setting, now or as it connects.
func (d *Definition) checkChangeable(connecting bool) error {
	var reason string
	switch d.Context {
	case "internal":
		reason = "cannot be changed"
	case "postmaster":
		reason = "cannot be changed without restarting the server"
	case "sighup":
		reason = "cannot be changed now"
	case "backend", "superuser-backend":
		if !connecting {
			reason = "cannot be set after connection start"
		}
	}
	if reason == "" {
		return nil
	}
	return pgerr.New(pgerr.CantChangeRuntimeParam, `parameter "%s" %s`, d.Name, reason)
}

func (d *Definition) invalid(value string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, d.Name, value)
}

func (d *Definition) unsupported(value string) *pgerr.Error {
	return pgerr.Unsupported(`value "%s" for parameter "%s"`, value, d.Name)
}

// canonical checks a value against the setting's type, and returns it as it is kept: a number is in Unit.
func (d *Definition) canonical(value string) (string, error) {
	switch d.Type {
	case "bool":
		if isOn, ok := ParseBool(value); ok {
			return onOff(isOn), nil
		}
		return "", pgerr.New(pgerr.InvalidParameterValue, `parameter "%s" requires a Boolean value`, d.Name)
	case "enum":
		return d.choice(value)
	case "integer", "real":
		return d.number(value)
	}
	return strings.Clone(value), nil
}

func (d *Definition) choice(value string) (string, error) {
	wanted := strings.ToLower(value)
	if isOn, ok := ParseBool(value); ok && slices.Contains(d.Choices, "on") {
		wanted = onOff(isOn)
	}
	if slices.Contains(d.Choices, "debug2") {
		// The levels have two spellings that are not advertised.
		switch wanted {
		case "debug":
			wanted = "debug2"
		case "info":
			return "info", nil
		}
	}
	if i := slices.Index(d.Choices, wanted); i >= 0 {
		return d.Choices[i], nil
	}
	// PostgreSQL names an enum as SET spelled it, so IntervalStyle is in lower case here.
	spelled := Definition{Name: strings.ToLower(d.Name)}
	return "", spelled.invalid(value).WithHint("Available values: %s.", strings.Join(d.Choices, ", "))
}

// ParseBool reads a Boolean as settings spell it, where any unambiguous prefix will do.
func ParseBool(text string) (value, ok bool) {
	text = strings.ToLower(text)
	abbreviates := func(word string) bool { return text != "" && text != "o" && strings.HasPrefix(word, text) }
	if slices.ContainsFunc([]string{"true", "yes", "on", "1"}, abbreviates) {
		return true, true
	}
	return false, slices.ContainsFunc([]string{"false", "no", "off", "0"}, abbreviates)
}

func onOff(isOn bool) string {
	if isOn {
		return "on"
	}
	return "off"
}
