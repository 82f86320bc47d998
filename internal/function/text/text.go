// Package text has the functions of strings and binary strings. Text is UTF-8,
// and is counted in characters. A function whose result is a part of its
// argument shares that argument's memory, and copies nothing.
package text

import (
	"unicode/utf8"
	"unsafe"

	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Register adds the family to a registry.
func Register(r *function.Registry) {
	for _, u := range []unit{characters, octets} {
		u.registerSlices(r)
		u.registerTrims(r)
	}
	registerLengths(r)
	registerConcatenation(r)
	registerCases(r)
	registerEdits(r)
	registerSplits(r)
	registerQuoting(r)
	registerBinary(r)
	registerEncodings(r)
	registerUnicode(r)
}

// unit is what positions in a string count.
type unit bool

const (
	characters unit = true
	octets     unit = false
)

func (u unit) stringType() *types.Type {
	if u == characters {
		return types.Text
	}
	return types.Bytea
}

func (u unit) length(text string) int64 {
	if u == characters {
		plain := types.ASCIIPrefix(text)
		return int64(plain + utf8.RuneCountInString(text[plain:]))
	}
	return int64(len(text))
}

// offset returns the size in bytes of the first n units of text, within its bounds.
func (u unit) offset(text string, n int64) int {
	if u == characters {
		return types.CharOffset(text, int(n))
	}
	return min(max(int(n), 0), len(text))
}

// locator finds a result that is the bytes from start up to end of the first argument.
type locator func(text string, args []*vector.Vector, row int) (start, end int, err error)

func parts(locate locator) function.Implementation { return function.Batch(locate.kernel) }

func (locate locator) kernel(args []*vector.Vector, out *vector.Vector) error {
	in := args[0]
	out.BorrowHeap(in.Heap)
	for row, span := range in.Words {
		start, end, err := locate(in.Text(row), args, row)
		if err != nil {
			return err
		}
		out.Words[row] = vector.Subspan(span, start, end)
	}
	return nil
}

// appender writes a row's result at the end of dst.
type appender func(dst []byte, args []*vector.Vector, row int) ([]byte, error)

// built implements a function that builds each result in place, in the output's memory.
func built(build appender) function.Implementation {
	return function.Batch(func(args []*vector.Vector, out *vector.Vector) error {
		for row := range out.Words {
			start := len(out.Heap)
			heap, err := build(out.Heap, args, row)
			if err != nil {
				return err
			}
			out.Heap = heap
			out.EndText(row, start)
		}
		return nil
	})
}

// growing is built for a function whose result can be much larger than its arguments, and so reserves room first.
func growing(newAppender func(*function.Call) appender) function.Implementation {
	return func(call *function.Call) function.Kernel { return built(newAppender(call))(call) }
}

// mapped is built for a function of one string that cannot fail.
func mapped(build func(dst []byte, text string) []byte) function.Implementation {
	return built(func(dst []byte, args []*vector.Vector, row int) ([]byte, error) {
		return build(dst, args[0].Text(row)), nil
	})
}

// textOr returns an optional argument.
func textOr(args []*vector.Vector, index, row int, absent string) string {
	if index < len(args) {
		return args[index].Text(row)
	}
	return absent
}

// asBytes returns a string's memory, for a library that only reads it.
func asBytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
