// Package csv reads delimited text as people and spreadsheets save it, for read_csv.
//
// Opening a file finds its dialect, then where its table starts, and then profiles
// a sample of each column for its type and for how it writes numbers and dates. A
// guess is never trusted: a scan checks each row and value against it, and stops
// at one that does not fit or can be read in two ways. Nothing is dropped or changed unsaid:
// a scan gives a notice for each line that it passes over, for what was only assumed, and
// for the first value of a column that it changes in some way. COPY's CSV is package pgcopy.
package csv

import (
	stdcsv "encoding/csv"
	"strings"

	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/pgerr"
)

// No name may be a keyword that SQL's grammar refuses before =>, as null, trim and decimal are.
const (
	delimiterOption   = "delimiter"
	quoteOption       = "quote"
	escapeOption      = "escape"
	commentOption     = "comment"
	headerOption      = "header"
	headerRowsOption  = "header_rows"
	namesOption       = "names"
	skipOption        = "skip"
	skipFooterOption  = "skip_footer"
	keepCaseOption    = "keep_case"
	keepBlankOption   = "keep_blank_rows"
	trimOption        = "trim_spaces"
	nullOption        = "null_string"
	quotedNullsOption = "quoted_nulls"
	nullPaddingOption = "null_padding"
	decimalOption     = "decimal_separator"
	thousandsOption   = "thousands"
	dateOrderOption   = "date_order"
	allTextOption     = "all_text"
	unionOption       = "union_by_name"
)

// unlessCopy is the value of trimOption that trims text of any type, except in a file that COPY could have written.
const unlessCopy = "unless_copy"

// Format is read_csv.
var Format = &fileformat.Format{
	Function: "read_csv",
	Open:     fileformat.WithFolders(open),
	Options: []fileformat.Option{
		{
			Name: delimiterOption, Aliases: []string{"delim", "sep"},
			Help: `Character between fields; \t is a tab, and nothing means one column`,
		},
		{Name: quoteOption, Help: "Character around fields, or nothing"},
		{Name: escapeOption, Help: "Character before a quote within quotes"},
		{Name: commentOption, Help: "Character that starts lines to pass over"},
		textfile.EncodingOption,
		{Name: headerOption, Switch: true, Help: "Whether the first row names the columns"},
		{Name: headerRowsOption, Help: "Rows in the header, of which the first has the names"},
		{Name: namesOption, Help: "Column names, with commas between, for a file whose first row has none of them"},
		{Name: skipOption, Help: "Lines above the table"},
		{Name: skipFooterOption, Help: "Lines below the table, blank ones aside"},
		{Name: keepCaseOption, Switch: true, Help: "Keep the capitals of column names"},
		{Name: keepBlankOption, Switch: true, Help: "Read blank rows as rows of NULLs"},
		{Name: trimOption, Switch: true, Help: "Whether spaces around unquoted text are dropped"},
		{Name: nullOption, Aliases: []string{"nullstr"}, Help: "The one spelling of NULL, in columns of any type"},
		{
			Name: quotedNullsOption, Aliases: []string{"allow_quoted_nulls"},
			Switch: true, Help: "Whether text in quotes may be NULL",
		},
		{Name: nullPaddingOption, Switch: true, Help: "Fill rows that have too few fields with NULLs"},
		{Name: decimalOption, Help: "Decimal mark: a point or a comma"},
		{Name: thousandsOption, Help: "Thousands mark: a comma, point, space or apostrophe, or nothing"},
		{Name: dateOrderOption, Help: "Order of dates such as 03/04/05: dmy, mdy or ymd"},
		{Name: allTextOption, Aliases: []string{"all_varchar"}, Switch: true, Help: "Guess no types, and read text"},
		textfile.SampleOption,
		{Name: unionOption, Switch: true, Help: "Allow files whose columns differ, with NULL where one lacks a column"},
		fileformat.FoldersOption,
	},
}

// choice is an option's value, if it was given.
type choice[T any] struct {
	value T
	given bool
}

func (c choice[T]) or(guess T) T {
	if c.given {
		return c.value
	}
	return guess
}

// settings are the options of one call.
type settings struct {
	fileformat.Options
	encoding                                 textfile.Encoding
	delimiter, quote, escape, comment        choice[byte]
	header, trim, quotedNulls, keepBlank     choice[bool]
	headerRows, skip, skipFooter, sampleRows choice[int]
	null                                     choice[string]
	keepCase, padNulls, allText, union       bool
	names                                    []string
	// sparesCopy says that trimOption is unlessCopy.
	sparesCopy bool
	// notation has what the options say of all columns.
	notation notation
}

