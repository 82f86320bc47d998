package fileformat

import (
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// TypesOption names the option that every format has, whose value reaches it as Request.Types.
const TypesOption = "types"

// Option is a named argument of a Format's function, and a flag of the import command.
type Option struct {
	Name string
	// Aliases are the names that other tools have for it.
	Aliases []string
	// Help is one line, with no full stop.
	Help string
	// Switch marks an option that is true or false.
	Switch bool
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
	return pgerr.New(pgerr.InvalidParameterValue, "invalid option %s", o.Spell(name, o.Values[name])).WithHint("Give %s.", expected)
}
