package csv

import (
	"bytes"
	"slices"
	"strings"

	"qserver/internal/fileformat/textfile"
	"qserver/internal/pgerr"
)

// records walks the rows of data in a block, and checks their shape.
type records struct {
	*profiler
	file  *layout
	block *textfile.Block
	// data is the block without the file's footer.
	data []byte
	// at is where the next row starts, and lastLine where the file's last does, if it is in this block.
	at, lastLine int
	// fields are those of the current row, at least file.width of them.
	fields []field
	// width is how many fields may be filled.
	width     int
	unescaped []byte
}

func (r *records) start(file *layout, block *textfile.Block, width int) {
	r.file, r.block, r.data, r.at, r.lastLine, r.width = file, block, block.Data, 0, -1, width
	switch {
	case block.Last && r.skipFooter.given:
		r.data = r.data[:file.lineFromEnd(r.data, r.skipFooter.value)]
	case block.Last:
		r.lastLine = file.lineFromEnd(r.data, 1)
	}
}

// value returns the trimmed text of a field, which is good until the next call.
func (r *records) value(f field) string { return trim(r.file.text(f, r.data, &r.unescaped)) }

// next moves to the next row, and reports whether there is one.
func (r *records) next() (bool, error) {
	for file := r.file; r.at < len(r.data); {
		start := r.at
		if r.data[start] == file.comment {
			r.at = nextLine(r.data, start)
			continue
		}
		var problem fault
		if r.fields, r.at, problem = file.split(r.fields[:0], r.data, start); problem != noFault {
			return false, r.faultError(r.block, r.at, problem)
		}
		if first := r.fields[0]; first.start == first.end || !isVisibleASCII(r.data[first.start]) {
			if r.isBlank() {
				if !r.keepBlank {
					continue
				}
				r.fields = r.fields[:0]
				r.pad()
				return true, nil
			}
		}
		if file.header != "" && r.at-start >= len(file.header) && r.isHeader(start) {
			continue
		}
		if start == r.lastLine && r.isTotals(start) {
			return false, errorAt(r.block, start, pgerr.BadCopyFileFormat, "the last row looks like totals, which would be counted as data").
				WithDetail("The row is: %s", excerpt(r.data[start:r.at])).
				WithHint("Give %s to leave it out, or %s to keep it.", r.Spell(skipFooterOption, "1"), r.Spell(skipFooterOption, "0"))
		}
		if len(r.fields) != r.width || len(r.fields) < file.usualWidth {
			if err := r.checkWidth(start); err != nil {
				return false, err
			}
			r.pad()
		}
		return true, nil
	}
	return false, nil
}

func (r *records) pad() {
	for len(r.fields) < r.width {
		r.fields = append(r.fields, field{form: absent})
	}
}

func (r *records) isFilled(f field) bool { return f.start < f.end && r.value(f) != "" }

// isBlank reports whether a row has only delimiters and spaces. A pair of quotes is a value unless all fields have them.
func (r *records) isBlank() bool {
	quotesAreValues := !r.file.quotedNulls || r.width == 1
	return !slices.ContainsFunc(r.fields, func(f field) bool { return r.isFilled(f) || (f.isQuoted() && quotesAreValues) })
}

// isHeader reports whether a row repeats the header, as where files were joined.
func (r *records) isHeader(start int) bool {
	rest, found := strings.CutPrefix(strings.TrimPrefix(asString(r.data[start:r.at]), "\ufeff"), r.file.header)
	return found && trim(rest) == ""
}

// isTotals reports whether a row is a word such as Total, which the rows above do not have, and then only numbers.
func (r *records) isTotals(start int) bool {
	at := slices.IndexFunc(r.fields, r.isFilled)
	if at < 0 || (start == 0 && r.block.Line <= 2) {
		return false
	}
	label := strings.TrimSuffix(r.value(r.fields[at]), ":")
	if !totalWords.has(label) || bytes.Contains(r.data[:start], []byte(label)) {
		return false
	}
	var kinds kind
	for _, f := range r.fields[at+1:] {
		kinds |= r.kindOf(r.value(f))
	}
	return kinds == numberKind
}

// checkWidth checks a row that has another number of fields than the table has columns.
func (r *records) checkWidth(start int) error {
	count, file := len(r.fields), r.file
	switch {
	case count > file.widest && count > r.width, count > r.width && slices.ContainsFunc(r.fields[r.width:], r.isFilled):
		return r.tooManyFields(start)
	case r.padNulls:
		return nil
	case count < file.width:
		return r.tooFewFields(start, file.width)
	case count < file.usualWidth && file.usualWidth <= file.widest && count > 1 && r.fields[count-1].start == r.fields[count-1].end:
		// The rows end in a delimiter, so this one's last field is not a NULL.
		return r.tooFewFields(start, file.usualWidth)
	}
	return nil
}

func (r *records) widthError(start, expected int) *pgerr.Error {
	noun := "fields"
	if len(r.fields) == 1 {
		noun = "field"
	}
	return errorAt(r.block, start, pgerr.BadCopyFileFormat, "the row has %d %s instead of %d", len(r.fields), noun, expected).
		WithDetail("The row is: %s", excerpt(r.data[start:r.at]))
}

func (r *records) tooManyFields(start int) error {
	err := r.widthError(start, r.width)
	if len(r.fields) <= r.file.room {
		err = errorAt(r.block, start, pgerr.BadCopyFileFormat, "the row has a value past its first %d fields, where the rows above have none", r.width)
		return err.WithHint("Give %s to make a column of it.", r.Spell(sampleSizeOption, "-1"))
	}
	return err.WithHint("A value that holds the delimiter needs quotes, and each column needs a name in the header. If the table starts further down, give the lines above it, as in %s. If the delimiter is not %q, give %s.",
		r.Spell(skipOption, "1"), r.file.delimiter, r.Spell(delimiterOption, "..."))
}

func (r *records) tooFewFields(start, expected int) error {
	err, padding := r.widthError(start, expected), r.Spell(nullPaddingOption, "true")
	switch footer := r.footerLines(start); {
	case r.data[start] == '#':
		return err.WithHint("Give %s to pass over such lines.", r.Spell(commentOption, "#"))
	case footer != "":
		return err.WithHint("The file may be truncated. Give %s to leave out its end, or %s to fill the row with NULLs.", r.Spell(skipFooterOption, footer), padding)
	}
	return err.WithHint("Give %s to fill such rows with NULLs.", padding)
}
