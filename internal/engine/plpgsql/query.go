package plpgsql

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/engine/statement"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// query is a command that has been started, and how far its rows have been read.
type query struct {
	statement.Result
	frame  *frame
	parsed *parser.Statement
	// source is what errors name, or nil for the rows of a cursor.
	source    *plsyntax.Fragment
	variables statement.Variables
	// t is the type of its rows.
	t *types.Type

	batch    *vector.Batch
	position int
	row      []types.Value
	// isDetached says that its rows no longer need the transaction.
	isDetached bool
}

func (f *frame) newQuery(result statement.Result) *query {
	fields := lists.Map(result.Columns, func(c statement.Column) types.Field {
		return types.Field{Name: c.Name, Type: c.Type}
	})
	return &query{Result: result, frame: f, t: types.RecordOf(fields), row: make([]types.Value, 0, len(fields))}
}

// handingOver does some work of the executor's, with the SQL in the context of whatever that raises.
func (f *frame) handingOver(source *plsyntax.Fragment, work func() error) error {
	f.running = source
	err := work()
	f.running = nil
	f.Body.Recheck()
	if err != nil && source != nil {
		return source.Explain(err)
	}
	return err
}

// next returns the next row, which is good until the next call, or nil at the end.
func (q *query) next() ([]types.Value, error) {
	if q.batch == nil || q.position == q.batch.Rows {
		if found, err := q.load(); !found {
			return nil, err
		}
	}
	q.row = q.batch.Row(q.position, q.row[:0])
	q.position++
	return q.row, nil
}

func (q *query) load() (found bool, err error) {
	if q.batch, q.position = nil, 0; q.Rows == nil {
		return false, nil
	}
	err = q.frame.handingOver(q.source, func() (err error) {
		q.batch, err = q.Rows.Next()
		return err
	})
	return q.batch != nil && err == nil, err
}

// drain reads to the end, and returns how many rows that was, or else how many the command wrote.
func (q *query) drain() (int64, error) {
	for rows := q.Written; ; rows += int64(q.batch.Rows) {
		if found, err := q.load(); !found {
			return rows, err
		}
	}
}

func (q *query) Close() {
	if q.Rows != nil {
		q.Rows.Close()
	}
}

// detach copies the rows that are still to come, so that they outlast the transaction.
func (q *query) detach() error {
	if q.isDetached {
		return nil
	}
	if q.isDetached = true; q.batch != nil {
		kept := vector.NewBatch(q.batch.Types())
		kept.Append(q.batch)
		q.batch = kept
	}
	return q.frame.handingOver(q.source, func() (err error) {
		q.Rows, err = q.frame.in.runner.Materialize(q.Rows)
		return err
	})
}

// start starts a command that has been prepared.
func (f *frame) start(source *plsyntax.Fragment, e *expression) (*query, error) {
	return f.startPrepared(source, &e.Prepared, false)
}

