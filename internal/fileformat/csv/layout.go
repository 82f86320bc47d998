package csv

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strconv"

	"qserver/internal/fileformat/textfile"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

const (
	headBytes = 256 << 10
	// minHeadRows is how many rows the head grows to hold, where they are long.
	minHeadRows = 3
	// codeFence is the line above and below text that was copied from a chat or a README.
	codeFence = "```"
)

// layout is the form of one file.
type layout struct {
	dialect
	name string
	// skipBytes come before the first row of data, and have the checksum skipSum.
	skipBytes int
	skipSum   uint32
	// names are nil if there is no header.
	names []string
	// header is its line, if no row of data could be the same.
	header string
	// A row has from width to widest fields. Those past width are empty, as trailing delimiters
	// leave them, though up to room of them become columns if the sample has values there.
	width, room, usualWidth, widest int
	// isPadded says that spaces follow the delimiters, and so are no part of any value.
	isPadded              bool
	quotedNulls, isFenced bool
	hasCarriageReturns    bool
	// bareNulls are the words that are NULL even among text, unless they are in quotes.
	bareNulls []string
	// sources has an entry for each of the table's columns.
	sources []source
}

// source is where a file has a column, and how it writes it.
type source struct {
	// position is -1 if the file lacks the column.
	position int
	notation
}

// expectation is what is known of a file's first row from elsewhere.
type expectation struct {
	// names are those of the first file's header, or those that the user gave.
	names map[string]bool
	// noHeader says that a row of other names is data unless the columns below show otherwise.
	noHeader bool
}

func expecting(columns []types.Field, noHeader bool) expectation {
	names := map[string]bool{}
	for _, each := range columns {
		names[foldASCII(each.Name)] = true
	}
	return expectation{names, noHeader}
}

// readLayout finds the form of a file, and skips to its data. It returns nil if the file has no rows at all.
func (p *profiler) readLayout(text *textfile.Text, expected expectation) (*layout, error) {
	for size := headBytes; ; size *= 4 {
		data, err := text.Peek(size)
		if err != nil {
			return nil, err
		}
		isAll := len(data) < size
		start, delimiter := p.preamble(data)
		h := guessDialect(data, start, isAll, delimiter, p)
		if len(h.rows) < minHeadRows+p.headerRows.value && !isAll && size < textfile.MaxRecordBytes {
			continue
		}
		isFenced := bytes.HasPrefix(data, []byte(codeFence))
		if end := h.tableEnd(data, p.skipFooter, isFenced); isAll && end < len(data) {
			data = data[:max(start, end)]
			h = guessDialect(data, start, isAll, delimiter, p)
		}
		if len(h.rows) == 0 && isAll {
			return nil, nil
		}
		if len(h.rows) == 0 {
			return nil, pgerr.New(pgerr.ProgramLimitExceeded, `file "%s" has no whole row in its first %d MB`, text.Name, size>>20).
				WithHint("Look for a quote that is never closed.")
		}
		first := h.firstRow()
		if !delimiter.given && h.delimiter != none && h.isOneColumn(first) {
			if single := guessQuoting(data, start, isAll, none, p); len(single.rows) > 0 {
				h, first = single, single.firstRow()
			}
		}
		l, err := h.layout(&textfile.Block{Name: text.Name, Line: 1, Data: data}, first, expected)
		if err == nil {
			l.skipSum, l.isFenced = crc32.ChecksumIEEE(data[:l.skipBytes]), isFenced
			text.Skip(l.skipBytes)
		}
		return l, err
	}
}

// tableEnd returns where the footer starts in the last data of a file.
func (d *dialect) tableEnd(data []byte, footerLines choice[int], isFenced bool) int {
	if footerLines.given {
		return d.lineFromEnd(data, footerLines.value)
	}
	if last := d.lineFromEnd(data, 1); isFenced && trim(types.AsText(data[last:])) == codeFence {
		return last
	}
	return len(data)
}

// preamble passes over a code fence, Excel's line that names the delimiter, or the lines that the user said to skip.
func (s *settings) preamble(data []byte) (start int, delimiter choice[byte]) {
	delimiter = s.delimiter
	line := bytes.Trim(data[:nextLine(data, 0)], "\"\r\n")
	if len(line) > 4 && bytes.EqualFold(line[:4], []byte("sep=")) && len(bytes.Trim(line[5:], ",;\t")) == 0 && line[4] < 0x80 {
		delimiter = choice[byte]{delimiter.or(line[4]), true}
		if s.skip.value == 0 {
			return nextLine(data, 0), delimiter
		}
	}
	if !s.skip.given && bytes.HasPrefix(line, []byte(codeFence)) {
		return nextLine(data, 0), delimiter
	}
	for line := 0; line < s.skip.value && start < len(data); line++ {
		start = nextLine(data, start)
	}
	return start, delimiter
}

func (h *head) firstRow() int {
	if h.skip.given {
		return 0
	}
	return h.tableStart()
}

// expects reports whether a row has most of the expected names.
func (h *head) expects(r *row, expected expectation) bool {
	known := 0
	for _, name := range h.columnNames(r) {
		if expected.names[foldASCII(name)] {
			known++
		}
	}
	return 2*known > min(r.filled, len(expected.names))
}

