package csv

import (
	"bytes"
	"slices"
	"strings"
)

// maxHeadRows bounds the rows from which a dialect and a header are guessed.
const maxHeadRows = 1000

// row is a record at the head of a file, under some dialect.
type row struct {
	start, end int
	// cells are trimmed. Those from extent on are empty.
	cells          []string
	filled, extent int
	// quoted and stray count the fields that start with a quote, and do or do not end with it.
	quoted, stray int
	isFaulty      bool
	// isSpaced says that a space follows each delimiter, as in a sentence.
	isSpaced bool
	// hasSpaces marks a value that has spaces around it and no quotes, and hasEmptyString a field that is "".
	hasSpaces, hasEmptyString bool
	followsGap                bool
	kindsOfCell               []kind
}

func (r *row) startsWith(prefix string) bool {
	return r.quoted == 0 && strings.HasPrefix(r.cells[0], prefix)
}

func (r *row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// head is the first rows of a file that are not blank, under some dialect.
type head struct {
	dialect
	*profiler
	rows []row
	// width is the usual number of fields. In rows of that width, usedColumns have values, and none from extent on.
	width, usedColumns, extent int
	// hasRival says that another delimiter also gives rows of one width.
	hasRival bool
}

func readHead(data []byte, start int, isAll bool, d dialect, p *profiler) *head {
	h := &head{dialect: d, profiler: p}
	var fields []field
	// nullRows has the first row of a table whose values may all be NULL.
	var nullRows []row
	for at, gap := start, false; at < len(data) && len(h.rows) < maxHeadRows; {
		if data[at] == d.comment {
			at = nextLine(data, at)
			continue
		}
		r := row{start: at, followsGap: gap}
		var problem fault
		fields, at, problem = d.split(fields[:0], data, at)
		if !isAll && (problem == unclosedQuote || at == len(data)) {
			break
		}
		r.isFaulty = problem != noFault
		if r.isFaulty {
			fields, at = append(fields, field{start: uint32(at), end: uint32(min(at+1, len(data)))}), nextLine(data, at)
		}
		r.end = at
		h.describe(&r, fields, data)
		gap = r.filled == 0 && !r.isFaulty
		if !gap {
			h.rows = append(h.rows, r)
		} else if len(r.cells) == p.expected.known() && nullRows == nil {
			nullRows = []row{r}
		}
	}
	if h.rows == nil && isAll {
		h.rows = nullRows
	}
	h.width = h.usualWidth()
	for column := range h.width {
		if slices.ContainsFunc(h.rows, func(r row) bool { return len(r.cells) == h.width && r.cells[column] != "" }) {
			h.usedColumns, h.extent = h.usedColumns+1, column+1
		}
	}
	return h
}

func (h *head) describe(r *row, fields []field, data []byte) {
	r.cells, r.isSpaced = make([]string, len(fields)), len(fields) > 1
	for i, f := range fields {
		var own []byte
		r.cells[i] = trim(h.text(f, data, &own))
		if r.cells[i] != "" {
			r.filled, r.extent = r.filled+1, i+1
		}
		r.hasSpaces = r.hasSpaces || (f.form == bare && len(r.cells[i]) < len(f.in(data)))
		r.hasEmptyString = r.hasEmptyString || (f.isQuoted() && f.start == f.end)
		switch {
		case f.isQuoted():
			r.quoted++
		case f.form == strayQuoted:
			r.stray++
		case i > 0 && f.start < f.end && data[f.start] != ' ':
			r.isSpaced = false
		}
		if f.isQuoted() && i > 0 && data[f.start-2] != ' ' {
			r.isSpaced = false
		}
	}
	r.isSpaced = r.isSpaced && r.extent > 1
}

// usualWidth returns the number of fields that the most fields are in rows of, so that a table outweighs its titles.
func (h *head) usualWidth() int {
	weights, usual := map[int]int{}, 0
	for i := range h.rows {
		if r := &h.rows[i]; !r.startsWith("# ") || i == len(h.rows)-1 {
			weights[len(r.cells)] += len(r.cells)
			if weights[len(r.cells)] >= weights[usual] {
				usual = len(r.cells)
			}
		}
	}
	return usual
}

func (h *head) kinds(r *row) []kind {
	if r.kindsOfCell == nil {
		r.kindsOfCell = make([]kind, len(r.cells))
		for i, cell := range r.cells {
			r.kindsOfCell[i] = h.kindOf(cell)
		}
	}
	return r.kindsOfCell
}

func share(rows []row, holds func(*row) bool) float64 {
	count := 0
	for i := range rows {
		if holds(&rows[i]) {
			count++
		}
	}
	return float64(count) / float64(max(len(rows), 1))
}

// evenness returns the share of the rows that have the usual width.
func (h *head) evenness() float64 {
	return share(h.rows, func(r *row) bool { return len(r.cells) == h.width && !r.isFaulty })
}

// score says how well the dialect reads the head: in rows of one width, with sound quotes, and values that are not just
// text.
func (h *head) score() float64 {
	const typedRows = 20
	if h.width <= 1 {
		return share(h.rows, func(r *row) bool { return len(r.cells) > 1 })/100 -
			share(h.rows, func(r *row) bool { return r.isFaulty || r.stray > 0 })
	}
	var cells, typed float64
	for i := max(len(h.rows)-typedRows, 0); i < len(h.rows); i++ {
		for _, k := range h.kinds(&h.rows[i]) {
			cells++
			if k != textKind {
				typed++
			}
		}
	}
	even := h.evenness()
	if even == 1 && !h.rows[0].isSpaced {
		// A reading that needs no line passed over outweighs one that finds more numbers.
		even += 0.25
	}
	return even + typed/cells/4 -
		share(h.rows, func(r *row) bool { return r.stray > 0 })/2 -
		share(h.rows, func(r *row) bool { return r.isSpaced })/100
}

// guessDialect reads the head of a file under each likely dialect, and returns the best reading.
func guessDialect(data []byte, start int, isAll bool, delimiter choice[byte], p *profiler) *head {
	// On a tie the earlier wins, since it is less likely to be in a value.
	delimiters := slices.DeleteFunc([]byte("\t;|,"), func(b byte) bool {
		return b == p.quote.value || bytes.IndexByte(data[start:], b) < 0
	})
	if delimiter.given || len(delimiters) == 0 {
		delimiters = []byte{delimiter.value}
	}
	var best *head
	var bestScore float64
	evenReadings := 0
	for _, each := range delimiters {
		h := guessQuoting(data, start, isAll, each, p)
		if score := h.score(); best == nil || score > bestScore {
			best, bestScore = h, score
		}
		if h.width > 1 && h.evenness() == 1 {
			evenReadings++
		}
	}
	if p.expected.known() > 0 && !delimiter.given && !best.hasKnownNames() {
		// Other delimiters are only text, if commas give just the columns that are expected.
		commas := guessQuoting(data, start, isAll, ',', p)
		if commas.isBareTable() && (!best.isBareTable() || commas.score() >= bestScore) {
			best = commas
		}
	}
	best.hasRival = evenReadings > 1 && !best.hasKnownNames()
	return best
}

func (h *head) hasKnownNames() bool {
	return share(h.rows[:min(len(h.rows), maxHeaderRows)], func(r *row) bool { return h.knownNames(r) > 0 }) > 0
}

// isBareTable reports whether each row has the expected number of fields and none is a header, as COPY writes.
func (h *head) isBareTable() bool {
	return h.width == h.expected.known() && h.evenness() == 1 && !h.hasKnownNames()
}

func guessQuoting(data []byte, start int, isAll bool, delimiter byte, p *profiler) *head {
	read := func(quote byte) *head {
		d := dialect{delimiter: delimiter, quote: quote, escape: p.escape.value, comment: p.comment.value}
		if d.escape == quote {
			d.escape = none
		}
		plain := readHead(data, start, isAll, d, p)
		if p.escape.given || !bytes.Contains(data, []byte{'\\', quote}) {
			return plain
		}
		d.escape = '\\'
		backslashed := readHead(data, start, isAll, d, p)
		gain := plain.flaws(data[start:], isAll) - d.flaws(data[start:], isAll)
		if gain > 0 || (gain == 0 && backslashed.evenness() > plain.evenness()) {
			return backslashed
		}
		return plain
	}
	if delimiter == '"' {
		return read(p.quote.value)
	}
	h := read(p.quote.or('"'))
	if p.quote.given || delimiter == '\'' || bytes.IndexByte(data, '\'') < 0 ||
		slices.ContainsFunc(h.rows, func(r row) bool { return r.quoted > 0 }) {
		return h
	}
	// Apostrophes are common in text, so they quote only where each row has them, in perfect pairs.
	single := read('\'')
	isQuoted := func(r *row) bool { return r.quoted > 0 || len(r.cells) != single.width }
	if share(single.rows, isQuoted) == 1 && single.flaws(data[start:], isAll) == 0 && !single.isBareTable() {
		return single
	}
	return h
}

// flaws counts the quotes that are out of place.
func (d *dialect) flaws(data []byte, isAll bool) int {
	var fields []field
	count := 0
	for at := 0; at < len(data); {
		var problem fault
		fields, at, problem = d.split(fields[:0], data, at)
		switch {
		case problem == unclosedQuote && !isAll:
			return count
		case problem != noFault:
			count, at = count+1, nextLine(data, at)
		case slices.ContainsFunc(fields, func(f field) bool { return f.form == strayQuoted }):
			count++
		}
	}
	return count
}

// isOneColumn reports whether the delimiters below a table's first row are just part of its values.
func (h *head) isOneColumn(first int) bool {
	if top := &h.rows[first]; len(top.cells) > 1 {
		return h.width == 1 && top.isSpaced
	}
	return h.width == 1 || h.isKnownAsOneColumn() || share(h.rows[first+1:], h.hasFields) <= 0.5
}

// isKnownAsOneColumn reports whether the first line is the name of the only column.
func (h *head) isKnownAsOneColumn() bool {
	return h.expected.known() == 1 && len(h.rows[0].cells) == 1 && h.isExpected(&h.rows[0])
}

// hasFields reports whether a row has delimiters that are neither those of a sentence nor those of a number or a date.
func (h *head) hasFields(r *row) bool {
	return len(r.cells) > 1 && !r.isSpaced && h.kindOf(strings.Join(r.cells, string(h.delimiter))) == textKind
}

// innerTable returns where rows with fields start, among lines that have none, if two running have values. Otherwise 0.
func (h *head) innerTable() int {
	if h.isKnownAsOneColumn() {
		return 0
	}
	isTyped := func(k kind) bool { return k > textKind }
	for at, run := 1, 0; at < len(h.rows); at++ {
		r := &h.rows[at]
		if !h.hasFields(r) {
			run = 0
			continue
		}
		if run > 0 && len(r.cells) == len(h.rows[at-1].cells) && slices.ContainsFunc(h.kinds(r), isTyped) {
			return at - run
		}
		run++
	}
	return 0
}
