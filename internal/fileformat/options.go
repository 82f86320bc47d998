package fileformat

import (
	"slices"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// TypesOption names the option that every format has, whose value reaches it as Request.Types.
const TypesOption = "types"

// Option is a named argument of a Format's function, and a flag of the import command.
type Option struct {
	// Name must be a word that SQL allows before =>, which null, decimal and trim are not.
	Name string
	// Aliases are the names that other tools have for it.
	Aliases []string
	// Help is one line, with no full stop.
	Help string
	// Switch marks an option that is true or false.
	Switch bool
}

// OptionNamed returns the Name of the option that a user's word stands for.
func (f *Format) OptionNamed(word string) (string, error) {
	if word == TypesOption {
		return word, nil
	}
	names := []string{TypesOption}
	for _, option := range f.Options {
		if option.Name == word || slices.Contains(option.Aliases, word) {
			return option.Name, nil
		}
		names = append(names, option.Name)
	}
	slices.Sort(names)
	return "", pgerr.New(pgerr.UndefinedFunction, `%s has no option "%s"`, f.Function, word).
		WithHint("Its options are %s.", strings.Join(slices.Compact(names), ", "))
}

// Options are the options of one call.
type Options struct {
	// Values has the text of each option that was given, by its Name.
	Values map[string]string
	// Spelling writes an option as the user would give it. If it is nil, that is in SQL.
	Spelling func(name, value string) string
}

// Spell writes an option for a hint, as in: delimiter => ';'.
func (o Options) Spell(name, value string) string {
	if o.Spelling != nil {
		return o.Spelling(name, value)
	}
	if _, err := strconv.ParseUint(value, 10, 31); err != nil && value != "true" && value != "false" {
		value = "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	return name + " => " + value
}

// Text returns an option, and whether it was given.
func (o Options) Text(name string) (value string, given bool) {
	value, given = o.Values[name]
	return value, given
}

// Bool returns an option that is true or false.
func (o Options) Bool(name string) (value, given bool, err error) {
	text, given := o.Values[name]
	if !given {
		return false, false, nil
	}
	parsed, err := types.Bool.ParseText(text, nil)
	if err != nil {
		return false, true, o.Invalid(name, "true or false")
	}
	return parsed.Word != 0, true, nil
}

// Count returns an option that is a whole number.
func (o Options) Count(name string) (value int, given bool, err error) {
	text, given := o.Values[name]
	if !given {
		return 0, false, nil
	}
	if value, err = strconv.Atoi(text); err != nil || value < 0 {
		return 0, true, o.Invalid(name, "a whole number")
	}
	return value, true, nil
}

// Invalid returns the error for an option whose value is not what is expected.
func (o Options) Invalid(name, expected string) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, "invalid option %s", o.Spell(name, o.Values[name])).
		WithHint("Give %s.", expected)
}