// optionReader keeps the first error of the options that it reads.
type optionReader struct {
	fileformat.Options
	err error
}

func (r *optionReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *optionReader) flag(name string) choice[bool] {
	value, given, err := r.Bool(name)
	r.fail(err)
	return choice[bool]{value, given}
}

func (r *optionReader) count(name string) choice[int] {
	value, given, err := r.Count(name)
	r.fail(err)
	return choice[int]{value, given}
}

func (r *optionReader) character(name string) choice[byte] {
	text, given := r.Text(name)
	switch {
	case text == "":
		return choice[byte]{none, given}
	case text == `\t`, strings.EqualFold(text, "tab"):
		return choice[byte]{'\t', true}
	case len(text) > 1, isLineEnd(text[0]):
		r.fail(r.Invalid(name, "one ASCII character that is not a line end, or nothing"))
	}
	return choice[byte]{text[0], true}
}

// list reads an option that is itself a row of CSV.
func (r *optionReader) list(name string) []string {
	text, given := r.Text(name)
	if !given {
		return nil
	}
	reader := stdcsv.NewReader(strings.NewReader(text))
	reader.TrimLeadingSpace = true
	rows, err := reader.ReadAll()
	if err != nil || len(rows) != 1 {
		r.fail(r.Invalid(name, "names with commas between"))
		return nil
	}
	return rows[0]
}

func oneOf[T any](r *optionReader, name, expected string, values map[string]T, otherwise T) T {
	text, given := r.Text(name)
	if !given {
		return otherwise
	}
	value, known := values[strings.ToLower(text)]
	if !known {
		r.fail(r.Invalid(name, expected))
	}
	return value
}

func readSettings(options fileformat.Options) (*settings, error) {
	r := &optionReader{Options: options}
	s := &settings{
		Options:   options,
		delimiter: r.character(delimiterOption), quote: r.character(quoteOption),
		escape: r.character(escapeOption), comment: r.character(commentOption),
		header: r.flag(headerOption), quotedNulls: r.flag(quotedNullsOption),
		headerRows: r.count(headerRowsOption), skip: r.count(skipOption), skipFooter: r.count(skipFooterOption),
		keepCase: r.flag(keepCaseOption).value, keepBlank: r.flag(keepBlankOption),
		padNulls: r.flag(nullPaddingOption).value,
		allText:  r.flag(allTextOption).value, union: r.flag(unionOption).value,
		notation: notation{
			decimal: oneOf(r, decimalOption, "a point or a comma", map[string]byte{".": '.', ",": ','}, unknownMark),
			thousands: oneOf(r, thousandsOption, "a comma, point, space or apostrophe, or nothing",
				map[string]byte{".": '.', ",": ',', " ": ' ', "'": '\'', "": noMark}, unknownMark),
			orders: oneOf(r, dateOrderOption, "dmy, mdy or ymd",
				map[string]orderSet{"dmy": dayFirst, "mdy": monthFirst, "ymd": yearFirst}, anyOrder),
		},
	}
	s.null.value, s.null.given = options.Text(nullOption)
	s.sparesCopy = options.Values[trimOption] == unlessCopy
	if !s.sparesCopy {
		s.trim = r.flag(trimOption)
	}
	s.names = r.list(namesOption)
	rows, err := textfile.SampleOf(options)
	if err != nil {
		r.fail(err)
	}
	s.sampleRows = choice[int]{rows, rows > 0}
	if r.err != nil {
		return nil, r.err
	}
	if err := s.reconcile(); err != nil {
		return nil, err
	}
	s.encoding, err = textfile.EncodingOf(options)
	return s, err
}

// reconcile draws what one option implies for another, and refuses those that conflict.
func (s *settings) reconcile() error {
	conflict := func(a, b string) error {
		return pgerr.New(pgerr.InvalidParameterValue, "option %s conflicts with %s",
			s.Spell(a, s.Values[a]), s.Spell(b, s.Values[b]))
	}
	switch n := s.notation; {
	case s.delimiter.value != none && s.delimiter.value == s.quote.value:
		return conflict(delimiterOption, quoteOption)
	case s.escape.value != none && s.quote.or('"') == none:
		return conflict(escapeOption, quoteOption)
	case n.decimal != unknownMark && n.decimal == n.thousands:
		return conflict(decimalOption, thousandsOption)
	case s.header.given && s.headerRows.given && s.header.value != (s.headerRows.value > 0):
		return conflict(headerOption, headerRowsOption)
	case n.thousands == '.', n.thousands == ',':
		s.notation.decimal = otherMark(n.thousands)
	}
	if s.headerRows.given {
		s.header = choice[bool]{s.headerRows.value > 0, true}
	}
	return nil
}
