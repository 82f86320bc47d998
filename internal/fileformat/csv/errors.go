package csv

import (
	"strconv"
	"strings"

	"qserver/internal/fileformat/textfile"
	"qserver/internal/pgerr"
)

func (s *settings) faultError(block *textfile.Block, offset int, problem fault) error {
	noQuotes := s.Spell(quoteOption, "")
	switch problem {
	case unclosedQuote:
		return block.ErrorAt(offset, pgerr.BadCopyFileFormat, "a quote is never closed").
			WithDetail("The field starts: %s", textfile.Excerpt(block.Data[offset:])).
			WithHint("The file may be truncated. If its quotes are only text, give %s.", noQuotes)
	case textAfterQuote:
		return block.ErrorAt(offset, pgerr.BadCopyFileFormat, "a field in quotes goes on after its closing quote").
			WithDetail("The field starts: %s", textfile.Excerpt(block.Data[offset:])).
			WithHint("A quote within quotes must be doubled. If the file's quotes are only text, give %s.", noQuotes)
	case backslashedQuote:
		return block.ErrorAt(offset, pgerr.BadCopyFileFormat, "a quote within quotes follows a backslash").
			WithHint("Give %s if that is how the file escapes quotes.", s.Spell(escapeOption, `\`))
	case tooWide, noFault:
	}
	return block.ErrorAt(offset, pgerr.TooManyColumns, "the row has more than %d fields", maxFields)
}

// footerLines returns how many lines there are from an offset to the file's end, if they are few enough to be a footer.
func (r *records) footerLines(start int) string {
	const most = 10
	for lines := 1; lines <= most && r.block.Last; lines++ {
		if r.file.lineFromEnd(r.block.Data, lines) == start {
			return strconv.Itoa(lines)
		}
	}
	return ""
}

// doubtFooter refuses a row that may not be data. In a file that is read as COPY does, it only tells of it.
func (r *records) doubtFooter(start int, what string) error {
	leaveOut := r.Spell(skipFooterOption, r.footerLines(start))
	if r.file.isExact {
		r.notifier.say(assumptions, func() *pgerr.Error {
			return r.block.NoticeAt(start, "%s, but is read as data", what).
				WithHint("Give %s to leave it out.", leaveOut)
		})
		return nil
	}
	return r.block.ErrorAt(start, pgerr.BadCopyFileFormat, "%s, which would be counted as data", what).
		WithDetail("The row is: %s", textfile.Excerpt(r.data[start:r.at])).
		WithHint("Give %s to leave it out, or %s to keep it.", leaveOut, r.Spell(skipFooterOption, "0"))
}

func (h *head) rowError(block *textfile.Block, at int, what string) *pgerr.Error {
	r := &h.rows[at]
	return block.ErrorAt(r.start, pgerr.BadCopyFileFormat, "%s", what).
		WithDetail("The row is: %s", textfile.Excerpt(block.Data[r.start:r.end]))
}

// skipTo spells the option that starts the table at a row.
func (h *head) skipTo(block *textfile.Block, at int) string {
	return h.Spell(skipOption, strconv.FormatInt(block.LineAt(h.rows[at].start)-1, 10))
}

func (h *head) secondHeaderError(block *textfile.Block, first, second int) error {
	end := second + 1
	for end < len(h.rows)-1 && end < first+maxHeaderRows && h.contrast(end).isUnlikeData() {
		end++
	}
	return h.rowError(block, second, "the row looks like a second header or a row of units, not like data").
		WithHint("Give %s if it holds units or notes, %s if it holds the column names, or %s if it is data.",
			h.Spell(headerRowsOption, strconv.Itoa(end-first)), h.skipTo(block, second), h.Spell(headerRowsOption, "1"))
}

func (h *head) lateHeaderError(block *textfile.Block, late int) error {
	return h.rowError(block, late, "the row looks like a header, but the rows above it may be data").
		WithHint("Give %s if it holds the column names, or %s if it is data.",
			h.skipTo(block, late), h.Spell(headerOption, "false"))
}

func (h *head) noTableError(block *textfile.Block, at int) error {
	return h.rowError(block, at, "no table was found: the row has several fields, but most lines have one").
		WithHint("Give %s and %s if a table starts here, or %s to read each line as one value.",
			h.skipTo(block, at), h.spellDelimiter(h.delimiter), h.Spell(delimiterOption, ""))
}

func (s *settings) spellDelimiter(delimiter byte) string {
	return s.Spell(delimiterOption, strings.ReplaceAll(string(delimiter), "\t", `\t`))
}

func (r *records) widthError(start, expected int) *pgerr.Error {
	noun := "fields"
	if len(r.fields) == 1 {
		noun = "field"
	}
	return r.block.ErrorAt(start, pgerr.BadCopyFileFormat,
		"the row has %d %s instead of %d", len(r.fields), noun, expected).
		WithDetail("The row is: %s", textfile.Excerpt(r.data[start:r.at]))
}

func (r *records) tooManyFields(start int) error {
	err := r.widthError(start, r.width)
	if len(r.fields) <= r.file.room {
		err = r.block.ErrorAt(start, pgerr.BadCopyFileFormat,
			"the row has a value past its first %d fields, where the rows above have none", r.width)
		return err.WithHint("Give %s to make a column of it.", r.Spell(textfile.SampleOption.Name, "all"))
	}
	if footer := r.footerLines(start); footer != "" && r.wasAfterGap {
		return err.WithHint("Give %s if the table has ended.", r.Spell(skipFooterOption, footer))
	}
	above := r.block.LineAt(start) - 1
	if above > maxHeadRows {
		return err.WithHint("Correct the row. A value that holds the delimiter needs quotes.")
	}
	return err.WithHint("A value that holds the delimiter needs quotes, and each column needs a name. The file was read with %s; give another, or %s if the table starts here.",
		r.spellDelimiter(r.file.delimiter), r.Spell(skipOption, strconv.FormatInt(above, 10)))
}

func (r *records) tooFewFields(start, expected int) error {
	err, padding := r.widthError(start, expected), r.Spell(nullPaddingOption, "true")
	switch footer := r.footerLines(start); {
	case r.data[start] == '#':
		return err.WithHint("Give %s to pass over such lines.", r.Spell(commentOption, "#"))
	case footer == "1", footer != "" && (r.wasAfterGap || len(r.fields) == 1):
		return err.WithHint("The file may be truncated. Give %s to leave out its end, or %s to fill the row with NULLs.", r.Spell(skipFooterOption, footer), padding)
	}
	return err.WithHint("Give %s to fill such rows with NULLs.", padding)
}
