package text

import (
	"math"
	"strings"
	"unicode/utf8"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerLengths(r *function.Registry) {
	for _, name := range []string{"length", "char_length", "character_length"} {
		r.Func(name, types.Int4, function.Total1(characters.length), types.Text).Cheap()
		r.Func(name, types.Int4, function.Total1(func(text string) int64 {
			return characters.length(types.Unpad(text))
		}), types.Bpchar).Cheap()
	}
	r.Func("length", types.Int4, function.Total1(octets.length), types.Bytea).Cheap()
	for _, t := range []*types.Type{types.Text, types.Bpchar, types.Bytea} {
		r.Func("octet_length", types.Int4, function.Total1(octets.length), t).Cheap()
	}
	for _, t := range []*types.Type{types.Text, types.Bytea} {
		r.Func("bit_length", types.Int4, function.Row1(bitLength), t)
	}
	r.Func("strpos", types.Int4, function.Total2(characters.position), types.Text, types.Text).Cheap()
	r.Func("left", types.Text, parts(left), types.Text, types.Int4).Cheap()
	r.Func("right", types.Text, parts(right), types.Text, types.Int4).Cheap()
}

func bitLength(text string) (int64, error) {
	if len(text) > math.MaxInt32/8 {
		return 0, types.Int4.OutOfRange()
	}
	return 8 * int64(len(text)), nil
}

func (u unit) registerSlices(r *function.Registry) {
	t := u.stringType()
	for _, name := range []string{"substring", "substr"} {
		r.Func(name, t, parts(u.substring), t, types.Int4).Cheap()
		r.Func(name, t, parts(u.substring), t, types.Int4, types.Int4).Cheap()
	}
	r.Func("position", types.Int4, function.Total2(u.position), t, t).Cheap()
	r.Func("overlay", t, built(u.overlay), t, t, types.Int4)
	r.Func("overlay", t, built(u.overlay), t, t, types.Int4, types.Int4)
}

var errNegativeLength = pgerr.New(pgerr.SubstringError, "negative substring length not allowed")

func (u unit) substring(text string, args []*vector.Vector, row int) (start, end int, err error) {
	skipped := args[1].Words[row] - 1
	start = u.offset(text, skipped)
	if len(args) == 2 {
		return start, len(text), nil
	}
	count := args[2].Words[row]
	if count < 0 {
		return 0, 0, errNegativeLength
	}
	return start, start + u.offset(text[start:], count+min(skipped, 0)), nil
}

func (u unit) position(text, sought string) int64 {
	index := strings.Index(text, sought)
	if index < 0 {
		return 0
	}
	return u.length(text[:index]) + 1
}

func (u unit) overlay(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
	text, placed, from := args[0].Text(row), args[1].Text(row), args[2].Words[row]
	count := u.length(placed)
	if len(args) == 4 {
		count = args[3].Words[row]
	}
	switch {
	case from <= 0:
		return nil, errNegativeLength
	case from+count > math.MaxInt32:
		return nil, types.Int4.OutOfRange()
	}
	dst = append(append(dst, text[:u.offset(text, from-1)]...), placed...)
	return append(dst, text[u.offset(text, from+count-1):]...), nil
}

func left(text string, args []*vector.Vector, row int) (start, end int, err error) {
	count := args[1].Words[row]
	if count < 0 {
		count += characters.length(text)
	}
	return 0, characters.offset(text, count), nil
}

func right(text string, args []*vector.Vector, row int) (start, end int, err error) {
	// The least integer is its own negation in PostgreSQL, which then skips nothing.
	skipped := types.Int4.Wrap(-args[1].Words[row])
	if skipped <= 0 {
		skipped += characters.length(text)
	}
	return characters.offset(text, skipped), len(text), nil
}

func (u unit) registerTrims(r *function.Registry) {
	t := u.stringType()
	for name, impl := range map[string]function.Implementation{
		"ltrim": u.trim(true, false), "rtrim": u.trim(false, true), "btrim": u.trim(true, true),
	} {
		r.Func(name, t, impl, t, t).Cheap()
		if u == characters {
			r.Func(name, t, impl, t).Cheap()
		}
	}
}

func (u unit) trim(leading, trailing bool) function.Implementation {
	return func(call *function.Call) function.Kernel { return u.trimmer(leading, trailing, call.NewWatch()).kernel }
}

func (u unit) trimmer(leading, trailing bool, watch *function.Watch) locator {
	return func(text string, args []*vector.Vector, row int) (start, end int, err error) {
		set, end := textOr(args, 1, row, " "), len(text)
		for leading && start < end {
			next := start + 1
			for u == characters && next < end && !utf8.RuneStart(text[next]) {
				next++
			}
			if !strings.Contains(set, text[start:next]) || watch.Stops(len(set)) {
				break
			}
			start = next
		}
		for trailing && start < end {
			last := end - 1
			for u == characters && !utf8.RuneStart(text[last]) {
				last--
			}
			if !strings.Contains(set, text[last:end]) || watch.Stops(len(set)) {
				break
			}
			end = last
		}
		return start, end, watch.EndRow()
	}
}
