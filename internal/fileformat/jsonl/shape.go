package jsonl

import (
	"slices"
	"strconv"
	"strings"

	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

// shapes is a set of the kinds of value that a key has had.
type shapes uint16

const (
	boolean shapes = 1 << iota
	integer
	// fraction is any other number that has no exponent.
	fraction
	exponent
	// precise goes with another shape of number, for one that a double would round.
	precise
	date
	localTime
	zonedTime
	otherString
	container

	anyString = date | localTime | zonedTime | otherString
	anyShape  = ^shapes(0)
)

// guesses has, narrowest first, each type that may be guessed and what it holds without loss.
var guesses = []struct {
	holds shapes
	t     *types.Type
}{
	{0, types.Text},
	{boolean, types.Bool},
	{integer | precise, types.Int8},
	{integer | fraction | precise, types.Numeric},
	{integer | fraction | exponent, types.Float8},
	{integer | fraction | exponent | precise, types.Numeric},
	{date, types.Date},
	{date | localTime, types.Timestamp},
	{zonedTime, types.TimestampTZ},
	{anyString, types.Text},
}

func (s shapes) guess() *types.Type {
	for _, guess := range guesses {
		if s&^guess.holds == 0 {
			return guess.t
		}
	}
	return types.JSONB
}

// heldBy returns the shapes that a type which was guessed holds.
func heldBy(t *types.Type) shapes {
	for _, guess := range slices.Backward(guesses) {
		if guess.t.Is(t) {
			return guess.holds
		}
	}
	return anyShape
}

// exactShapeOf also tells whether a number is precise, which takes longer.
func exactShapeOf(value jsontext.Value) shapes {
	shape := shapeOf(value)
	if shape&(integer|fraction|exponent) != 0 && !fitsDouble(string(value)) {
		return shape | precise
	}
	return shape
}

// shapeOf returns no shape for null.
func shapeOf(value jsontext.Value) shapes {
	switch value[0] {
	case 'n':
		return 0
	case 't', 'f':
		return boolean
	case '{', '[':
		return container
	case '"':
		return stringShape(string(value[1 : len(value)-1]))
	}
	shape := integer
	for i := range len(value) {
		switch value[i] {
		case 'e', 'E':
			return exponent
		case '.':
			shape = fraction
		}
	}
	const surelyFits = 18
	if shape == integer && len(value) > surelyFits {
		if _, err := strconv.ParseInt(string(value), 10, 64); err != nil {
			return fraction
		}
	}
	return shape
}

// stringShape knows ISO 8601's dates and times by their form alone.
func stringShape(text string) shapes {
	rest, ok := cutForm(text, "0000-00-00")
	switch {
	case !ok:
		return otherString
	case rest == "":
		return date
	case rest[0] != 'T' && rest[0] != ' ':
		return otherString
	}
	if rest, ok = cutForm(rest[1:], "00:00"); !ok {
		return otherString
	}
	if rest, ok = cutForm(rest, ":00"); ok && strings.HasPrefix(rest, ".") {
		rest = strings.TrimLeft(rest[1:], "0123456789")
	}
	switch {
	case rest == "":
		return localTime
	case rest == "Z":
		return zonedTime
	case rest[0] == '+' || rest[0] == '-':
		for _, form := range [...]string{"00:00", "00", "0000"} {
			if left, ok := cutForm(rest[1:], form); ok && left == "" {
				return zonedTime
			}
		}
	}
	return otherString
}

// cutForm removes a prefix in which 0 stands for any digit, if the text has it.
func cutForm(text, form string) (rest string, found bool) {
	if len(text) < len(form) {
		return text, false
	}
	for i := range len(form) {
		if c := text[i]; c != form[i] && (form[i] != '0' || c < '0' || c > '9') {
			return text, false
		}
	}
	return text[len(form):], true
}
