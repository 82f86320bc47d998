package csv

import (
	"slices"
	"strings"
	"unicode"

	"qserver/internal/parser"
	"qserver/internal/types"
)

const (
	// comparedRows is how many rows below one are looked at to tell whether it is a header.
	comparedRows = 50
	// maxHeaderRows is how far below a table's first row another header is looked for.
	maxHeaderRows = 30
)

// expectation is what is known of a file's columns from elsewhere.
type expectation struct {
	// names are those that the user gave, or those of the first file's header, in lower case.
	names map[string]bool
	// noHeader says that a row of other names is data, unless it has words above values.
	noHeader bool
	// defined has all the columns in order, if the user has named them all. One whose type was not given is text.
	defined []types.Field
	// hasTyped says that the user gave some column a type that its name is not a value of.
	hasTyped bool
}

// known returns the number of columns if the user has named them all, and otherwise 0.
func (e *expectation) known() int { return len(e.defined) }

func (e *expectation) expect(names []string) {
	for _, name := range names {
		e.names[strings.ToLower(name)] = true
	}
}

// knownNames counts the expected names in a row. There are none in one that also has a number or a date.
func (h *head) knownNames(r *row) (count int) {
	if len(h.expected.names) == 0 {
		return 0
	}
	for column, name := range h.columnNames(r) {
		if h.expected.names[strings.ToLower(name)] {
			count++
		} else if h.kinds(r)[column]&(numberKind|dateKind|timeKind) != 0 && !isYear(name) {
			return 0
		}
	}
	return count
}

// isExpected reports whether a row has most of the expected names.
func (h *head) isExpected(r *row) bool {
	return 2*h.knownNames(r) > min(r.filled, len(h.expected.names))
}

// contrast is how a row compares with the columns below it that are mostly numbers, dates or booleans.
type contrast struct {
	typedColumns int
	// misfits are cells of another kind than their column's.
	// A strong one has no like below it, and is no code such as A12.
	misfits, strongMisfits int
	// fits are cells of their column's kind. Whole numbers are not strong ones, since they also name columns.
	fits, strongFits int
	// years counts a run such as 2022, 2023, 2024 above columns of other numbers.
	years int
}

// isUnlikeData reports whether the row has no value of the kind that is below it, or only a run of years.
func (c contrast) isUnlikeData() bool {
	return (c.misfits > 0 && c.fits == 0) || (c.years >= 2 && c.years == c.fits)
}

func (h *head) below(at int) []row { return h.rows[at+1 : min(at+1+comparedRows, len(h.rows))] }

// columnKind returns the kind that a column was given, or that at least half of its values have, or else textKind.
func (h *head) columnKind(rows []row, column int) kind {
	// Under a header, the columns that namesOption lists may be in another order.
	if defined := h.definedKind(column); defined != textKind && h.names == nil {
		return defined
	}
	var counts [timeKind + 1]int
	values := 0
	for i := range rows {
		if kinds := h.kinds(&rows[i]); column < len(kinds) && kinds[column] != 0 {
			counts[kinds[column]]++
			values++
		}
	}
	for _, k := range []kind{numberKind, dateKind, timeKind, booleanKind} {
		if counts[k] > 0 && 2*counts[k] >= values {
			return k
		}
	}
	return textKind
}

func (h *head) hasText(rows []row, column int) bool {
	return share(rows, func(r *row) bool { return column < len(r.cells) && h.kinds(r)[column] == textKind }) > 0
}

func isYear(text string) bool {
	digits, rest := cutDigits(text)
	return rest == "" && len(digits) == 4 && digits >= "1800" && digits <= "2100"
}

