package text

import (
	"strings"
	"unicode/utf8"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

func registerSplits(r *function.Registry) {
	t := types.Text
	r.Func("split_part", t, parts(splitPart), t, t, types.Int4)
	splitter := func(*function.Call) function.StepsFunc { return split }
	for _, args := range [][]*types.Type{{t, t}, {t, t, t}} {
		r.Func("string_to_array", types.ArrayOf(t), function.SteppedArray(splitter), args...).OnNulls()
		r.SetReturning("string_to_table", t, function.Stepped(splitter), args...).OnNulls()
	}
	r.Func("parse_ident", types.ArrayOf(t), function.PerRow(parseIdent), t, types.Bool).
		Named("str", "strict").WithDefaults("true")
}

func splitPart(text string, args []*vector.Vector, row int) (start, end int, err error) {
	delimiter, field := args[1].Text(row), int(args[2].Words[row])
	switch {
	case field == 0:
		return 0, 0, pgerr.New(pgerr.InvalidParameterValue, "field position must not be zero")
	case delimiter == "" && (field == 1 || field == -1):
		return 0, len(text), nil
	case delimiter == "":
		return 0, 0, nil
	case field < 0:
		field += strings.Count(text, delimiter) + 2
	}
	for part := range strings.SplitSeq(text, delimiter) {
		field--
		if field == 0 {
			return start, start + len(part), nil
		}
		start += len(part) + len(delimiter)
	}
	return 0, 0, nil
}

// split takes the text, the delimiter and perhaps the field that stands for NULL. A NULL delimiter splits characters.
func split(args []types.Value) (function.Steps, error) {
	rest, delimiter, more := args[0].Bytes, args[1], args[0].Bytes != ""
	return func() (types.Value, bool, error) {
		field := types.TextValue(rest)
		switch {
		case !more:
			return field, false, nil
		case delimiter.Null:
			_, size := utf8.DecodeRuneInString(rest)
			field.Bytes, rest, more = rest[:size], rest[size:], size < len(rest)
		case delimiter.Bytes == "":
			more = false
		default:
			field.Bytes, rest, more = strings.Cut(rest, delimiter.Bytes)
		}
		if len(args) == 3 && field == args[2] {
			field = types.Null()
		}
		return field, true, nil
	}, nil
}

func parseIdent(call *function.Call, args []types.Value) (types.Value, error) {
	names, err := splitIdentifier(call, args)
	return types.ListOf(names).Value(), err
}

func splitIdentifier(call *function.Call, args []types.Value) (dst []types.Value, _ error) {
	invalid := func() *pgerr.Error {
		return pgerr.New(pgerr.InvalidParameterValue, `string is not a valid identifier: "%s"`, args[0].Bytes)
	}
	for rest := args[0].Bytes; ; rest = rest[1:] {
		rest = strings.TrimLeft(rest, decimal.Whitespace)
		name, after, fault := cutIdentifier(rest)
		switch {
		case fault != "":
			return nil, invalid().WithDetail("%s", fault)
		case name == "" && strings.HasPrefix(rest, "."):
			return nil, invalid().WithDetail(`No valid identifier before ".".`)
		case name == "" && len(dst) > 0:
			return nil, invalid().WithDetail(`No valid identifier after ".".`)
		case name == "":
			return nil, invalid()
		}
		dst, rest = append(dst, types.TextValue(name)), strings.TrimLeft(after, decimal.Whitespace)
		if err := call.ReserveList(len(dst)); err != nil {
			return nil, err
		}
		if strings.HasPrefix(rest, ".") {
			continue
		}
		if rest != "" && args[1].Bool() {
			return nil, invalid()
		}
		return dst, nil
	}
}

// cutIdentifier reads the name at the start of text, which is empty if there is none.
func cutIdentifier(text string) (name, rest, fault string) {
	if strings.HasPrefix(text, `"`) {
		return cutQuotedIdentifier(text)
	}
	var folded []byte
	for i, c := range []byte(text) {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		starts := c == '_' || c >= utf8.RuneSelf || ('a' <= c && c <= 'z')
		if !starts && (i == 0 || (c != '$' && c-'0' > 9)) {
			break
		}
		folded = append(folded, c)
	}
	return string(folded), text[len(folded):], ""
}

func cutQuotedIdentifier(text string) (name, rest, fault string) {
	for rest = text; strings.HasPrefix(rest, `"`); {
		var closed bool
		if _, rest, closed = strings.Cut(rest[1:], `"`); !closed {
			return "", "", "String has unclosed double quotes."
		}
	}
	name = text[1 : len(text)-len(rest)-1]
	if name == "" {
		return "", "", "Quoted identifier must not be empty."
	}
	return strings.ReplaceAll(name, `""`, `"`), rest, ""
}
