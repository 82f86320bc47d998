package procedural

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/types"
)

// IsOneQuery reports whether a body in SQL is one query that only reads, as that of a view is.
func IsOneQuery(statements []*parser.Statement) bool {
	return len(statements) == 1 && len(writeTargets(statements[0])) == 0
}

// Statement binds one of the statements of a body in SQL.
func Statement(b *bind.Binder, r bind.Routine, statements []*parser.Statement, i int) (*plan.Statement, error) {
	if r.IsQuoted || IsOneQuery(statements) {
		return b.RoutineStatement(r, i == len(statements)-1)
	}
	return b.AtomicStatement(r, i == len(statements)-1, false)
}

// PinAtomic checks a body in BEGIN ATOMIC that is not IsOneQuery, and records its pins.
func PinAtomic(b *bind.Binder, r bind.Routine, statements []*parser.Statement) error {
	if err := r.CheckLastStatement(statements); err != nil {
		return err
	}
	r.Body.Relations, r.Body.Objects = map[int32]*catalog.PinnedRelation{}, map[int32]types.OID{}
	r.Body.Literals, r.Body.Files = map[int32][]byte{}, map[int32][]catalog.PinnedField{}
	for i, statement := range statements {
		if _, err := bind.New(statement, b.Options).AtomicStatement(r, i == len(statements)-1, true); err != nil {
			return pgerr.From(err).Unlocated()
		}
		for _, target := range writeTargets(statement) {
			pinTarget(r.Body, target, statement, bind.QueriesOf(b).Definitions)
		}
	}
	return nil
}

// writeTarget is the relation that a write names. isPositional says that an INSERT lists no columns.
type writeTarget struct {
	name         *pg.RangeVar
	isPositional bool
}

func writeTargets(statement *parser.Statement) (targets []writeTarget) {
	statement.Walk(func(message proto.Message) {
		switch write := message.(type) {
		case *pg.InsertStmt:
			targets = append(targets, writeTarget{write.Relation, write.Cols == nil})
		case *pg.UpdateStmt:
			targets = append(targets, writeTarget{name: write.Relation})
		case *pg.DeleteStmt:
			targets = append(targets, writeTarget{name: write.Relation})
		case *pg.MergeStmt:
			isPositional := slices.ContainsFunc(write.MergeWhenClauses, func(node *pg.Node) bool {
				clause := node.GetMergeWhenClause()
				return clause.CommandType == pg.CmdType_CMD_INSERT && clause.TargetList == nil
			})
			targets = append(targets, writeTarget{write.Relation, isPositional})
		}
	})
	return targets
}

// pinTarget has a body depend on the columns that a write assigns to or may read. A write finds those by name, and
// not by its pins, so each counts whose name the statement has anywhere.
func pinTarget(body *catalog.StoredSQL, target writeTarget, statement *parser.Statement, definitions bind.Definitions) {
	named := map[string]bool{}
	statement.Walk(func(message proto.Message) {
		switch node := message.(type) {
		case *pg.ResTarget:
			named[node.Name] = true
		case *pg.IndexElem:
			named[node.Name] = true
		case *pg.ColumnRef:
			named[node.Fields[len(node.Fields)-1].GetString_().GetSval()] = true
		}
	})
	pin := body.Relations[target.name.Location]
	used := pin.UsedColumns()
	pin.IsWritten, pin.Columns = true, nil
	for _, column := range catalog.AsRelation(definitions.Object(pin.ID)).Columns {
		isUsed := target.isPositional || named[column.Name] || slices.Contains(used, column.ID)
		pin.Columns = append(pin.Columns, catalog.PinnedColumn{ID: column.ID, Name: column.Name, Used: isUsed})
	}
}