func (h *head) layout(block *textfile.Block, first int, expected expectation) (*layout, error) {
	top := &h.rows[first]
	l := &layout{dialect: h.dialect, name: block.Name, skipBytes: top.start, width: top.extent, room: len(top.cells), usualWidth: h.width, widest: len(top.cells)}
	if top.isFaulty {
		_, at, problem := h.split(nil, block.Data, top.start)
		return nil, h.faultError(block, at, problem)
	}
	hasHeader := h.header.value
	switch {
	case h.header.given:
	case h.expects(top, expected):
		hasHeader = true
	case expected.noHeader:
		hasHeader = h.contrast(first).isSureHeader()
	default:
		hasHeader = h.hasHeader(first)
	}
	if !hasHeader && !h.header.given && !h.skip.given && !h.allText {
		if late := h.lateHeader(first); late > 0 {
			return nil, h.lateHeaderError(block, late)
		}
	}
	data := h.rows[first:]
	if hasHeader {
		if second := h.secondHeader(first); second > 0 && !h.headerRows.given && !h.allText {
			return nil, h.secondHeaderError(block, first, second)
		}
		rows := min(h.headerRows.or(1), len(data))
		l.names, l.skipBytes, data = h.columnNames(top), data[rows-1].end, data[rows:]
		if h.contrast(first).isSureHeader() && len(top.cells) > 1 {
			l.header = string(bytes.TrimRight(block.Data[top.start:top.end], "\r\n"))
		}
	} else if h.keepBlank.value && top.followsGap && first == 0 {
		l.skipBytes, _ = h.preamble(block.Data)
	}
	counts := map[int]int{}
	for _, r := range data {
		count := len(r.cells)
		counts[count]++
		// One row with a delimiter too many is more likely to have it within a value.
		if isHabit := 4*counts[count] >= len(data) && (counts[count] > 1 || len(data) == 1); isHabit || (h.padNulls && !hasHeader) {
			l.widest = max(l.widest, count)
		}
	}
	if !hasHeader && h.padNulls {
		l.room = l.widest
	}
	if len(data) > 0 {
		l.isPadded = share(data, func(r *row) bool { return r.isSpaced }) > 0.9
		l.quotedNulls = share(data, func(r *row) bool { return r.quoted >= min(len(r.cells), top.extent) }) == 1
	}
	l.quotedNulls, l.hasCarriageReturns = h.quotedNulls.or(l.quotedNulls), block.Data[top.end-1] == '\r' || bytes.HasSuffix(block.Data[:top.end], []byte("\r\n"))
	if !h.null.given && !h.allText {
		l.bareNulls = h.bareNulls(block.Data, data, hasHeader && top.quoted == len(top.cells))
	}
	return l, nil
}

// bareNulls returns the words that the file's writer evidently has for NULL. R quotes all text and leaves NA bare,
// PostgreSQL and MySQL put \N between tabs, and a client that prints NULL among numbers does so among text too.
func (h *head) bareNulls(data []byte, rows []row, quotesHeader bool) (words []string) {
	quotesText, checked := quotesHeader, map[int]bool{}
	var fields []field
	if h.delimiter == '\t' {
		words = append(words, `\N`)
	}
	for i := range rows {
		r := &rows[i]
		fields, _, _ = h.split(fields[:0], data, r.start)
		for column, f := range fields[:min(len(fields), len(r.cells))] {
			switch cell := r.cells[column]; {
			case f.isQuoted():
			case (cell == "NULL" || cell == `\N`) && !checked[column] && !slices.Contains(words, cell):
				if checked[column] = true; h.columnKind(rows, column) != textKind {
					words = append(words, cell)
				}
			case quotesText && h.kinds(r)[column] == textKind:
				quotesText = false
			}
		}
	}
	if quotesText {
		return []string{"NA", "NULL", `\N`}
	}
	return words
}

func (h *head) secondHeaderError(block *textfile.Block, first, second int) error {
	line := block.LineAt(h.rows[second].start)
	return block.ErrorAt(h.rows[second].start, pgerr.BadCopyFileFormat, "the row looks like a second header or a row of units, not like data").
		WithDetail("The row is: %s", textfile.Excerpt(block.Data[h.rows[second].start:h.rows[second].end])).
		WithHint("Give %s if it holds units or notes, %s if it holds the column names, or %s if it is data.",
			h.Spell(headerRowsOption, strconv.Itoa(second-first+1)), h.Spell(skipOption, strconv.FormatInt(line-1, 10)), h.Spell(headerRowsOption, "1"))
}

func (h *head) lateHeaderError(block *textfile.Block, late int) error {
	r := &h.rows[late]
	return block.ErrorAt(r.start, pgerr.BadCopyFileFormat, "the row looks like a header, but the rows above it look like data").
		WithDetail("The row is: %s", textfile.Excerpt(block.Data[r.start:r.end])).
		WithHint("Give %s if it holds the column names, or %s if it is data.",
			h.Spell(skipOption, strconv.FormatInt(block.LineAt(r.start)-1, 10)), h.Spell(headerOption, "false"))
}

// begin skips to the data of a file that has been opened again.
func (l *layout) begin(text *textfile.Text) error {
	skipped, err := text.Peek(l.skipBytes)
	if err != nil {
		return err
	}
	if len(skipped) < l.skipBytes || crc32.ChecksumIEEE(skipped) != l.skipSum {
		return pgerr.New(pgerr.IOError, `file "%s" has changed since the statement was prepared`, l.name)
	}
	text.Skip(l.skipBytes)
	return nil
}
