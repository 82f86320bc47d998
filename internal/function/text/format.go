package text

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func registerQuoting(r *function.Registry) {
	t := types.Text
	r.Func("quote_ident", t, function.Total1(parser.QuoteIdentifier), t)
	r.Func("quote_literal", t, function.PerRow(quoteLiteral), t)
	r.Func("quote_literal", t, function.PerRow(quoteLiteral), types.AnyElement).Stable()
	r.Func("quote_nullable", t, function.PerRow(quoteLiteral), t).OnNulls()
	r.Func("quote_nullable", t, function.PerRow(quoteLiteral), types.AnyElement).OnNulls().Stable()
	r.Func("format", t, function.PerRow(format), t).OnNulls().Stable()
	r.Func("format", t, function.PerRow(format), t, types.Any).Variadic().OnNulls().Stable().SpreadsNullAsEmpty = true
}

func quoteLiteral(call *function.Call, args []types.Value) (types.Value, error) {
	if args[0].Null {
		return types.TextValue("NULL"), nil
	}
	return types.TextValue(parser.QuoteLiteral(string(appendCast(nil, call.Args[0], args[0], call.Env)))), nil
}

// formatter works through a template, whose specifiers are %[position$][-][width | * | *position$]type.
type formatter struct {
	call *function.Call
	args []types.Value
	// rest is the template that is not yet read, and last is the argument most recently used.
	rest   string
	last   int
	result []byte
}

func format(call *function.Call, args []types.Value) (types.Value, error) {
	if args[0].Null {
		return args[0], nil
	}
	f := formatter{call: call, args: args, rest: args[0].Bytes}
	for {
		plain, rest, found := strings.Cut(f.rest, "%")
		f.result, f.rest = append(f.result, plain...), rest
		if !found {
			return function.Borrowed(f.result), nil
		}
		if f.skip("%") {
			f.result = append(f.result, '%')
		} else if err := f.specifier(); err != nil {
			return types.Value{}, err
		}
	}
}

const percentHint = `For a single "%%" use "%%%%".`

var (
	errUnterminated = pgerr.New(pgerr.InvalidParameterValue, "unterminated format() type specifier").
			WithHint(percentHint)
	errNumberInRange = pgerr.New(pgerr.NumericValueOutOfRange, "number is out of range")
)

func (f *formatter) skip(prefix string) (found bool) {
	f.rest, found = strings.CutPrefix(f.rest, prefix)
	return found
}

// number reads digits, and gives -1 if there are none.
func (f *formatter) number() (int64, error) {
	digits := f.rest[:len(f.rest)-len(strings.TrimLeft(f.rest, "0123456789"))]
	f.rest = f.rest[len(digits):]
	n, err := strconv.ParseInt(digits, 10, 32)
	switch {
	case digits != "" && err != nil:
		return 0, errNumberInRange
	case f.rest == "":
		return 0, errUnterminated
	case digits == "":
		return -1, nil
	}
	return n, nil
}

// position reads n$, and gives 0, having read nothing, if that does not follow.
func (f *formatter) position() (int, error) {
	start := f.rest
	n, err := f.number()
	switch {
	case err != nil:
		return 0, err
	case n < 0 || !f.skip("$"):
		f.rest = start
		return 0, nil
	case n == 0:
		return 0, pgerr.New(pgerr.InvalidParameterValue,
			"format specifies argument 0, but arguments are numbered from 1")
	}
	return int(n), nil
}

// argument returns the text of the argument at a position, or of the next one for 0.
func (f *formatter) argument(position int) (types.Value, error) {
	f.last++
	if position > 0 {
		f.last = position
	}
	switch {
	case f.last >= len(f.args):
		return types.Value{}, pgerr.New(pgerr.InvalidParameterValue, "too few arguments for format()")
	case f.args[f.last].Null:
		return types.Null(), nil
	}
	t, value := f.call.Args[f.last], f.args[f.last]
	if err := f.call.ReserveText(t, value); err != nil {
		return types.Value{}, err
	}
	return types.TextValue(t.FormatText(value, f.call.Env)), nil
}

// specifier is one conversion of a template. Positions are 0 where they are not written.
type specifier struct {
	position, widthPosition int
	width                   int64
	alignsLeft, takesWidth  bool
	kind                    rune
}

func (f *formatter) parseSpecifier() (s specifier, err error) {
	if s.position, err = f.position(); err != nil {
		return s, err
	}
	for f.skip("-") {
		s.alignsLeft = true
	}
	s.takesWidth = f.skip("*")
	if s.takesWidth {
		if s.widthPosition, err = f.position(); err == nil && s.widthPosition == 0 && f.rest[0]-'0' <= 9 {
			err = pgerr.New(pgerr.InvalidParameterValue, `width argument position must be ended by "$"`)
		}
	} else {
		s.width, err = f.number()
		s.width = max(s.width, 0)
	}
	s.kind, _ = utf8.DecodeRuneInString(f.rest)
	switch {
	case err != nil:
		return s, err
	case f.rest == "":
		return s, errUnterminated
	case !strings.ContainsRune("sIL", s.kind):
		return s, pgerr.New(pgerr.InvalidParameterValue, `unrecognized format() type specifier "%c"`, s.kind).
			WithHint(percentHint)
	}
	f.rest = f.rest[1:]
	return s, nil
}

// takeWidth reads a width from an argument. A negative one aligns left.
func (f *formatter) takeWidth(s *specifier) error {
	width, err := f.argument(s.widthPosition)
	if err == nil && !width.Null {
		width, err = types.Int4.ParseText(width.Bytes, f.call.Env)
	}
	if width.Word == math.MinInt32 {
		return errNumberInRange
	}
	s.width, s.alignsLeft = max(width.Word, -width.Word), s.alignsLeft || width.Word < 0
	return err
}

func (f *formatter) specifier() error {
	s, err := f.parseSpecifier()
	if err == nil && s.takesWidth {
		err = f.takeWidth(&s)
	}
	if err != nil {
		return err
	}
	value, err := f.argument(s.position)
	text := value.Bytes
	switch {
	case err != nil:
		return err
	case s.kind == 'I' && value.Null:
		return pgerr.New(pgerr.NullValueNotAllowed, "null values cannot be formatted as an SQL identifier")
	case s.kind == 'I':
		text = parser.QuoteIdentifier(text)
	case s.kind == 'L' && value.Null:
		text = "NULL"
	case s.kind == 'L':
		text = parser.QuoteLiteral(text)
	}
	padding := int(max(s.width-characters.length(text), 0))
	if err := f.call.ReserveValue(int64(len(f.result) + len(text) + padding)); err != nil {
		return err
	}
	if s.alignsLeft {
		f.result, text = append(f.result, text...), ""
	}
	f.result, err = f.call.AppendCopies(f.result, " ", padding)
	f.result = append(f.result, text...)
	return err
}