func (h *head) contrast(at int) (c contrast) {
	r, below, lastYear := &h.rows[at], h.below(at), 0
	for column, k := range h.kinds(r) {
		usual, cell := h.columnKind(below, column), r.cells[column]
		if usual == textKind {
			continue
		}
		c.typedColumns++
		switch _, rest := cutDigits(cell); {
		case k == 0:
		case k != usual && !h.fitsDefinition(column, cell):
			c.misfits++
			if (k != textKind || countDigits(cell) < 2) && !h.hasText(below, column) {
				c.strongMisfits++
			}
		case rest != "":
			c.fits, c.strongFits = c.fits+1, c.strongFits+1
		default:
			c.fits++
			year := smallNumber(cell)
			isNext := year != lastYear && (lastYear == 0 || max(year-lastYear, lastYear-year) <= 10)
			if isYear(cell) && isNext && share(below, func(r *row) bool { return isYear(r.cell(column)) }) < 0.2 {
				c.years, lastYear = c.years+1, year
			}
		}
	}
	return c
}

func (h *head) definedKind(column int) kind {
	if column >= len(h.expected.defined) {
		return textKind
	}
	return kindOfType(h.expected.defined[column].Type)
}

// fitsTypes reports whether a row could be data of the types that were given.
func (h *head) fitsTypes(r *row) bool {
	for column, k := range h.kinds(r) {
		if k == textKind && h.definedKind(column) != textKind && !h.fitsDefinition(column, r.cells[column]) {
			return false
		}
	}
	return true
}

// fitsDefinition reports whether a column was given a type that reads a cell, as boolean does "yes".
func (h *head) fitsDefinition(column int, cell string) bool {
	if h.definedKind(column) == textKind {
		return false
	}
	_, err := h.expected.defined[column].Type.ParseText(cell, isoEnv)
	_, isSerial := readSerial(cell)
	return err == nil || isSerial
}

// verdict is whether a row names the columns.
type verdict uint8

const (
	isData verdict = iota
	// assumedData and assumedHeader could be the other, so the user is told.
	assumedData
	assumedHeader
	isHeader
)

// judge tells whether the row at which a table starts is its header.
func (h *head) judge(at int) verdict {
	r, c := &h.rows[at], h.contrast(at)
	switch {
	case h.header.given && !h.header.value:
		return isData
	case h.header.given, h.isExpected(r):
		return isHeader
	case c.fits == 0 && (h.startsSeries(at) || (h.names != nil && h.knownNames(r) == 0 && h.fitsTypes(r))):
		return assumedData
	case c.strongMisfits > 0 && c.fits == 0 && h.expected.defined == nil:
		return isHeader
	case h.knownNames(r) > 0, c.isUnlikeData():
		return assumedHeader
	case c.fits > 0:
		if !h.expected.noHeader && c.strongMisfits > 0 && c.misfits >= c.strongFits {
			return assumedHeader
		}
		return isData
	case h.expected.noHeader, !h.spans(r), h.looksLikeData(at):
		return assumedData
	case c.typedColumns > 0 && r.cells[0] != "":
		// Of the columns of numbers, a header leaves only a data frame's first without a name.
		return assumedData
	}
	return assumedHeader
}

// startsSeries reports whether a row has a cell that differs only in its digits from those below, as A1 does from A2.
func (h *head) startsSeries(at int) bool {
	r, stem := &h.rows[at], func(cell string) string { return strings.TrimRight(cell, "0123456789") }
	for column, cell := range r.cells {
		isAlike := func(other *row) bool { return stem(other.cell(column)) == stem(cell) && other.cell(column) != cell }
		if stem(cell) != cell && strings.ContainsFunc(cell, unicode.IsLetter) && share(h.below(at), isAlike) > 0.8 {
			return true
		}
	}
	return false
}

