package jsonl

import (
	"strings"

	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
)

// member is a key, unescaped, and its value. They share the memory of their block.
type member struct {
	key   string
	value jsontext.Value
}

// documents takes those of a block apart, and checks all of their syntax.
type documents struct {
	options fileformat.Options
	// whole gives each document as the one member wholeColumn.
	whole bool

	block  *textfile.Block
	text   string
	layout layout
	// start is that of the current document, and at is where reading goes on.
	start, at int
	closed    bool
	members   []member
}

func (d *documents) reset(block *textfile.Block, l layout) {
	d.block, d.text, d.layout, d.start, d.at, d.closed = block, types.AsText(block.Data), l, 0, 0, false
}

// next reads a document into members. It returns false at the block's end.
func (d *documents) next() (found bool, err error) {
	found, err = d.findStart()
	if !found {
		return false, err
	}
	d.members = d.members[:0]
	if !d.whole && d.text[d.start] == '{' {
		err := d.readMembers()
		return err == nil, err
	}
	value, valid := d.value(d.start)
	switch {
	case !valid:
		return false, d.invalid()
	case !d.whole:
		return false, d.failure(pgerr.BadCopyFileFormat,
			"a row must be a JSON object, but this is of type %s", value.Kind()).
			WithHint("Give %s to read each document as one value.", d.options.Spell(recordsOption, "false"))
	}
	d.members = append(d.members, member{wholeColumn, value})
	return true, nil
}

// findStart moves past what stands between documents.
func (d *documents) findStart() (bool, error) {
	isFirst := d.at == 0
	for {
		d.start = jsontext.SkipSpace(d.text, d.at)
		switch mark := d.byteAt(d.start); {
		case d.layout == oneAfterAnother:
			return mark != 0, nil
		case mark == 0 && d.block.Last && !d.closed:
			return false, d.failure(pgerr.BadCopyFileFormat, "the array has no end").
				WithHint("The file may have been cut short.")
		case mark == 0:
			return false, nil
		case d.closed:
			return false, d.failure(pgerr.BadCopyFileFormat, "text follows the end of the array")
		case mark == ']':
			d.at, d.closed = d.start+1, true
		case mark == '[' && isFirst && d.byteAt(jsontext.SkipSpace(d.text, d.start+1)) == ']':
			d.at = d.start + 1
		case mark == '[' && isFirst, mark == ',':
			d.start = jsontext.SkipSpace(d.text, d.start+1)
			if d.start == len(d.text) {
				return false, d.invalid()
			}
			return true, nil
		default:
			return false, d.failure(pgerr.BadCopyFileFormat, "a comma is missing between two elements of the array")
		}
	}
}

// byteAt returns 0, which no text holds, at the end.
func (d *documents) byteAt(i int) byte {
	if i < len(d.text) {
		return d.text[i]
	}
	return 0
}

// punctuation reads a mark, and the white space before it.
func (d *documents) punctuation() byte {
	d.at = jsontext.SkipSpace(d.text, d.at) + 1
	return d.byteAt(d.at - 1)
}

func (d *documents) readMembers() error {
	d.at = d.start + 1
	if d.punctuation() == '}' {
		return nil
	}
	for d.at--; ; {
		key, valid := d.value(d.at)
		if !valid || key[0] != '"' || d.punctuation() != ':' {
			return d.invalid()
		}
		value, valid := d.value(d.at)
		if !valid {
			return d.invalid()
		}
		name, err := fileformat.UnquoteJSON(key)
		if err != nil {
			return d.failure(pgerr.From(err).Code, "the key %s is not text", textfile.Excerpt(string(key)))
		}
		d.members = append(d.members, member{name, value})
		switch d.punctuation() {
		case '}':
			return nil
		case ',':
		default:
			return d.invalid()
		}
	}
}

// value reads the one that starts at i or after white space.
func (d *documents) value(i int) (_ jsontext.Value, valid bool) {
	i = jsontext.SkipSpace(d.text, i)
	switch d.byteAt(i) {
	case '"':
		d.at = jsontext.SkipPlain(d.text, i+1, '"') + 1
		valid = d.byteAt(d.at-1) == '"'
		if !valid {
			d.at = skipString(d.text, i)
			valid = d.at <= len(d.text) && jsontext.Parse(d.text[i:d.at], nil) == nil
		}
	case '{', '[':
		d.at, valid = skipContainer(d.text, i)
		valid = valid && jsontext.Parse(d.text[i:d.at], nil) == nil
	case 't':
		valid = d.word(i, "true")
	case 'f':
		valid = d.word(i, "false")
	case 'n':
		valid = d.word(i, "null")
	case 0:
	default:
		d.at, valid = jsontext.ScanNumber(d.text, i)
		valid = valid && d.endsToken()
	}
	if !valid {
		return "", false
	}
	return jsontext.Value(d.text[i:d.at]), true
}

func (d *documents) word(i int, word string) bool {
	d.at = i + len(word)
	return strings.HasPrefix(d.text[i:], word) && d.endsToken()
}

func (d *documents) endsToken() bool {
	c := d.byteAt(d.at)
	return c == ',' || c == '}' || c == ']' || c <= ' '
}

// invalid has the full parser say what is wrong with the current document.
func (d *documents) invalid() error {
	failure := d.failure(pgerr.BadCopyFileFormat, "invalid JSON")
	if err := jsontext.Parse(d.text[d.start:], nil); err != nil {
		failure.Detail = pgerr.From(err).Detail
	}
	return failure
}

func (d *documents) failure(code pgerr.Code, format string, args ...any) *pgerr.Error {
	return d.block.ErrorAt(d.start, code, format, args...)
}
