package types

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
)

var arrayQuoting = newQuoting(`{},`, '\\')

func (arrayCodec) appendText(t *Type, dst []byte, v Value, env *Env) []byte {
	dims, packed := CutDims(make([]Dim, 0, MaxArrayDims), v)
	if len(dims) == 0 {
		return append(dst, "{}"...)
	}
	for _, dim := range dims {
		if dim.Lower != 1 {
			dst = append(AppendBounds(dst, dims), '=')
			break
		}
	}
	return appendNested(dst, dims, packed, func(dst []byte, elem Value) []byte {
		if elem.Null {
			return append(dst, "NULL"...)
		}
		start := len(dst)
		dst = t.Elem.AppendText(dst, elem, env)
		return arrayQuoting.apply(dst, start, len(dst)-start == 4 && bytes.EqualFold(dst[start:], []byte("NULL")))
	})
}

// AppendBounds appends dimensions as [1:2][0:3].
func AppendBounds(dst []byte, dims []Dim) []byte {
	for _, dim := range dims {
		dst = fmt.Appendf(dst, "[%d:%d]", dim.Lower, dim.Upper())
	}
	return dst
}

// appendNested prints the packed elements of an array that is not empty, a pair of brackets for each sub-array.
func appendNested(dst []byte, dims []Dim, packed string, appendElem func([]byte, Value) []byte) []byte {
	var done [MaxArrayDims]int32
	for depth := 0; ; dst = append(dst, ',') {
		for ; depth < len(dims); depth++ {
			dst, done[depth] = append(dst, '{'), 0
		}
		var elem Value
		elem, packed = CutPacked(packed)
		dst = appendElem(dst, elem)
		for done[depth-1]++; done[depth-1] == dims[depth-1].Length; done[depth-1]++ {
			dst = append(dst, '}')
			depth--
			if depth == 0 {
				return dst
			}
		}
	}
}

func (arrayCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	p := arrayParser{elem: t.Elem, env: env, text: text, rest: text}
	if err := p.header(); err != nil {
		return Value{}, err
	}
	if err := p.list(0); err != nil {
		return Value{}, err
	}
	p.skipSpace()
	if p.rest != "" {
		return Value{}, p.malformed("Junk after closing right brace.")
	}
	if len(p.packed) == 0 {
		p.dims = nil
	}
	return TextValue(string(append(Array{Dims: p.dims}.AppendTo(nil), p.packed...))), nil
}

// arrayParser reads an array literal. Without a header such as [0:2]=, the
// first element fixes the depth, and the first list at each depth its length.
type arrayParser struct {
	elem       *Type
	env        *Env
	text, rest string

	dims                  []Dim
	hasHeader, depthFixed bool
	packed                []byte
}

const unknownLength = -1

var errArrayTooDeep = pgerr.New(pgerr.ProgramLimitExceeded,
	"number of array dimensions exceeds the maximum allowed (%d)", MaxArrayDims)

func (p *arrayParser) malformed(detail string) error {
	return pgerr.New(pgerr.InvalidTextRepresentation, `malformed array literal: "%s"`, p.text).WithDetail("%s", detail)
}

func (p *arrayParser) unexpected() error {
	switch {
	case p.rest == "":
		return p.malformed("Unexpected end of input.")
	case strings.IndexByte("{},", p.rest[0]) >= 0:
		return p.malformed(`Unexpected "` + p.rest[:1] + `" character.`)
	}
	return p.malformed("Unexpected array element.")
}

func (p *arrayParser) misshapen() error {
	if p.hasHeader {
		return p.malformed("Specified array dimensions do not match array contents.")
	}
	return p.malformed("Multidimensional arrays must have sub-arrays with matching dimensions.")
}

func (p *arrayParser) skipSpace() { p.rest = strings.TrimLeft(p.rest, decimal.Whitespace) }

func (p *arrayParser) take(mark string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, mark)
	return found
}

func (p *arrayParser) takeAfterSpace(mark string) bool {
	p.skipSpace()
	return p.take(mark)
}

// header reads up to and including the first brace.
func (p *arrayParser) header() error {
	for p.takeAfterSpace("[") {
		if len(p.dims) == MaxArrayDims {
			return errArrayTooDeep
		}
		if err := p.dimension(); err != nil {
			return err
		}
		p.hasHeader, p.depthFixed = true, true
	}
	switch {
	case p.hasHeader && !p.take("="):
		return p.malformed(`Missing "=" after array dimensions.`)
	case p.takeAfterSpace("{"):
		return nil
	case p.hasHeader:
		return p.malformed(`Array contents must start with "{".`)
	}
	return p.malformed(`Array value must start with "{" or dimension information.`)
}

