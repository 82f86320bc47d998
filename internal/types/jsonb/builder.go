package jsonb

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
	"qserver/internal/types/jsontext"
)

// MaxBytes is the size of the largest value, as in PostgreSQL.
const MaxBytes = 1<<28 - 1

// ErrTooLarge refuses a value past MaxBytes.
var ErrTooLarge error = pgerr.New(pgerr.ProgramLimitExceeded,
	"total size of jsonb elements exceeds the maximum of %d bytes", MaxBytes)

// Builder makes a value from its parts in order. Keys may come in any order, and
// the last of a key wins. The zero Builder is ready, and Reset reuses its memory.
type Builder struct {
	data []byte
	open []container
	// ends are the offsets in data at which the parts of the open containers end.
	ends []int
	// tooLarge is set once a part has been dropped for want of room.
	tooLarge bool

	members []member
	spare   []byte
}

type container struct {
	kind            jsontext.Kind
	start, firstEnd int
}

// member is a key and its value, by their offsets in the data.
type member struct{ start, keyEnd, end int }

// Reset starts a new value, and spoils the last.
func (b *Builder) Reset() *Builder {
	b.data, b.open, b.ends, b.tooLarge = b.data[:0], b.open[:0], b.ends[:0], false
	return b
}

// Open starts an array or an object.
func (b *Builder) Open(kind jsontext.Kind) {
	b.open = append(b.open, container{kind: kind, start: len(b.data), firstEnd: len(b.ends)})
}

func (b *Builder) endPart() { b.ends = append(b.ends, len(b.data)) }

// Add adds a whole value.
func (b *Builder) Add(v Value) {
	if len(b.data)+len(v) > MaxBytes {
		v, b.tooLarge = Null, true
	}
	b.data = append(b.data, v...)
	b.endPart()
}

// AddKey starts a member, whose value is to follow.
func (b *Builder) AddKey(key string) { b.Add(Value(key)) }

// AddMember adds a key and its value.
func (b *Builder) AddMember(key string, v Value) {
	b.AddKey(key)
	b.Add(v)
}

// Close ends the innermost open container.
func (b *Builder) Close() {
	c := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	if c.kind == jsontext.Object {
		b.sortMembers(c)
	}
	ends, width := b.ends[c.firstEnd:], 4
	switch largest := max(len(b.data)-c.start, len(ends)); {
	case largest <= math.MaxUint8:
		width = 1
	case largest <= math.MaxUint16:
		width = 2
	}
	for _, end := range ends {
		b.appendInteger(end-c.start, width)
	}
	b.appendInteger(len(ends), width)
	b.data, b.ends = append(b.data, tag(c.kind, width)), b.ends[:c.firstEnd]
	b.endPart()
}

func (b *Builder) appendInteger(n, width int) {
	b.data = append(b.data, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))[:len(b.data)+width]
}

func (b *Builder) text() string { return unsafe.String(unsafe.SliceData(b.data), len(b.data)) }

func (b *Builder) sortMembers(c container) {
	data := b.text()
	byKey := func(x, y member) int { return compareKeys(data[x.start:x.keyEnd], data[y.start:y.keyEnd]) }
	b.members = b.members[:0]
	inOrder := true
	for i, start := c.firstEnd, c.start; i < len(b.ends); i, start = i+2, b.ends[i+1] {
		next := member{start: start, keyEnd: b.ends[i], end: b.ends[i+1]}
		inOrder = inOrder && (len(b.members) == 0 || byKey(b.members[len(b.members)-1], next) < 0)
		b.members = append(b.members, next)
	}
	if inOrder {
		return
	}
	slices.SortStableFunc(b.members, byKey)
	b.spare, b.ends = b.spare[:0], b.ends[:c.firstEnd]
	for i, m := range b.members {
		if i+1 == len(b.members) || byKey(m, b.members[i+1]) != 0 {
			shift := c.start + len(b.spare) - m.start
			b.spare, b.ends = append(b.spare, data[m.start:m.end]...), append(b.ends, m.keyEnd+shift, m.end+shift)
		}
	}
	b.data = append(b.data[:c.start], b.spare...)
}

// Finish returns the value, which is good until Reset. It refuses one past the limits of size and depth.
func (b *Builder) Finish() (Value, error) {
	switch v := Value(b.text()); {
	case b.tooLarge || len(v) > MaxBytes:
		return "", ErrTooLarge
	case v.nestsPast(jsontext.MaxDepth):
		return "", jsontext.ErrTooDeep
	default:
		return v, nil
	}
}

// nestsPast looks only into the parts that are large enough to: a level takes two bytes at least.
func (v Value) nestsPast(depth int) bool {
	switch {
	case len(v) <= 2*depth || v.Kind().IsScalar():
		return false
	case depth == 0:
		return true
	}
	for element := range v.Elements() {
		if element.nestsPast(depth - 1) {
			return true
		}
	}
	return false
}

var builders = sync.Pool{New: func() any { return new(Builder) }}

// Parse returns the value of some JSON text, in memory of its own.
func Parse(text string) (Value, error) {
	b := builders.Get().(*Builder)
	defer builders.Put(b)
	v, err := b.Parse(text)
	return Value(strings.Clone(string(v))), err
}

// Parse resets the builder, and builds the value of some JSON text.
func (b *Builder) Parse(text string) (Value, error) {
	if err := jsontext.Parse(text, (*textReader)(b.Reset())); err != nil {
		return "", err
	}
	return b.Finish()
}

// textReader is a Builder as a jsontext.Handler.
type textReader Builder

func (r *textReader) Open(kind jsontext.Kind) { (*Builder)(r).Open(kind) }

func (r *textReader) Close() { (*Builder)(r).Close() }

func (r *textReader) Key(key string) error {
	(*Builder)(r).AddKey(key)
	return nil
}

func (r *textReader) Scalar(kind jsontext.Kind, text string) error {
	switch {
	case len(r.data) > MaxBytes:
		return ErrTooLarge
	case kind == jsontext.String:
		r.data = append(append(r.data, text...), tag(kind, 0))
	case kind == jsontext.Number:
		number, err := decimal.Parse(text)
		if err != nil {
			return err
		}
		r.data = appendNumber(r.data, number)
	case kind == jsontext.Boolean:
		r.data = append(r.data, Bool(text == "true")...)
	default:
		r.data = append(r.data, Null...)
	}
	(*Builder)(r).endPart()
	return nil
}
