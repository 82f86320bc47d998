package console

import (
	"bufio"
	"fmt"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"qserver/internal/engine"
	"qserver/internal/lists"
	"qserver/internal/terminal"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// heldBytes bounds the rows that wait for the columns' widths to be known. A longer
// result is printed in parts, and a column widens where a later part needs that.
const heldBytes = 16 << 20

// table prints rows as psql does.
type table struct {
	out     *bufio.Writer
	columns []engine.Column
	env     *types.Env
	widths  []int
	// header is nil once it has been printed.
	header []string
	held   [][]string
	bytes  int
	rows   int64
}

func newTable(out *bufio.Writer, columns []engine.Column, env *types.Env) *table {
	t := &table{
		out: out, columns: columns, env: env, widths: make([]int, len(columns)), header: make([]string, len(columns)),
	}
	for i, column := range columns {
		t.header[i] = t.cell(i, column.Name)
	}
	return t
}

// cell returns a text as it is shown, and makes room for it.
func (t *table) cell(column int, text string) string {
	text = terminal.Lines(text)
	for line := range strings.SplitSeq(text, "\n") {
		t.widths[column] = max(t.widths[column], width(line))
	}
	const overhead = 32
	t.bytes += len(text) + overhead
	return text
}

func (t *table) Write(batch *vector.Batch) error {
	for row := range batch.Rows {
		cells := make([]string, len(t.columns))
		for i, column := range t.columns {
			text := ""
			if value := batch.Columns[i].Value(row); !value.Null {
				text = column.Type.FormatText(value, t.env)
			}
			cells[i] = t.cell(i, text)
		}
		if len(cells) > 0 {
			t.held = append(t.held, cells)
		}
	}
	t.rows += int64(batch.Rows)
	if t.bytes < heldBytes {
		return nil
	}
	t.printHeld()
	return t.out.Flush()
}

func (t *table) Finish() error {
	t.printHeld()
	unit := "rows"
	if t.rows == 1 {
		unit = "row"
	}
	_, err := fmt.Fprintf(t.out, "(%d %s)\n\n", t.rows, unit)
	return err
}

// printHeld leaves its errors in the writer, whose next Flush returns them.
func (t *table) printHeld() {
	if t.header != nil {
		t.printRow(t.header, func(int) int { return 1 })
		rules := lists.Map(t.widths, func(width int) string { return strings.Repeat("-", width) })
		fmt.Fprintf(t.out, "-%s-\n", strings.Join(rules, "-+-"))
	}
	for _, cells := range t.held {
		t.printRow(cells, func(column int) int {
			return 2 * vector.Bit(t.columns[column].Type.Category == types.CategoryNumeric)
		})
	}
	t.header, t.held, t.bytes = nil, t.held[:0], 0
}

// printRow uses up its cells. halves says how many halves of a column's spare room go before its text.
func (t *table) printRow(cells []string, halves func(column int) int) {
	for goesOn := len(cells) > 0; goesOn; {
		goesOn = false
		line := t.out.AvailableBuffer()
		for i := range cells {
			text, rest, hasMore := strings.Cut(cells[i], "\n")
			spare := t.widths[i] - width(text)
			before := spare * halves(i) / 2
			if i > 0 {
				line = append(line, '|')
			}
			if text == "" && !hasMore && i == len(cells)-1 {
				break
			}
			line = append(appendSpaces(line, 1+before), text...)
			switch {
			case hasMore:
				line = append(appendSpaces(line, spare-before), '+')
			case i < len(cells)-1:
				line = appendSpaces(line, spare-before+1)
			}
			cells[i], goesOn = rest, goesOn || hasMore
		}
		_, _ = t.out.Write(append(line, '\n'))
	}
}

func appendSpaces(line []byte, count int) []byte {
	for range count {
		line = append(line, ' ')
	}
	return line
}

// width returns how many cells of a terminal a visible line takes.
func width(line string) int {
	for i := range len(line) {
		if line[i] > unicode.MaxASCII {
			return uniseg.StringWidth(line)
		}
	}
	return len(line)
}
