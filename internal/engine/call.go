package engine

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/option"
	"qserver/internal/engine/statement"
	"qserver/internal/function"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/procedural"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// callCommand is CALL. Its query computes the procedure's arguments.
func callCommand(node *pg.Node) command {
	// procedure is what the statement was last bound to.
	var procedure procedural.Procedure
	return command{
		query: node,
		bind: func(b *bind.Binder) (arguments *plan.Statement, err error) {
			arguments, procedure, err = procedural.Call(b, node.GetCallStmt())
			return arguments, err
		},
		describe: func(*Session) (Description, error) { return describeOutputs(procedure), nil },
		start: func(s *Session, p *portal) (result, error) {
			args, err := s.callArguments(p)
			if err != nil {
				return result{}, err
			}
			outcome := result{Description: describeOutputs(procedure), tag: "CALL"}
			outputs, err := s.callProcedure(procedure, args, s.mayEndTransaction(p))
			if err != nil || !outcome.ReturnsRows {
				return outcome, err
			}
			if outputs.Null {
				return outcome, pgerr.New(pgerr.InternalError, "procedure returned null record")
			}
			row := &vector.Batch{Rows: 1}
			for i, value := range types.DecodeRecord(nil, outputs) {
				row.Columns = append(row.Columns, vector.Of(outcome.Columns[i].Type, value))
			}
			outcome.rows = statement.RowsOf(row)
			return outcome, nil
		},
	}
}

func describeOutputs(procedure procedural.Procedure) (description Description) {
	if description.ReturnsRows = len(procedure.Outputs) > 0; description.ReturnsRows {
		for _, field := range procedure.Returns.Fields {
			description.Columns = append(description.Columns, Column{Name: field.Name, Type: field.Type})
		}
	}
	return description
}

func (s *Session) callArguments(p *portal) (args []types.Value, _ error) {
	started, err := s.runner.Start(&p.statement.Prepared, p.arguments)
	if err != nil {
		return nil, err
	}
	_, err = statement.EachBatch(started.Rows, func(row *vector.Batch) error {
		args = row.Row(0, nil)
		for i := range args {
			args[i].Bytes = strings.Clone(args[i].Bytes)
		}
		return nil
	})
	return args, err
}

// mayEndTransaction reports whether the CALL or DO of a portal may commit and roll back.
func (s *Session) mayEndTransaction(p *portal) bool {
	return p.mayEndTransaction || (!s.runner.IsInRoutine() && !s.tx.isInBlock())
}

func (s *Session) callProcedure(
	procedure procedural.Procedure, args []types.Value, mayEndTransaction bool,
) (types.Value, error) {
	if procedure.Builtin == nil {
		return s.routines.Call(procedure.Routine, args, mayEndTransaction)
	}
	// No built-in procedure has outputs.
	return types.Null(), s.runner.InSnapshot(func(snap *statement.Snapshot) error {
		kernel := procedure.Builtin.NewKernel(
			&function.Call{Context: &snap.Kernels, Args: procedure.Args, Result: types.Void})
		columns := make([]*vector.Vector, len(args))
		for i, arg := range args {
			columns[i] = vector.Of(procedure.Args[i], arg)
		}
		return kernel(columns, vector.Of(types.Void, types.Null()))
	})
}

// do runs DO.
func (s *Session) do(p *portal) (result, error) {
	parsed := p.statement.Parsed
	options, err := option.ByName(parsed.Node.GetDoStmt().Args)
	if err != nil {
		return result{}, err
	}
	code := options["as"]
	if code.DefElem == nil {
		return result{}, pgerr.New(pgerr.SyntaxError, "no inline code specified")
	}
	if named := options["language"]; named.DefElem != nil {
		switch language := named.Arg.GetString_().GetSval(); language {
		case string(catalog.PLpgSQL):
		case "sql", "c", "internal":
			return result{}, pgerr.New(pgerr.FeatureNotSupported,
				`language "%s" does not support inline code execution`, language)
		default:
			return result{}, pgerr.New(pgerr.UndefinedObject, `language "%s" does not exist`, language)
		}
	}
	if err := s.rights().Require(system.Language(string(catalog.PLpgSQL)), privilege.Usage); err != nil {
		return result{}, err
	}
	text := code.Arg.GetString_().GetSval()
	return result{tag: "DO"}, s.routines.Do(text, s.mayEndTransaction(p), func(err *pgerr.Error) *pgerr.Error {
		return plsyntax.Transposed(err, text, parsed.Source, code.Location)
	})
}
