package csv

import (
	"bytes"
	"slices"
	"strings"

	"qserver/internal/fileformat/textfile"
	"qserver/internal/types"
)

// records walks the rows of data in a block, and checks their shape.
type records struct {
	*profiler
	notifier *notifier
	file     *layout
	block    *textfile.Block
	// data is the block without the file's footer.
	data []byte
	// at is where the next row starts, and lastLine where the file's last does, if it is in this block.
	at, lastLine int
	// lastValue is where the blank lines at the end of the block start.
	lastValue int
	// fields are those of the current row, at least file.width of them.
	fields []field
	// width is how many fields may be filled.
	width     int
	unescaped []byte
	// wasAfterGap says that the last row followed a blank one, as all do in a double-spaced file.
	wasAfterGap bool
	// hasKeptEmptyRow says that the block has had a row of NULLs that might have been litter.
	hasKeptEmptyRow bool
}

func (r *records) start(file *layout, block *textfile.Block, width int) {
	r.file, r.block, r.data, r.at, r.lastLine, r.width = file, block, block.Data, 0, -1, width
	r.wasAfterGap, r.hasKeptEmptyRow = true, false
	if block.Last {
		r.data = r.data[:file.tableEnd(r.data, r.skipFooter, file.isFenced)]
	}
	r.lastValue = len(bytes.TrimRight(r.data, " \t\r\n"))
	if block.Last && !r.skipFooter.given {
		r.lastLine = file.lineFromEnd(r.data, 1)
		if len(r.data) < len(block.Data) {
			r.notifier.passOver(block, len(r.data), "is below the table")
		}
	}
}

// value returns the trimmed text of a field, which is good until the next call.
func (r *records) value(f field) string { return trim(r.file.text(f, r.data, &r.unescaped)) }

// next moves to the next row, and reports whether there is one.
func (r *records) next() (bool, error) {
	for file, afterGap := r.file, false; r.at < len(r.data); {
		start := r.at
		if r.data[start] == file.comment {
			r.at = nextLine(r.data, start)
			continue
		}
		var problem fault
		if r.fields, r.at, problem = file.split(r.fields[:0], r.data, start); problem != noFault {
			return false, r.faultError(r.block, r.at, problem)
		}
		if first := r.fields[0]; (first.start == first.end || !isVisibleASCII(r.data[first.start])) && r.isBlank() {
			if r.keepsBlank(start) {
				return true, nil
			}
			afterGap = true
			continue
		}
		if file.header != "" && r.at-start >= len(file.header) && r.isHeader(start) {
			r.notifier.passOver(r.block, start, "repeats the header")
			continue
		}
		if r.lastLine >= 0 {
			err := r.checkFooter(start, afterGap)
			if err != nil {
				return false, err
			}
		}
		r.wasAfterGap = afterGap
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

// isBlank reports whether a row has only delimiters and spaces. A pair of quotes is a value unless all fields have
// them.
func (r *records) isBlank() bool {
	quotesAreValues := !r.file.quotedNulls || r.width == 1
	return !slices.ContainsFunc(r.fields, func(f field) bool {
		return r.isFilled(f) || (f.isQuoted() && quotesAreValues)
	})
}

// keepsBlank reports whether a blank row is a row of NULLs, and tells the user unless an option has said which.
func (r *records) keepsBlank(start int) bool {
	// A file of one column has no other way to spell NULL, though blank lines at its end are more often litter.
	isLoneNull := r.file.width == 1 && (!r.block.Last || r.at < r.lastValue)
	switch keeps := r.keepBlank.or(isLoneNull || (r.file.isExact && len(r.fields) == r.file.room)); {
	case !keeps && !r.keepBlank.given:
		r.notifier.passOverEmpty(r.block, start)
		return false
	case !keeps:
		return false
	case !isLoneNull && !r.keepBlank.given && !r.hasKeptEmptyRow && r.notifier != nil:
		r.hasKeptEmptyRow = true
		r.tellKeptEmptyRow(start)
	}
	r.pad()
	return true
}

// checkFooter looks at a row of a file's last block for signs that the table has ended.
func (r *records) checkFooter(start int, afterGap bool) error {
	switch {
	case start == r.lastLine && r.isTotals(start):
		return r.doubtFooter(start, "the last row looks like totals")
	case afterGap && !r.wasAfterGap && r.isFootnote(start):
		return r.doubtFooter(start, "the row looks like a note below the table")
	}
	return nil
}

// isHeader reports whether a row repeats the header, as where files were joined.
func (r *records) isHeader(start int) bool {
	rest, found := strings.CutPrefix(strings.TrimPrefix(types.AsText(r.data[start:r.at]), "\ufeff"), r.file.header)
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

// isFootnote reports whether a row near the file's end has only some words in its first field.
func (r *records) isFootnote(start int) bool {
	note := r.value(r.fields[0])
	return r.width > 1 && strings.Contains(note, " ") && r.kindOf(note) == textKind &&
		!slices.ContainsFunc(r.fields[1:], r.isFilled) && r.footerLines(start) != ""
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
	case count < file.usualWidth && file.usualWidth <= file.widest &&
		count > 1 && r.fields[count-1].start == r.fields[count-1].end:
		// The rows end in a delimiter, so this one's last field is not a NULL.
		return r.tooFewFields(start, file.usualWidth)
	}
	return nil
}
