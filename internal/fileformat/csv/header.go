package csv

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// comparedRows is how many rows below one are looked at to tell whether it is a header.
	comparedRows = 50
	// maxLabelRows bounds the rows above a header that are as wide as the table.
	maxLabelRows = 30
)

// contrast is how a row compares with the columns below it that are mostly numbers, dates or booleans.
type contrast struct {
	typedColumns int
	// misfits are cells of another kind than their column's. A strong one has no like below it, and is no code such as A12.
	misfits, strongMisfits int
	// fits are cells of their column's kind. Whole numbers are not strong ones, since they also name columns.
	fits, strongFits int
	// years counts a run such as 2022, 2023, 2024 above columns of other numbers.
	years int
}

func (c contrast) isHeader() bool {
	return c.isSureHeader() || (c.strongMisfits > 0 && c.misfits >= c.strongFits)
}

// isSureHeader is evidence enough to pass over the rows above.
func (c contrast) isSureHeader() bool { return (c.misfits > 0 && c.fits == 0) || c.isYears() }

func (c contrast) isYears() bool { return c.years >= 2 && c.years == c.fits }

func (h *head) below(at int) []row { return h.rows[at+1 : min(at+1+comparedRows, len(h.rows))] }

// columnKind returns the kind that at least half of a column's values have, or else textKind.
func (h *head) columnKind(rows []row, column int) kind {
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
	r, below, lastYear := &h.rows[at], h.below(at), ""
	for column, k := range h.kinds(r) {
		usual, cell := h.columnKind(below, column), r.cells[column]
		if usual == textKind {
			continue
		}
		c.typedColumns++
		switch _, rest := cutDigits(cell); {
		case k == 0:
		case k != usual:
			c.misfits++
			if (k != textKind || countDigits(cell) < 2) && !h.hasText(below, column) {
				c.strongMisfits++
			}
		case rest != "":
			c.fits, c.strongFits = c.fits+1, c.strongFits+1
		default:
			c.fits++
			if isYear(cell) && cell != lastYear && share(below, func(r *row) bool { return column < len(r.cells) && isYear(r.cells[column]) }) < 0.2 &&
				(lastYear == "" || max(smallNumber(cell)-smallNumber(lastYear), smallNumber(lastYear)-smallNumber(cell)) <= 10) {
				c.years, lastYear = c.years+1, cell
			}
		}
	}
	return c
}

// hasHeader reports whether the row at which a table starts names its columns.
func (h *head) hasHeader(at int) bool {
	c := h.contrast(at)
	if c.misfits+c.fits > 0 {
		return c.isHeader()
	}
	// Of the columns of numbers, a header leaves only a data frame's first without a name.
	return (c.typedColumns == 0 || h.rows[at].cells[0] == "") && !h.looksLikeData(at)
}

// looksLikeData looks for a sign that a row above columns of text is one of them: a value, or a likeness to those below.
func (h *head) looksLikeData(at int) bool {
	r := &h.rows[at]
	below := slices.DeleteFunc(slices.Clone(h.below(at)), func(other row) bool { return slices.Equal(other.cells, r.cells) && len(r.cells) > 1 })
	values, repeats := 0, 0
	for column, cell := range r.cells {
		sameIn := func(form func(string) string) float64 {
			return share(below, func(other *row) bool { return column < len(other.cells) && form(other.cells[column]) == form(cell) })
		}
		switch k := h.kinds(r)[column]; {
		case k == 0:
		case k != textKind && len(cell) > 1, k == numberKind:
			values++
		case strings.Contains(cell, "://"), strings.Index(cell, "@") > 0 && strings.Contains(cell, ".") && !strings.Contains(cell, " "):
			return true
		case countDigits(cell) >= 3 && sameIn(shape) > 0.8:
			return true
		case len(cell) == 1 && cell >= "a":
			// A small letter names columns too often to be a sign.
		case sameIn(trim) > 0:
			repeats++
		}
	}
	return 2*(values+repeats) >= r.filled && values+repeats > 0
}

func countDigits(text string) (count int) {
	for at := range len(text) {
		if isDigit(text[at]) {
			count++
		}
	}
	return count
}

// shape makes codes of one pattern, such as AB-123 and C4-567, alike.
func shape(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return 'x'
		}
		return r
	}, text)
}

// spanTest returns a test of whether a row is as wide as the table and mostly filled, as a title is not.
func (h *head) spanTest() func(row) bool {
	used, count, extent := make([]bool, h.width), 0, 0
	for _, r := range h.rows {
		for column := 0; column < h.width && len(r.cells) == h.width; column++ {
			if r.cells[column] != "" && !used[column] {
				used[column], count, extent = true, count+1, max(extent, column+1)
			}
		}
	}
	return func(r row) bool {
		// A data frame leaves its first name out.
		lacksFirst := r.cells[0] == "" && r.filled == count-1
		return len(r.cells) >= extent && (r.extent <= h.width || h.padNulls) && (2*r.filled > count || lacksFirst)
	}
}