func (f *frame) startPrepared(
	source *plsyntax.Fragment, p *statement.Prepared, mayEndTransaction bool,
) (*query, error) {
	var result statement.Result
	if p.Query.GetTransactionStmt() != nil {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "unsupported transaction command in PL/pgSQL")
	}
	if copying := p.Query.GetCopyStmt(); copying != nil && copying.Filename == "" {
		return nil, pgerr.New(pgerr.FeatureNotSupported, "cannot COPY to/from client in PL/pgSQL")
	}
	err := f.handingOver(source, func() (err error) {
		if p.Bind != nil || parser.IsQueryOrWrite(p.Query) {
			result, err = f.Body.Start(p)
		} else {
			result, err = f.utility(p, mayEndTransaction)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	q := f.newQuery(result)
	q.parsed, q.source, q.variables = p.Parsed, source, p.Variables
	return q, nil
}

func (f *frame) utility(p *statement.Prepared, mayEndTransaction bool) (statement.Result, error) {
	if !f.Body.IsVolatile() {
		return statement.Result{}, statement.NotVolatile(f.in.session.NameOf(p.Parsed))
	}
	return f.in.session.Utility(p.Parsed, p.Variables, mayEndTransaction)
}

// dynamic is the text of an EXECUTE, with the values of its USING.
type dynamic struct {
	source     *plsyntax.Fragment
	statements []*parser.Statement
	arguments  *statement.Arguments
	// site is the expression that gave the text.
	site *expression
}

func (f *frame) readDynamic(q plsyntax.Query) (d dynamic, _ error) {
	given, err := f.evaluate(q.Text)
	if err != nil {
		return d, err
	}
	if given.Null {
		return d, pgerr.New(pgerr.NullValueNotAllowed, "query string argument of EXECUTE is null")
	}
	text, err := f.text(given)
	if err != nil {
		return d, err
	}
	d.site = f.fragments[q.Text.Index]
	d.source = &plsyntax.Fragment{Kind: plsyntax.SQLStatement, Text: text}
	d.arguments = &statement.Arguments{}
	for _, source := range q.Using {
		argument, err := f.evaluate(source)
		if err != nil {
			return d, err
		}
		d.arguments.Types = append(d.arguments.Types, argument.t)
		d.arguments.List = append(d.arguments.List, argument.Value)
	}
	if d.statements, err = f.in.runner.Parse(text); err != nil {
		return d, d.source.Explain(err)
	}
	return d, nil
}

func (f *frame) startDynamic(d dynamic, parsed *parser.Statement) (*query, error) {
	switch {
	case parsed.Node.GetTransactionStmt() != nil:
		return nil, pgerr.New(pgerr.FeatureNotSupported, "EXECUTE of transaction commands is not implemented")
	case parsed.Node.GetSelectStmt() != nil && !parser.IsQueryOrWrite(parsed.Node):
		return nil, pgerr.New(pgerr.FeatureNotSupported, "EXECUTE of SELECT ... INTO is not implemented").
			WithHint("You might want to use EXECUTE ... INTO or EXECUTE CREATE TABLE ... AS instead.")
	}
	// A loop tends to run one text with other values, whose plan then serves again.
	p := d.site.dynamic
	if p == nil || p.Parsed != parsed ||
		!slices.EqualFunc(p.Variables.(*statement.Arguments).Types, d.arguments.Types, (*types.Type).IsSameShape) {
		p = &statement.Prepared{Parsed: parsed, Query: parsed.Node}
	}
	p.Variables, d.site.dynamic = d.arguments, nil
	defer func() { d.site.dynamic = p }()
	return f.startPrepared(d.source, p, false)
}

// startCommand runs all but the last of the statements that an EXECUTE may have, and starts that one.
func (f *frame) startCommand(command plsyntax.Query) (*query, error) {
	if !command.IsDynamic {
		e, err := f.prepared(command.Text, nil)
		if err != nil {
			return nil, err
		}
		return f.start(command.Text, e)
	}
	d, err := f.readDynamic(command)
	if err != nil {
		return nil, err
	}
	q := f.newQuery(statement.Result{})
	for _, parsed := range d.statements {
		_, err := q.drain()
		if q.Close(); err == nil {
			q, err = f.startDynamic(d, parsed)
		}
		if err != nil {
			return nil, err
		}
	}
	return q, nil
}

// startRows starts a command that must return rows.
func (f *frame) startRows(command plsyntax.Query) (q *query, err error) {
	if command.IsDynamic {
		var d dynamic
		switch d, err = f.readDynamic(command); {
		case err != nil:
		case len(d.statements) == 0:
			err = pgerr.New(pgerr.InvalidCursorDefinition, "cannot open empty query as cursor")
		case len(d.statements) > 1:
			err = pgerr.New(pgerr.InvalidCursorDefinition, "cannot open multi-query plan as cursor")
		default:
			q, err = f.startDynamic(d, d.statements[0])
		}
	} else {
		q, err = f.startCommand(command)
	}
	if err == nil && !q.ReturnsRows {
		q.Close()
		return nil, pgerr.New(pgerr.InvalidCursorDefinition, "cannot open %s query as cursor",
			f.in.session.NameOf(q.parsed))
	}
	return q, err
}

// writes reports whether the command is an INSERT, UPDATE, DELETE or MERGE.
func (q *query) writes() bool {
	return q.parsed != nil && parser.IsQueryOrWrite(q.parsed.Node) && q.parsed.Node.GetSelectStmt() == nil
}

func (f *frame) command(c *plsyntax.Command) (err error) {
	q, err := f.startCommand(c.Query)
	if err != nil {
		return err
	}
	defer q.Close()
	if c.Into != nil {
		f.rowCount, err = f.selectInto(c, q)
	} else {
		f.rowCount, err = q.drain()
	}
	if err != nil || c.Query.IsDynamic {
		return err
	}
	if parser.IsQueryOrWrite(q.parsed.Node) {
		f.setFound(f.rowCount > 0)
	}
	if q.ReturnsRows && c.Into == nil && !c.IsPerform {
		refusal := pgerr.New(pgerr.SyntaxError, "query has no destination for result data")
		if q.parsed.Node.GetSelectStmt() != nil {
			refusal = refusal.WithHint("If you want to discard the results of a SELECT, use PERFORM instead.")
		}
		return refusal
	}
	return nil
}

// selectInto assigns the first row, and returns the count of rows that GET DIAGNOSTICS shows.
func (f *frame) selectInto(c *plsyntax.Command, q *query) (count int64, _ error) {
	if !q.ReturnsRows {
		return 0, pgerr.New(pgerr.SyntaxError, "INTO used with a command that cannot return data")
	}
	first, err := q.next()
	switch {
	case err != nil:
		return 0, err
	case first == nil && c.Into.IsStrict:
		f.setFound(false)
		return 0, f.withParameters(pgerr.New(pgerr.NoDataFound, "query returned no rows"), q)
	case first == nil:
		return 0, f.assignFetched(c.Into, q, nil)
	}
	mustBeOne, extra := c.Into.IsStrict || (q.writes() && !c.Query.IsDynamic), f.extraCheck("too_many_rows")
	if count = 1; mustBeOne || extra != "" || c.Query.IsDynamic {
		first = lists.Map(first, owned)
		if count, err = q.countRest(c.Query.IsDynamic && !mustBeOne); err != nil {
			return 0, err
		}
	}
	if count > 1 && (mustBeOne || (extra != "" && !c.Query.IsDynamic)) {
		failure := f.withParameters(pgerr.New(pgerr.TooManyRows, "query returned more than one row"), q)
		if !c.Query.IsDynamic {
			failure = failure.WithHint("Make sure the query returns a single row, or use LIMIT 1.")
		}
		if mustBeOne {
			extra = pgerr.SeverityError
		}
		if err := f.report(failure, extra); err != nil {
			return 0, err
		}
	}
	return count, f.assignFetched(c.Into, q, first)
}

// countRest counts the first row, which has been read, and all the others or just the next.
func (q *query) countRest(all bool) (int64, error) {
	if all {
		inBatch := int64(q.batch.Rows)
		rest, err := q.drain()
		return inBatch + rest, err
	}
	second, err := q.next()
	if second != nil {
		return 2, err
	}
	return 1, err
}

// assignFetched assigns a row of a query. For want of one, the targets get NULLs of its types.
func (f *frame) assignFetched(into *plsyntax.Into, q *query, row []types.Value) error {
	if row == nil {
		row = slices.Repeat([]types.Value{types.Null()}, len(q.t.Fields))
	}
	return f.assignRow(into, row, q.t)
}

// withParameters gives an error of STRICT the values that the query was run with, if the routine asks for that.
func (f *frame) withParameters(failure *pgerr.Error, q *query) *pgerr.Error {
	if !f.printsStrictParams {
		return failure
	}
	var texts []string
	add := func(name string, d datum) {
		text := "NULL"
		if !d.Null {
			text = "'" + strings.ReplaceAll(d.t.FormatText(d.Value, f.view().Kernels.Env), "'", "''") + "'"
		}
		texts = append(texts, name+" = "+text)
	}
	switch variables := q.variables.(type) {
	case *statement.Arguments:
		for i, t := range variables.Types {
			add("$"+strconv.Itoa(i+1), datum{variables.List[i], t})
		}
	case *references:
		byPlace := func(a, b reference) int { return cmp.Or(a.Index-b.Index, a.field-b.field) }
		for _, r := range slices.SortedFunc(slices.Values(variables.list), byPlace) {
			if r.field < 0 {
				add(r.Name, datum{r.valueIn(f), r.holder})
			} else {
				add(r.holder.Fields[r.field].Name, datum{r.valueIn(f), r.holder.Fields[r.field].Type})
			}
		}
	}
	if texts == nil {
		return failure
	}
	return failure.WithDetail("parameters: %s", strings.Join(texts, ", "))
}
