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
	// titleBytes come before the table, and are passed over though the user did not say so.
	titleBytes int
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
	// isExact says that the file is read as COPY reads it: a row of bare delimiters is a row of NULLs, and no row
	// is taken for units or totals. keepsSpaces says the same of the spaces around text.
	isExact, keepsSpaces bool
	// bareNulls are the words that are NULL even among text, unless they are in quotes.
	bareNulls []string
	// sources has an entry for each of the table's columns.
	sources []source
	// assumptions are told by each scan.
	assumptions []*pgerr.Error
}

// source is where a file has a column, and how it writes it.
type source struct {
	// position is -1 if the file lacks the column.
	position int
	notation
}

// readLayout finds the form of a file, and skips to its data. It returns nil if the file has no rows at all.
func (p *profiler) readLayout(text *textfile.Text) (*layout, error) {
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
			return nil, pgerr.New(pgerr.ProgramLimitExceeded, `file "%s" has no whole row in its first %d MB`,
				text.Name, size>>20).WithHint("Look for a quote that is never closed.")
		}
		block, first := &textfile.Block{Name: text.Name, Line: 1, Data: data}, h.tableStart()
		if !delimiter.given && h.delimiter != none && h.isOneColumn(first) {
			if at := h.innerTable(); at > 0 {
				return nil, h.noTableError(block, at)
			}
			if single := guessQuoting(data, start, isAll, none, p); len(single.rows) > 0 {
				h, first = single, single.tableStart()
			}
		}
		l, err := h.layout(block, start, first)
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
	isSep := len(line) > 4 && bytes.EqualFold(line[:4], []byte("sep="))
	if isSep && len(bytes.Trim(line[5:], ",;\t")) == 0 && line[4] < 0x80 {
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

// layout describes the table that starts at a row of the head, which was read from an offset of the block.
func (h *head) layout(block *textfile.Block, start, first int) (*layout, error) {
	top, rows := &h.rows[first], h.rows[first:]
	if top.isFaulty {
		_, at, problem := h.split(nil, block.Data, top.start)
		return nil, h.faultError(block, at, problem)
	}
	l := &layout{
		dialect: h.dialect, name: block.Name, skipBytes: top.start, titleBytes: top.start,
		width: top.extent, room: len(top.cells), usualWidth: h.width, widest: len(top.cells),
		isPadded: share(rows, func(r *row) bool { return r.isSpaced }) > 0.9,
	}
	h.weighExactness(l, block, first)
	firstRow := h.judge(first)
	hasHeader := firstRow >= assumedHeader
	err := h.checkHeader(block, l, first, hasHeader)
	if err != nil {
		return nil, err
	}
	l.assumptions = h.assumptions(block, first, firstRow)
	data := rows
	if hasHeader {
		count := min(h.headerRows.or(1), len(rows))
		l.names, l.skipBytes, data = h.columnNames(top), rows[count-1].end, rows[count:]
		if h.contrast(first).isUnlikeData() && len(top.cells) > 1 && (!l.isExact || h.expected.hasTyped) {
			l.header = string(bytes.TrimRight(block.Data[top.start:top.end], "\r\n"))
		}
	} else if first == 0 && h.keepBlank.or(l.isExact) {
		l.skipBytes, l.titleBytes = start, start
	}
	l.allowTrailingFields(data, h.padNulls && !hasHeader)
	// COPY's FORCE_QUOTE leaves its header bare, and means the empty string by "".
	isAllQuoted := func(r *row) bool { return r.quoted >= min(len(r.cells), top.extent) }
	l.quotedNulls = h.quotedNulls.or(!l.isExact && share(rows, isAllQuoted) == 1)
	if !h.null.given && !h.allText {
		l.bareNulls = h.bareNulls(block.Data, data, hasHeader && top.quoted == len(top.cells))
	}
	return l, nil
}

// weighExactness decides how far a file is read as COPY would read it.
//
// What COPY means as data, a spreadsheet leaves as litter: "," may be a row of NULLs or an empty row, and " a" may
// have a space that counts or a stray one. So a file must have the form that COPY writes, and there must be some
// reason to think of a table: its columns are known, or it tells "" from NULL, or its spaces are being kept.
func (h *head) weighExactness(l *layout, block *textfile.Block, first int) {
	top := &h.rows[first]
	// Programs that quote each name in a header are not COPY.
	quotesHeader := top.quoted >= top.filled && h.judge(first) >= assumedHeader
	endsInCR := bytes.ContainsRune(block.Data[max(top.end-2, 0):top.end], '\r')
	hasCopyForm := first == 0 && !l.isPadded && !quotesHeader && !endsInCR
	hasSign := h.expected.known() > 0 || slices.ContainsFunc(h.rows, func(r row) bool {
		return r.hasEmptyString || (r.hasSpaces && h.sparesCopy)
	})
	l.isExact = hasCopyForm && hasSign
	l.keepsSpaces = l.isExact || (hasCopyForm && h.sparesCopy)
}

// checkHeader refuses a table whose first rows can be read in two ways.
func (h *head) checkHeader(block *textfile.Block, l *layout, first int, hasHeader bool) error {
	switch {
	case h.allText, l.isExact:
	case hasHeader && !h.headerRows.given:
		if second := h.secondHeader(first); second > 0 {
			return h.secondHeaderError(block, first, second)
		}
	case !h.header.given && !h.skip.given:
		if h.mayBeTitle(first) {
			return h.lateHeaderError(block, first+1)
		}
		if late := h.lateHeader(first); late > 0 {
			return h.lateHeaderError(block, late)
		}
	}
	return nil
}

// assumptions returns the notices of what the head did not show for certain.
func (h *head) assumptions(block *textfile.Block, first int, firstRow verdict) (notices []*pgerr.Error) {
	top := &h.rows[first]
	text := textfile.Excerpt(block.Data[top.start:top.end])
	switch firstRow {
	case assumedHeader:
		notices = append(notices, block.NoticeAt(top.start, `"%s" is assumed to be the header`, text).
			WithHint("Give %s if it is data, or %s if it is the header.",
				h.Spell(headerOption, "false"), h.Spell(headerOption, "true")))
	case assumedData:
		skip := h.Spell(skipOption, strconv.FormatInt(block.LineAt(top.start), 10))
		notices = append(notices, block.NoticeAt(top.start, `"%s" is assumed to be data, with no header`, text).
			WithHint("Give %s if it is the header, or %s to leave it out.", h.Spell(headerOption, "true"), skip))
	}
	if h.hasRival {
		notices = append(notices, block.NoticeAt(top.start, "the row has more than one possible delimiter").
			WithHint("It is read with %s. Give another if that is wrong.", h.spellDelimiter(h.delimiter)))
	}
	if h.quote == '\'' && !h.settings.quote.given {
		notices = append(notices, block.NoticeAt(top.start, "apostrophes are assumed to be quotes").
			WithHint("Give %s if they are text.", h.Spell(quoteOption, `"`)))
	}
	return notices
}

// allowTrailingFields lets rows have as many fields as is their habit, or as any has if short ones are padded.
func (l *layout) allowTrailingFields(data []row, fitsWidest bool) {
	counts := map[int]int{}
	for _, r := range data {
		count := len(r.cells)
		counts[count]++
		// One row with a delimiter too many is more likely to have it within a value.
		isHabit := 4*counts[count] >= len(data) && (counts[count] > 1 || len(data) == 1)
		if isHabit || fitsWidest {
			l.widest = max(l.widest, count)
		}
	}
	if fitsWidest {
		l.room = l.widest
	}
}

// bareNulls returns the words that the file's writer evidently has for NULL.
// R quotes all text and leaves NA bare, and PostgreSQL and MySQL put \N between tabs.
func (h *head) bareNulls(data []byte, rows []row, quotesHeader bool) []string {
	var fields []field
	quotesText := quotesHeader
	for i := 0; i < len(rows) && quotesText; i++ {
		r := &rows[i]
		fields, _, _ = h.split(fields[:0], data, r.start)
		for column, f := range fields[:min(len(fields), len(r.cells))] {
			quotesText = quotesText && (f.isQuoted() || h.kinds(r)[column] != textKind)
		}
	}
	switch {
	case quotesText:
		return []string{"NA", "NULL", `\N`}
	case h.delimiter == '\t':
		return []string{`\N`}
	}
	return nil
}

// begin skips to the data of a file that has been opened again, and tells of what is above that.
func (l *layout) begin(text *textfile.Text, s *settings, n *notifier) error {
	skipped, err := text.Peek(l.skipBytes)
	if err != nil {
		return err
	}
	if len(skipped) < l.skipBytes || crc32.ChecksumIEEE(skipped) != l.skipSum {
		return pgerr.New(pgerr.IOError, `file "%s" has changed since the statement was prepared`, l.name)
	}
	block := &textfile.Block{Name: l.name, Line: 1, Data: skipped}
	for at, line := 0, 0; at < l.titleBytes; at, line = nextLine(skipped, at), line+1 {
		switch {
		case line < s.skip.value, skipped[at] == l.comment:
		case len(bytes.Trim(skipped[at:nextLine(skipped, at)], " \t\r\n"+string(l.delimiter))) == 0:
			n.passOverEmpty(block, at)
		default:
			n.passOver(block, at, "is above the table")
		}
	}
	for _, notice := range l.assumptions {
		n.say(assumptions, func() *pgerr.Error { return notice })
	}
	text.Skip(l.skipBytes)
	return nil
}
