package pgimport

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// mostInsertBytes is how much of a run of INSERTs is sent as one.
const mostInsertBytes = 128 << 10

// loading is a run of rows for one table. The table's rows are counted before and after.
type loading struct {
	table *table
	// before is negative if the rows could not be counted.
	before, sent int64
	// isUncounted says that a statement has added an unknown number of rows.
	isUncounted bool

	// Some INSERTs that are alike but for their rows, and are yet to run.
	head, tail string
	values     []byte
	pending    int64
}

func (r *restorer) count(t *table) (int64, error) {
	rows, result := r.db.Query("SELECT count(*) FROM " + t.home().name.String())
	if refusal, err := r.outcome(result, keep); refusal != nil || err != nil {
		return -1, err
	}
	return strconv.ParseInt(rows[0][0], 10, 64)
}

func (r *restorer) startLoading(t *table) error {
	if r.loading.table == t {
		return nil
	}
	if err := r.settle(); err != nil {
		return err
	}
	before, err := r.count(t)
	r.loading, t.hasData = loading{table: t, before: before}, true
	return err
}

// settle ends a run of rows, and checks that its table has grown by as many.
func (r *restorer) settle() error {
	if r.loading.table == nil {
		return nil
	}
	if err := r.flushInserts(); err != nil {
		return err
	}
	l := r.loading
	r.loading = loading{}
	after, err := r.count(l.table)
	switch added := after - l.before; {
	case err != nil:
		return err
	case l.before < 0 || after < 0:
		if l.table.home().rows += l.sent; l.sent > 0 {
			r.note("the rows of %s could not be counted", l.table.home().name)
		}
	case added < l.sent && !l.isUncounted:
		l.table.refuse(l.sent-added, "they were sent, but a key or a trigger of the table has merged or diverted them")
		fallthrough
	default:
		l.table.home().rows += added
	}
	return nil
}

func (t *table) refuse(rows int64, why string) {
	if t.lost == 0 {
		t.whyLost = why
	}
	t.lost += rows
}

// record counts the rows of a statement as sent or as lost.
func (r *restorer) record(rows int64, refusal *pgerr.Error) {
	if refusal == nil {
		r.loading.sent += rows
		return
	}
	why := refusal.Message
	if refusal.Context != "" {
		why += " (" + strings.Join(strings.Fields(refusal.Context), " ") + ")"
	}
	r.loading.table.refuse(rows, why)
}

// targetOf returns where some columns of a table go, as COPY and INSERT write it. No columns stand for all.
func targetOf(t *table, columns []string) string {
	if len(columns) == 0 && t.into != nil {
		columns = lists.Map(t.columns, func(c *column) string { return c.name })
	}
	if len(columns) == 0 {
		return t.home().name.String()
	}
	return t.home().name.String() + " (" + strings.Join(lists.Map(columns, parser.QuoteIdentifier), ", ") + ")"
}

// lineCounter counts the rows of COPY's text format as they are read.
type lineCounter struct {
	in    io.Reader
	lines int64
	// err is the reader's own failure, which the target would give another form.
	err error
}

func (c *lineCounter) Read(p []byte) (int, error) {
	if c.err != nil {
		return 0, c.err
	}
	n, err := c.in.Read(p)
	if c.lines += int64(bytes.Count(p[:n], []byte{'\n'})); err != nil && !errors.Is(err, io.EOF) {
		c.err = err
	}
	return n, err
}

// copyRows loads all of a table's rows, or none. It reads to their end either way. A failure to read is its error.
func (r *restorer) copyRows(from name, columns []string, options string, data io.Reader) error {
	if r.tables[from] == nil && r.timescale.ownsTable(from) {
		return r.timescale.readCopy(from, columns, data)
	}
	t := r.tableNamed(from)
	if err := r.startLoading(t); err != nil {
		return err
	}
	rows := &lineCounter{in: data}
	result := r.db.Copy("COPY "+targetOf(t, columns)+" FROM STDIN "+options, rows)
	if rows.err != nil {
		if err := r.db.Exec(undo); err != nil {
			return err
		}
		return rows.err
	}
	refusal, err := r.outcome(result, keep)
	if err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, rows); err != nil {
		return err
	}
	// With options, as for CSV, a line need not be a row.
	r.loading.isUncounted = r.loading.isUncounted || options != ""
	r.record(rows.lines, refusal)
	return nil
}

// insert joins the rows of an INSERT to those of the ones before it.
func (r *restorer) insert(stmt *statement) error {
	from, afterName := stmt.name(2, r.schema)
	items, at := stmt.list(afterName)
	columns := lists.Map(items, func(item [2]int) string { return stmt.value(item[0]) })
	first := stmt.skip(at, "overriding system value") + 1
	var rows [][][2]int
	end := first
	for next := first; stmt.has(first-1, "values") && stmt.has(next, "("); next = stmt.skip(end, ",") {
		items, end = stmt.list(next)
		rows = append(rows, items)
	}
	if r.tables[from] == nil && r.timescale.ownsTable(from) {
		for _, row := range rows {
			r.timescale.readRow(from, columns, lists.Map(row, func(item [2]int) string { return stmt.value(item[0]) }))
		}
		return nil
	}
	t := r.tableNamed(from)
	if err := r.startLoading(t); err != nil {
		return err
	}
	l := &r.loading
	head, tail := "INSERT INTO "+targetOf(t, columns)+" "+stmt.span(at, first)+" ", " "+stmt.from(end)
	if head != l.head || tail != l.tail || len(l.values) >= mostInsertBytes || len(rows) == 0 {
		if err := r.flushInserts(); err != nil {
			return err
		}
	}
	if len(rows) == 0 {
		refusal, err := r.try("INSERT INTO " + t.home().name.String() + " " + stmt.from(afterName))
		if refusal != nil {
			r.lose("the rows of the INSERT on line %d, for %s: %s", stmt.line, t.name, refusal.Message)
		}
		l.isUncounted = true
		return err
	}
	if len(l.values) > 0 {
		l.values = append(l.values, ',')
	}
	l.head, l.tail, l.values = head, tail, append(l.values, stmt.span(first, end)...)
	l.pending += int64(len(rows))
	return nil
}

func (r *restorer) flushInserts() error {
	l := &r.loading
	if l.pending == 0 {
		return nil
	}
	refusal, err := r.try(l.head + string(l.values) + l.tail)
	r.record(l.pending, refusal)
	l.values, l.pending = l.values[:0], 0
	return err
}
