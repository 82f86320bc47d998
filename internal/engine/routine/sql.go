package routine

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/engine/plpgsql"
	"qserver/internal/engine/statement"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
)

// sqlRoutine is a body in LANGUAGE sql. A call runs its statements in turn, and the last one gives the value.
type sqlRoutine struct {
	bind.Routine
	statements []*statement.Prepared
	// arguments are those of the innermost call.
	arguments statement.Arguments
}

func prepareSQL(routine bind.Routine, session plpgsql.Session) (*sqlRoutine, error) {
	parsed, err := parser.Parse(routine.Body.Text)
	if err != nil {
		return nil, pgerr.From(err).Within(routine.Body.Text)
	}
	if err := routine.CheckLastStatement(parsed); err != nil {
		return nil, err
	}
	r := &sqlRoutine{Routine: routine, arguments: statement.Arguments{
		Types: routine.Args, Collated: routine.Collation,
		Names: lists.Map(routine.Inputs, func(input catalog.Parameter) string { return input.Name }),
	}}
	for i, each := range parsed {
		if err := checkAllowed(routine, each, session); err != nil {
			return nil, pgerr.From(err).WithContext(`SQL function "%s" during startup`, routine.Name)
		}
		r.statements = append(r.statements, &statement.Prepared{
			Parsed: each, Query: each.Node, IsNamed: true, Variables: &r.arguments,
			Bind: func(b *bind.Binder) (*plan.Statement, error) { return procedural.Statement(b, routine, parsed, i) },
		})
	}
	return r, nil
}

func checkAllowed(routine bind.Routine, parsed *parser.Statement, session plpgsql.Session) error {
	switch copying := parsed.Node.GetCopyStmt(); {
	case parsed.Node.GetTransactionStmt() != nil:
		return pgerr.New(pgerr.FeatureNotSupported, "%s is not allowed in an SQL function", session.NameOf(parsed))
	case copying != nil && copying.Filename == "":
		return pgerr.New(pgerr.FeatureNotSupported, "cannot COPY to/from client in an SQL function")
	case !routine.IsVolatile() && parsed.Node.GetSelectStmt() == nil:
		return statement.NotVolatile(session.NameOf(parsed))
	case !routine.IsVolatile() && !parser.IsQueryOrWrite(parsed.Node):
		return statement.NotVolatile("SELECT INTO")
	}
	return nil
}

// sqlCall is one call of a sqlRoutine.
type sqlCall struct {
	*sqlRoutine
	plpgsql.Call
	// position is that of the running statement.
	position int
	value    types.Value
}

// Context implements plpgsql.Activation.
func (c *sqlCall) Context() string {
	return fmt.Sprintf(`SQL function "%s" statement %d`, c.Name, c.position+1)
}

func (r *sqlRoutine) run(l *Library, call plpgsql.Call) (types.Value, error) {
	c, in, outer := &sqlCall{sqlRoutine: r, Call: call, value: types.Null()}, l.interpreter, r.arguments.List
	in.Stack, r.arguments.List = append(in.Stack, c), call.Args
	defer func() {
		in.Stack, r.arguments.List = slices.Delete(in.Stack, len(in.Stack)-1, len(in.Stack)), outer
	}()
	for i, stmt := range r.statements {
		var err error
		if c.position = i; parser.IsQueryOrWrite(stmt.Query) {
			err = c.runPlanned(stmt)
		} else {
			err = c.runUtility(l.session, stmt.Parsed)
		}
		if err != nil {
			return types.Null(), pgerr.From(err).Unlocated().WithContext("%s", c.Context())
		}
	}
	return c.value, nil
}

func (c *sqlCall) runPlanned(stmt *statement.Prepared) error {
	result, err := c.Body.Start(stmt)
	if err != nil || result.Rows == nil {
		return err
	}
	defer result.Rows.Close()
	for {
		batch, err := result.Rows.Next()
		switch {
		case batch == nil:
			return err
		case !result.ReturnsRows:
			continue
		case c.Set == nil:
			// As in PostgreSQL, a query that only reads is not run past the row that gives the value.
			c.value = batch.Columns[0].Value(0)
			c.value.Bytes = strings.Clone(c.value.Bytes)
			return nil
		}
		for row := range batch.Rows {
			if err := c.Set.Add(batch.Columns[0].Value(row)); err != nil {
				return err
			}
		}
	}
}

func (c *sqlCall) runUtility(session plpgsql.Session, parsed *parser.Statement) error {
	// A cursor that the statement declares would keep the arguments.
	arguments := c.arguments
	arguments.List = lists.Map(arguments.List, func(v types.Value) types.Value {
		v.Bytes = strings.Clone(v.Bytes)
		return v
	})
	result, err := session.Utility(parsed, &arguments, false)
	if err == nil && result.Rows != nil {
		_, err = statement.CountRows(result.Rows)
	}
	return err
}