func (p *arrayParser) dimension() error {
	lower := int64(1)
	upper, err := p.bound(`"[" must introduce explicitly-specified array dimensions.`)
	if err == nil && p.take(":") {
		lower = upper
		upper, err = p.bound("Missing array dimension value.")
	}
	switch {
	case err != nil:
		return err
	case !p.take("]"):
		return p.malformed(`Missing "]" after array dimensions.`)
	case upper < lower:
		return pgerr.New(pgerr.ArraySubscriptError, "upper bound cannot be less than lower bound")
	case upper == math.MaxInt32:
		return pgerr.New(pgerr.ProgramLimitExceeded, "array upper bound is too large: %d", upper)
	case upper-lower >= math.MaxInt32:
		return ErrArrayTooLarge
	}
	p.dims = append(p.dims, Dim{Lower: int32(lower), Length: int32(upper - lower + 1)})
	return nil
}

func (p *arrayParser) bound(ifMissing string) (int64, error) {
	unsigned, _ := decimal.CutSign(p.rest)
	after := strings.TrimLeft(unsigned, "0123456789")
	if len(after) == len(unsigned) {
		return 0, p.malformed(ifMissing)
	}
	n, err := strconv.ParseInt(p.rest[:len(p.rest)-len(after)], 10, 32)
	if err != nil {
		return 0, pgerr.New(pgerr.ProgramLimitExceeded, "array bound is out of integer range")
	}
	p.rest = after
	return n, nil
}

// list reads what follows an opening brace.
func (p *arrayParser) list(depth int) error {
	switch {
	case depth == MaxArrayDims:
		return errArrayTooDeep
	case depth == len(p.dims) && p.depthFixed:
		return p.misshapen()
	case depth == len(p.dims):
		p.dims = append(p.dims, Dim{Lower: 1, Length: unknownLength})
	}
	var length int32
	for ; !p.takeAfterSpace("}"); length++ {
		if length > 0 && !p.take(",") {
			return p.unexpected()
		}
		if err := p.item(depth); err != nil {
			return err
		}
	}
	if known := p.dims[depth].Length; known != unknownLength && known != length {
		return p.misshapen()
	}
	p.dims[depth].Length = length
	return nil
}

func (p *arrayParser) item(depth int) error {
	if p.takeAfterSpace("{") {
		return p.list(depth + 1)
	}
	read := p.bare
	if p.take(`"`) {
		read = p.quoted
	}
	elem, err := read()
	if err == nil && !elem.Null {
		elem, err = p.elem.ParseText(elem.Bytes, p.env)
	}
	if err != nil {
		return err
	}
	p.depthFixed = true
	if depth+1 != len(p.dims) {
		return p.misshapen()
	}
	p.packed = AppendPacked(p.packed, elem)
	return nil
}

// upTo unescapes the text before the first of some marks, the backslash among
// them. escapedEnd is where the last escaped character ends in the result.
func (p *arrayParser) upTo(marks string) (text string, escapedEnd int) {
	var unescaped []byte
	for {
		end := strings.IndexAny(p.rest, marks)
		if end < 0 || p.rest[end:] == `\` {
			p.rest = ""
			return "", 0
		}
		text, p.rest = p.rest[:end], p.rest[end:]
		if p.rest[0] != '\\' {
			return string(unescaped) + text, len(unescaped)
		}
		unescaped, p.rest = append(append(unescaped, text...), p.rest[1]), p.rest[2:]
	}
}

func (p *arrayParser) quoted() (Value, error) {
	text, _ := p.upTo(`"\`)
	p.take(`"`)
	p.skipSpace()
	switch {
	case p.rest == "":
		return Value{}, p.unexpected()
	case strings.IndexByte("{},", p.rest[0]) < 0:
		return Value{}, p.malformed("Incorrectly quoted array element.")
	}
	return TextValue(text), nil
}

func (p *arrayParser) bare() (Value, error) {
	text, escapedEnd := p.upTo(`{},"\`)
	switch {
	case text == "" || p.rest[0] == '{':
		return Value{}, p.unexpected()
	case p.rest[0] == '"':
		return Value{}, p.malformed("Incorrectly quoted array element.")
	}
	text = text[:max(escapedEnd, len(strings.TrimRight(text, decimal.Whitespace)))]
	if escapedEnd == 0 && strings.EqualFold(text, "NULL") {
		return Null(), nil
	}
	return TextValue(text), nil
}
