package csv

import (
	"slices"
	"strings"
)

// spans reports whether a row is as wide as the table and mostly filled, as a title is not.
func (h *head) spans(r *row) bool {
	// A data frame leaves its first name out.
	lacksFirst := r.cells[0] == "" && r.filled == h.usedColumns-1
	return len(r.cells) >= h.extent && (r.extent <= h.width || h.padNulls) && (2*r.filled > h.usedColumns || lacksFirst)
}

// standsApart reports whether a row follows a gap, in a file that is not double-spaced.
func (h *head) standsApart(at int) bool {
	return h.rows[at].followsGap && (at+1 == len(h.rows) || !h.rows[at+1].followsGap)
}

// isLabel reports whether a row is as wide as the table only by chance, as "Station:,Oslo" or "Sales, by region" is.
func (h *head) isLabel(at int) bool {
	r := &h.rows[at]
	isSentence := r.isSpaced && at+1 < len(h.rows) && !h.rows[at+1].isSpaced
	return isSentence || strings.HasSuffix(r.cells[0], ":") || (r.startsWith("#") && r.cells[0] != "#")
}

func (h *head) isComment(r *row) bool {
	return (r.startsWith("#") && len(r.cells) != h.width) || (r.startsWith("# ") && (r.isSpaced || !h.spans(r)))
}

// nextFullRow returns the first row from some on that could be a header, or -1.
func (h *head) nextFullRow(from int) int {
	for at := from; at < len(h.rows); at++ {
		if r := &h.rows[at]; h.spans(r) && (!h.isLabel(at) || h.isExpected(r)) {
			return at
		}
	}
	return -1
}

// isEvidentHeader reports whether a row has the expected names, words above values, or the usual names of columns.
func (h *head) isEvidentHeader(at int) bool {
	return at >= 0 && h.judge(at) >= assumedHeader &&
		(h.isExpected(&h.rows[at]) || h.contrast(at).isUnlikeData() || h.hasUsualNames(at))
}

var columnWords = numbered("id|key|code|sku|name|firstname|lastname|surname|username|title|label|description|note|" +
	"notes|comment|text|value|type|kind|category|status|role|team|department|company|customer|product|item|author|" +
	"first|last|full|email|e-mail|phone|url|address|street|zip|postcode|city|town|state|region|country|language|" +
	"vorname|nachname|stadt|ort|land|nom|prénom|ville|pays|nombre|ciudad|país")

// isColumnName reports whether a cell has only such words, as "Customer ID" has and "Kansas City" has not.
func isColumnName(cell string) bool {
	words := strings.FieldsFunc(cell, func(c rune) bool { return c == ' ' || c == '_' })
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !columnWords.has(word) })
}

// hasUsualNames reports whether two cells of a row, such as "Name" and "E-mail", are words that name columns and
// that the cells below them are not. In a table of only text, nothing else tells a header from the first full row.
func (h *head) hasUsualNames(at int) bool {
	names := 0
	for column, cell := range h.rows[at].cells {
		isAlike := func(other *row) bool { return isColumnName(other.cell(column)) }
		if isColumnName(cell) && share(h.below(at), isAlike) == 0 {
			names++
		}
	}
	return names >= 2
}

// tableStart returns the table's first row. The rows above it are titles, which they can be in only two ways:
// an evident header is below them, or each is plainly not a row of the table. All others are left to be read as data.
func (h *head) tableStart() int {
	if h.skip.given || (h.names != nil && h.isBareTable()) {
		return 0
	}
	if len(h.rows[0].cells) == h.expected.known() && h.isExpected(&h.rows[0]) {
		return 0
	}
	top := max(slices.IndexFunc(h.rows, func(r row) bool { return !h.isComment(&r) }), 0)
	first := h.nextFullRow(top)
	if first < 0 {
		return top
	}
	// One row that is as wide as the table may still be its title, if a gap parts them.
	next := h.nextFullRow(first + 1)
	if h.isEvidentHeader(next) && h.standsApart(next) && !h.isExpected(&h.rows[first]) {
		return next
	}
	if h.isEvidentHeader(first) || h.areTitles(top, first) {
		return first
	}
	return top
}

// areTitles reports whether some rows cannot be data of the table that follows them with no evident header.
func (h *head) areTitles(top, first int) bool {
	start := &h.rows[first]
	hasHeader := h.judge(first) >= assumedHeader
	for at := top; at < first; at++ {
		r := &h.rows[at]
		isLoneText := len(r.cells) == 1 && h.kinds(r)[0] == textKind
		switch {
		case h.isComment(r):
		case h.isCodeAmong(h.rows[first:], r, 0):
			return false
		case start.followsGap && (hasHeader || isLoneText):
		case hasHeader && isLoneText && !h.padNulls && !start.isSpaced && first+1 < len(h.rows):
		default:
			return false
		}
	}
	return true
}

// mayBeTitle reports whether a first row that is taken for data could as well be a title, padded with delimiters.
func (h *head) mayBeTitle(at int) bool {
	r := &h.rows[at]
	return r.filled == 1 && len(r.cells) > 1 && strings.Contains(r.cells[0], " ") && h.nextFullRow(at) == at+1 &&
		h.judge(at+1) == assumedHeader && !h.isCodeAmong(h.below(at), r, 0)
}