// looksLikeData looks for a sign that a row above columns of text is one of them: a value, or a likeness to those
// below.
func (h *head) looksLikeData(at int) bool {
	r, signs := &h.rows[at], 0
	for column, cell := range r.cells {
		isAddress := strings.Index(cell, "@") > 0 && strings.Contains(cell, ".") && !strings.Contains(cell, " ")
		isRepeated := func(other *row) bool { return other.cell(column) == cell && !slices.Equal(other.cells, r.cells) }
		switch k := h.kinds(r)[column]; {
		case k == 0:
		case isAddress, strings.Contains(cell, "://"), countDigits(cell) >= 3 && h.isCodeAmong(h.below(at), r, column):
			return true
		case len(cell) == 1 && cell >= "a":
			// A small letter names columns too often to be a sign.
		case k != textKind && len(cell) > 1, countDigits(cell) > 0 && !strings.ContainsFunc(cell, unicode.IsLetter):
			signs++
		case share(h.below(at), isRepeated) > 0:
			signs++
		}
	}
	return signs > 0 && 2*signs >= r.filled
}

func countDigits(text string) (count int) {
	for at := range len(text) {
		if isDigit(text[at]) {
			count++
		}
	}
	return count
}

// isCodeAmong reports whether a cell has digits, and the pattern of most of its column, as AB-123 has that of C4-567.
func (h *head) isCodeAmong(rows []row, r *row, column int) bool {
	pattern := func(r *row) string {
		return strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) {
				return 'x'
			}
			return c
		}, r.cell(column))
	}
	isAlike := func(other *row) bool { return pattern(other) == pattern(r) && countDigits(other.cell(column)) > 0 }
	return countDigits(r.cell(column)) > 0 && share(rows, isAlike) > 0.8
}

var unitWords = numbered("m|mm|cm|km|g|kg|t|s|ms|h|min|l|ml|k|v|w|kw|kwh|pa|hpa|bar|eur|usd|gbp|m/s|km/h|unit|units")

func isUnit(cell string) bool {
	return unitWords.has(cell) || (countDigits(cell) == 0 && strings.ContainsAny(cell, "([°%$€£"))
}

// secondHeader returns a row below the header that looks like another, or like units or an underline, or else 0.
func (h *head) secondHeader(header int) int {
	dataHasBegun := false
	for at := header + 1; at < min(header+maxHeaderRows, len(h.rows)-1); at++ {
		r, isNext := &h.rows[at], at == header+1
		if (dataHasBegun && !h.standsApart(at)) || slices.Equal(r.cells, h.rows[header].cells) {
			continue
		}
		if isNext && len(r.cells) > 1 && !h.null.given && strings.Trim(strings.Join(r.cells, ""), "-") == "" {
			return at
		}
		c, below := h.contrast(at), h.below(at)
		dataHasBegun = dataHasBegun || c.misfits == 0
		if c.strongMisfits == 0 || c.fits > 0 {
			continue
		}
		for column, cell := range r.cells {
			if isNext && isUnit(cell) && h.columnKind(below, column) != textKind && !h.hasText(below, column) {
				return at
			}
		}
		// One word in a row of data is more likely a value that is missing.
		followsDetails := !isNext && (h.standsApart(at) || header > 0) && c.misfits == c.typedColumns
		if len(below) > 1 && (c.strongMisfits > 1 || c.misfits == r.filled || followsDetails) {
			return at
		}
	}
	return 0
}

// lateHeader returns a row that looks like a header below rows that do not, such as a logger's "Serial,1234", or else
// 0.
func (h *head) lateHeader(first int) int {
	for at := first + 1; at < min(first+maxHeaderRows, len(h.rows)-2); at++ {
		if c := h.contrast(at); c.fits == 0 && c.strongMisfits > 1 && c.strongMisfits == c.typedColumns {
			return at
		}
	}
	return 0
}

// columnNames turns a header into names that SQL can use without quotes, wherever it has only words.
func (s *settings) columnNames(header *row) []string {
	names := make([]string, header.extent)
	for i := range names {
		name := header.cells[i]
		if i == 0 && header.startsWith("# ") && !header.startsWith("# of ") {
			name = name[1:]
		}
		names[i] = strings.Clone(strings.Join(strings.FieldsFunc(name, isSpace), " "))
		if !s.keepCase {
			names[i] = strings.Map(parser.FoldLetter, names[i])
		}
	}
	return names
}
