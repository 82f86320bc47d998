package jsontext

import (
	"iter"
	"strings"

	"qserver/internal/pgerr"
)

// Kind is the sort of a JSON value. Kinds are in jsonb's order.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	String
	Number
	Boolean
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "string", "number", "boolean", "array", "object"}[k]
}

// IsScalar reports whether the kind is neither array nor object.
func (k Kind) IsScalar() bool { return k < Array }

// Value is valid JSON text with no white space around it.
type Value string

// Of returns the value of a valid document.
func Of(text string) Value { return Value(strings.Trim(text, " \t\r\n")) }

// Readable is Of for a document whose strings are to be read. It fails if any has an escape that text cannot hold.
func Readable(text string) (Value, error) {
	if strings.Contains(text, `\u`) {
		return Of(text), Parse(text, ignorer{})
	}
	return Of(text), nil
}

type ignorer struct{}

func (ignorer) Open(Kind)                 {}
func (ignorer) Key(string) error          { return nil }
func (ignorer) Scalar(Kind, string) error { return nil }
func (ignorer) Close()                    {}

// ErrDuplicateKey is the failure of CheckUniqueKeys on a valid document.
var ErrDuplicateKey error = pgerr.New(pgerr.DuplicateJSONObjectKeyValue, "duplicate JSON object key value")

// CheckUniqueKeys is Parse that also refuses an object with two members of one key.
func CheckUniqueKeys(text string) error { return Parse(text, &keyChecker{}) }

type keyChecker struct {
	ignorer
	// seen has the keys of each open container.
	seen []map[string]bool
}

func (c *keyChecker) Open(Kind) { c.seen = append(c.seen, map[string]bool{}) }

func (c *keyChecker) Close() { c.seen = c.seen[:len(c.seen)-1] }

func (c *keyChecker) Key(key string) error {
	seen := c.seen[len(c.seen)-1]
	if seen[key] {
		return ErrDuplicateKey
	}
	seen[strings.Clone(key)] = true
	return nil
}

// Kind returns the value's kind.
func (v Value) Kind() Kind {
	switch v[0] {
	case 'n':
		return Null
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case '[':
		return Array
	case '{':
		return Object
	}
	return Number
}

// Text returns a string unescaped, and any other value as written. The document is Readable.
func (v Value) Text() string {
	switch {
	case v.Kind() != String:
		return string(v)
	case strings.IndexByte(string(v), '\\') < 0:
		return string(v[1 : len(v)-1])
	}
	p := parser{text: string(v), handler: ignorer{}}
	p.string()
	return p.content
}

// next returns the key or value that follows the punctuation mark at or after
// offset i, and its end. It is empty when the container has no more.
func (v Value) next(i int) (part Value, end int) {
	text := string(v)
	i = SkipSpace(text, i)
	if i == len(text)-1 {
		return "", i
	}
	start := SkipSpace(text, i+1)
	depth := 0
	for end = start; ; end++ {
		switch text[end] {
		case '"':
			for end = SkipPlain(text, end+1, '"'); text[end] != '"'; {
				end = SkipPlain(text, end+2, '"')
			}
		case '[', '{':
			depth++
		case ']', '}':
			depth--
			if depth < 0 {
				return v[start:end], end
			}
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return v[start:end], end
			}
		}
	}
}

// Elements yields those of an array.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for element, end := v.next(0); element != "" && yield(element); {
			element, end = v.next(end)
		}
	}
}

// Members yields the keys and values of an object as written, duplicates too.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, end := v.next(0); key != ""; key, end = v.next(end) {
			var value Value
			value, end = v.next(end)
			if !yield(key.Text(), value) {
				return
			}
		}
	}
}

// Len returns the length of an array.
func (v Value) Len() (length int) {
	for range v.Elements() {
		length++
	}
	return length
}

// Field returns the last member with a key. It is empty if there is none, or if v is no object.
func (v Value) Field(wanted string) (found Value) {
	if v.Kind() != Object {
		return ""
	}
	for key, value := range v.Members() {
		if key == wanted {
			found = value
		}
	}
	return found
}

// Element returns an element by its index, which counts from the end if it is
// negative. It is empty if there is none, or if v is no array.
func (v Value) Element(index int) Value {
	if v.Kind() != Array {
		return ""
	}
	if index < 0 {
		index += v.Len()
	}
	for element := range v.Elements() {
		if index == 0 {
			return element
		}
		index--
	}
	return ""
}
