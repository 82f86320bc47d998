package statement

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function/contrib/statements"
	"qserver/internal/function/contrib/tablefunc"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// The extensions' functions assert these of their function.Session.
var (
	_ statements.Host = connection{}
	_ tablefunc.Host  = connection{}
)

func (c connection) StatementReader() statements.Reader {
	return statements.Reader{
		Tracker: c.runner.Statements, Role: c.Rights.ID,
		SeesAll: c.Rights.Inherits(catalog.ReadAllStats), MayReset: c.Rights.Superuser,
	}
}

// maxQueryDepth bounds the queries that are given as text to functions within each other.
const maxQueryDepth = 100

// Query is for a function that is marked RunsStatements, so that its plan has one worker.
func (c connection) Query(sql string, visit func(columns []*types.Type, row []types.Value) error) error {
	var body Body
	c.Enter(&body, false, c.Firing())
	defer body.Leave()
	if body.caller.queryDepth++; body.caller.queryDepth > maxQueryDepth {
		return pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded")
	}
	parsed, err := parser.Parse(sql)
	for i := 0; i < len(parsed) && err == nil; i++ {
		snap := body.sharingSnapshot()
		if i < len(parsed)-1 {
			err = snap.eachRow(parsed[i], func([]*types.Type, []types.Value) error { return nil })
		} else {
			err = snap.eachRow(parsed[i], visit)
		}
		snap.closeSets()
	}
	if err != nil {
		// A position would point into the wrong text.
		return pgerr.From(err).Unlocated()
	}
	return nil
}

func (snap *Snapshot) eachRow(parsed *parser.Statement, visit func([]*types.Type, []types.Value) error) error {
	refuse := func(what string) error {
		return pgerr.New(pgerr.FeatureNotSupported, "%s is not allowed in a non-volatile function", what).
			WithContext(`SQL statement "%s"`, parsed.Text())
	}
	switch parsed.Node.Node.(type) {
	case *pg.Node_SelectStmt, *pg.Node_InsertStmt, *pg.Node_UpdateStmt, *pg.Node_DeleteStmt, *pg.Node_MergeStmt:
	case *pg.Node_DropStmt:
		return refuse("DROP " + parser.ObjectName(parsed.Node.GetDropStmt().RemoveType))
	case nil:
		return refuse("this statement")
	default:
		return refuse(NodeName(parsed.Node))
	}
	cached, err := snap.Plan(&Prepared{Parsed: parsed, Query: parsed.Node})
	if err != nil {
		return err
	}
	if cached.Effect != "" {
		return refuse(cached.Effect)
	}
	columns := lists.Map(cached.Columns, func(column Column) *types.Type { return column.Type })
	row := make([]types.Value, len(columns))
	_, err = EachBatch(snap.Execute(cached.Optimized, Inputs{}), func(batch *vector.Batch) error {
		for number := range batch.Rows {
			for i, column := range batch.Columns {
				row[i] = column.Value(number)
			}
			if err := visit(columns, row); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}
