package conformance

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/lists"
	"qserver/internal/tools/sqldiff"
)

// Markers of the lines of an answer, in the order in which they are written.
const (
	waitMarker       = "--?"
	parametersMarker = "--$"
	columnsMarker    = "--:"
	rowMarker        = "-->"
	tagMarker        = "--="
	errorMarker      = "--!"
)

var answerMarkers = []string{waitMarker, parametersMarker, columnsMarker, rowMarker, tagMarker, errorMarker}

func isAnswerLine(line string) bool {
	marker, _, _ := strings.Cut(line, " ")
	return slices.Contains(answerMarkers, marker)
}

func markedLine(marker, text string) string { return strings.TrimSuffix(marker+" "+text, " ") }

// impliedTag is the tag that goes without saying after a list of rows.
func impliedTag(result sqldiff.Result) string { return fmt.Sprint("SELECT ", len(result.Rows)) }

// outcome is a statement's result, and how it met the other connections.
type outcome struct {
	sqldiff.Result
	waited bool
	// released names the connections whose waits ended when the statement was sent.
	released []string
}

func (o outcome) waitLines() (lines []string) {
	if o.waited {
		lines = append(lines, markedLine(waitMarker, "waits"))
	}
	if len(o.released) > 0 {
		lines = append(lines, markedLine(waitMarker, "releases "+strings.Join(o.released, " ")))
	}
	return lines
}

// formatAnswer writes an outcome as the lines that follow the case's statement.
func (c *Case) formatAnswer(got outcome) []string {
	result, lines := got.Result, got.waitLines()
	add := func(marker, text string) { lines = append(lines, markedLine(marker, text)) }
	if result.Error != nil {
		for _, text := range c.errorTexts(result.Error) {
			add(errorMarker, text)
		}
		return lines
	}
	if len(result.Parameters) > 0 {
		add(parametersMarker, strings.Join(result.Parameters, "|"))
	}
	if len(result.Columns) > 0 {
		header := make(sqldiff.Row, len(result.Columns))
		for i, column := range result.Columns {
			header[i].Text = column.String()
		}
		add(columnsMarker, header.String())
	}
	for _, row := range result.Rows {
		add(rowMarker, row.String())
	}
	if len(result.Columns) == 0 || result.Tag != impliedTag(result) {
		add(tagMarker, result.Tag)
	}
	return lines
}

// errorTexts gives the parts of an error that the case checks, one to a line.
func (c *Case) errorTexts(reported *sqldiff.Error) []string {
	// A twin's message speaks of the twin.
	if c.anyMessage || c.Twin != "" {
		return []string{reported.Code}
	}
	oneLine := strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace
	texts := []string{oneLine(reported.String())}
	if !c.details {
		return texts
	}
	if reported.Position > 0 {
		texts = append(texts, fmt.Sprint("position: ", reported.Position))
	}
	labels := []string{"detail: ", "hint: ", "context: "}
	for i, text := range []string{reported.Detail, reported.Hint, reported.Context} {
		if text != "" {
			texts = append(texts, strings.TrimSpace(labels[i]+oneLine(text)))
		}
	}
	return texts
}

// expected reads the case's answer. An answer derived from the docs may leave
// out the types and the tag, which are then taken from got.
func (c *Case) expected(got sqldiff.Result) (want sqldiff.Result, errorTexts []string) {
	if c.spec {
		want = sqldiff.Result{Parameters: got.Parameters, Columns: got.Columns, Tag: got.Tag}
	}
	tagged := c.spec
	for _, line := range c.answer {
		switch marker, text, _ := strings.Cut(line, " "); marker {
		case parametersMarker:
			want.Parameters = strings.Split(text, "|")
		case columnsMarker:
			want.Columns = parseColumns(text)
		case rowMarker:
			want.Rows = append(want.Rows, sqldiff.ParseRow(text))
		case tagMarker:
			want.Tag, tagged = text, true
		case errorMarker:
			errorTexts = append(errorTexts, text)
		}
	}
	if !tagged {
		want.Tag = impliedTag(want)
	}
	if errorTexts != nil {
		code, message, _ := strings.Cut(errorTexts[0], " ")
		want.Error = &sqldiff.Error{Code: code, Message: message}
	}
	return want, errorTexts
}

func parseColumns(text string) []sqldiff.Column {
	var columns []sqldiff.Column
	for _, cell := range sqldiff.ParseRow(text) {
		space := strings.LastIndexByte(cell.Text, ' ')
		columns = append(columns, sqldiff.Column{Name: cell.Text[:max(space, 0)], Type: cell.Text[space+1:]})
	}
	return columns
}

// The aspects that only case files compare.
const (
	inMessage sqldiff.Aspect = "message"
	inWaits   sqldiff.Aspect = "waits"
)

// compareOutcome returns how got differs from the case's answer, waits included, or nil.
func (c *Case) compareOutcome(got outcome) *sqldiff.Difference {
	if difference := c.compare(got.Result); difference != nil {
		return difference
	}
	isOther := func(line string) bool { return !strings.HasPrefix(line, waitMarker) }
	want := lists.Without(c.answer, isOther)
	if slices.Equal(want, got.waitLines()) {
		return nil
	}
	return &sqldiff.Difference{Aspect: inWaits, Want: want, Got: got.waitLines()}
}

// compare returns how got differs from the case's answer, or nil.
func (c *Case) compare(got sqldiff.Result) *sqldiff.Difference {
	if len(c.answer) == 0 && !c.spec {
		return &sqldiff.Difference{Aspect: "case: no answer has been recorded"}
	}
	want, wantTexts := c.expected(got)
	if difference := sqldiff.Compare(c.Statement, want, got); difference != nil {
		return difference
	}
	if c.anyMessage || want.Error == nil || got.Error == nil ||
		want.Error.Message == "" || want.Error.Code != got.Error.Code {
		return nil
	}
	if gotTexts := c.errorTexts(got.Error); !slices.Equal(wantTexts, gotTexts) {
		return &sqldiff.Difference{Aspect: inMessage, Want: wantTexts, Got: gotTexts}
	}
	return nil
}