// tableStart returns the table's first row. It passes over rows only where they cannot be its header or its data.
func (h *head) tableStart() int {
	spans := h.spanTest()
	isComment := func(r row) bool { return r.startsWith("# ") || r.startsWith("##") || (r.startsWith("#") && !spans(r)) }
	top := slices.IndexFunc(h.rows, func(r row) bool { return !isComment(r) })
	if top < 0 {
		return 0
	}
	if last := top - 1; top > 0 && spans(h.rows[last]) && !h.contrast(top).isHeader() && h.contrast(last).isSureHeader() {
		// The header itself is written as a comment.
		return last
	}
	first := slices.IndexFunc(h.rows, func(r row) bool { return spans(r) && !isComment(r) })
	if first < 0 {
		return top
	}
	if h.header.or(true) {
		first = h.pastLabels(first, spans)
	}
	if above := slices.DeleteFunc(slices.Clone(h.rows[top:first]), isComment); !h.areTitles(above, first) {
		return top
	}
	return first
}

// pastLabels moves on from rows that are as wide as the table only by chance, such as "Station:,Oslo" or "Sales, by region".
func (h *head) pastLabels(first int, spans func(row) bool) int {
	allLabels, wide := true, 0
	for at := first + 1; at < min(first+maxLabelRows, len(h.rows)-1); at++ {
		if above := h.rows[at-1]; spans(above) {
			isSentence := above.isSpaced && !h.rows[at].isSpaced
			allLabels = allLabels && (strings.HasSuffix(above.cells[0], ":") || above.startsWith("#") || isSentence)
			wide++
		}
		if !allLabels && wide > 1 {
			break
		}
		r := h.rows[at]
		standsApart := r.followsGap && !h.rows[at+1].followsGap
		if (!allLabels && !standsApart) || !spans(r) || strings.HasSuffix(r.cells[0], ":") || r.startsWith("#") {
			continue
		}
		if c := h.contrast(at); c.isSureHeader() || (allLabels && standsApart && c.typedColumns == 0 && !h.looksLikeData(at)) {
			return at
		}
	}
	return first
}

func (h *head) areTitles(above []row, first int) bool {
	r, c := h.rows[first], h.contrast(first)
	all := func(holds func(*row) bool) bool { return len(above) == 0 || share(above, holds) == 1 }
	isLoneText := func(title *row) bool { return title.filled == 1 && h.kinds(title)[title.extent-1] == textKind }
	switch {
	case h.header.or(true) && c.isSureHeader():
		return true
	case !h.header.or(true), c.typedColumns > 0, h.looksLikeData(first):
		// Above data, a row may be a header that is too short, or data with fields left out.
		return r.followsGap && all(func(title *row) bool { return isLoneText(title) && (len(title.cells) == 1 || h.header.given) })
	case r.followsGap:
		return true
	}
	below := h.below(first)
	return !r.isSpaced && r.filled == r.extent && (len(below) > 0 || r.filled > 2) &&
		share(below, func(other *row) bool { return len(other.cells) != h.width }) < 0.1 &&
		all(func(title *row) bool {
			isPhrase := len(title.cells) == 1 || r.filled > 2 || strings.Contains(title.cells[0], " ")
			return (isLoneText(title) && title.extent == 1 && isPhrase) || strings.HasSuffix(title.cells[0], ":")
		})
}

var unitWords = numbered("m|mm|cm|km|g|kg|t|s|ms|h|min|l|ml|k|v|w|kw|kwh|pa|hpa|bar|eur|usd|gbp|m/s|km/h|unit|units")

func isUnit(cell string) bool {
	return unitWords.has(cell) || (countDigits(cell) == 0 && strings.ContainsAny(cell, "([°%$€£"))
}

// secondHeader returns a row below the header that looks like another, or like units or an underline, or else 0.
func (h *head) secondHeader(header int) int {
	dataHasBegun := false
	for at := header + 1; at < min(header+maxLabelRows, len(h.rows)-1); at++ {
		r, isNext := &h.rows[at], at == header+1
		standsApart := r.followsGap && !h.rows[at+1].followsGap
		if (dataHasBegun && !standsApart) || slices.Equal(r.cells, h.rows[header].cells) {
			continue
		}
		if isNext && len(r.cells) > 1 && !h.null.given && strings.Trim(strings.Join(r.cells, ""), "-") == "" {
			return at
		}
		c, below := h.contrast(at), h.below(at)
		if names := &h.rows[header]; isNext && c.typedColumns == 0 && !h.header.given && names.cells[0] != "" && 2*names.filled <= r.filled && len(names.cells) == r.filled {
			// Above text, names for half of the columns may as well be a title.
			return at
		}
		if dataHasBegun = dataHasBegun || c.misfits == 0; c.strongMisfits == 0 || c.fits > 0 {
			continue
		}
		for column, cell := range r.cells {
			if isNext && isUnit(cell) && h.columnKind(below, column) != textKind && !h.hasText(below, column) {
				return at
			}
		}
		// One word in a row of data is more likely a value that is missing.
		if len(below) > 1 && (c.strongMisfits > 1 || c.misfits == r.filled || (!isNext && (standsApart || header > 0) && c.misfits == c.typedColumns)) {
			return at
		}
	}
	return 0
}

// lateHeader returns a row that looks like a header below rows that do not, such as a logger's "Serial,1234", or else 0.
func (h *head) lateHeader(first int) int {
	for at := first + 1; at < min(first+maxLabelRows, len(h.rows)-2); at++ {
		if c := h.contrast(at); c.isSureHeader() && c.strongMisfits > 1 && c.strongMisfits == c.typedColumns {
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
		if names[i] = strings.Clone(strings.Join(strings.FieldsFunc(name, isSpace), " ")); !s.keepCase {
			names[i] = foldASCII(names[i])
		}
	}
	return names
}
