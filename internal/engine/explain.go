package engine

import (
	"errors"
	"time"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/ddl"
	"qserver/internal/engine/option"
	"qserver/internal/engine/statement"
	"qserver/internal/eval"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/plan/explain"
	"qserver/internal/types"
	"qserver/internal/vector"
)

type explainOptions struct {
	explain.Options
	analyze, generic, json bool
}

const planColumn = "QUERY PLAN"

func explainCommand(stmt *pg.ExplainStmt) command {
	query := stmt.Query
	if declare := query.GetDeclareCursorStmt(); declare != nil {
		query = declare.Query
	} else if create := ddl.TableFromQuery(query); create != nil {
		query = create.Query
	}
	options, invalid := readExplainOptions(stmt.Options)
	explained := command{
		describe: func(*Session) (Description, error) { return options.result(nil).Description, nil },
		start: func(s *Session, p *portal) (result, error) {
			switch {
			case invalid != nil:
				return result{}, invalid
			case options.analyze && ddl.TableFromQuery(stmt.Query) != nil:
				return result{}, pgerr.Unsupported("EXPLAIN ANALYZE of CREATE TABLE AS")
			case query.GetExecuteStmt() == nil:
				return s.explain(p, options)
			}
			target, err := s.executed(p.statement.Parsed, query.GetExecuteStmt())
			if err != nil {
				return result{}, err
			}
			return s.explain(target, options)
		},
	}
	if query.GetExecuteStmt() == nil {
		explained.query = query
	}
	return explained
}

func readExplainOptions(list []*pg.Node) (o explainOptions, err error) {
	o.Costs = true
	given := map[string]bool{}
	for _, each := range option.List(list) {
		given[each.Defname] = true
		if err := o.read(each); err != nil {
			return o, err
		}
	}
	switch {
	case o.Timing && !o.analyze:
		return o, pgerr.New(pgerr.InvalidParameterValue, "EXPLAIN option TIMING requires ANALYZE")
	case o.generic && o.analyze:
		return o, pgerr.New(pgerr.InvalidParameterValue,
			"EXPLAIN options ANALYZE and GENERIC_PLAN cannot be used together")
	}
	o.Timing = o.Timing || (o.analyze && !given["timing"])
	o.Summary = o.Summary || (o.analyze && !given["summary"])
	o.Buffers = o.Buffers || (o.analyze && !given["buffers"])
	return o, nil
}

func (o *explainOptions) read(each option.Option) (err error) {
	flags := map[string]*bool{
		"analyze": &o.analyze, "verbose": &o.Verbose, "costs": &o.Costs, "timing": &o.Timing, "summary": &o.Summary,
		"generic_plan": &o.generic, "buffers": &o.Buffers,
	}
	switch name := each.Defname; name {
	case "format":
		return o.readFormat(each)
	case "wal", "settings", "memory", "serialize":
		if wanted, err := each.Bool(); err == nil && !wanted {
			return nil
		}
		return pgerr.Unsupported(`EXPLAIN option "%s"`, name).At(each.Location)
	default:
		if flags[name] == nil {
			return each.Fail(pgerr.SyntaxError, `unrecognized EXPLAIN option "%s"`, name)
		}
		*flags[name], err = each.Bool()
		return err
	}
}

func (o *explainOptions) readFormat(each option.Option) error {
	format, err := each.Text()
	switch o.json = format == "json"; {
	case err != nil, o.json, format == "text":
		return err
	case format == "xml", format == "yaml":
		return pgerr.Unsupported(`EXPLAIN format "%s"`, format).At(each.Location)
	}
	return each.Fail(pgerr.InvalidParameterValue, `unrecognized value for EXPLAIN option "format": "%s"`, format)
}

func (o *explainOptions) result(lines []string) result {
	column := vector.New(types.Text)
	if o.json {
		column = vector.New(types.JSON)
	}
	for _, line := range lines {
		column.AppendValue(types.TextValue(line))
	}
	return tableResult("EXPLAIN", []string{planColumn}, column)
}

func (s *Session) explain(p *portal, o explainOptions) (outcome result, err error) {
	if o.generic && p.statement.Cached == nil {
		if err := s.runner.Prepare(&p.statement.Prepared); err != nil {
			return outcome, err
		}
	}
	err = s.runner.InSnapshot(func(snap *statement.Snapshot) error {
		started := time.Now()
		cached, err := snap.Plan(&p.statement.Prepared)
		if err != nil {
			return err
		}
		o.PlanningTime, o.Env, o.Statistics = time.Since(started), snap.Kernels.Env, snap.Storage
		o.Catalog, o.SchemaName = snap.Storage.Catalog(), snap.Names.SchemaName
		o.Context = &snap.Kernels
		o.Value = func(e plan.Expr) (types.Value, error) { return knownValue(snap, e, p.arguments) }
		if o.analyze {
			if err := measure(snap, cached, p.arguments, &o.Options); err != nil {
				return err
			}
		}
		if o.json {
			outcome = o.result([]string{explain.JSON(cached.Optimized, o.Options)})
		} else {
			outcome = o.result(explain.Text(cached.Optimized, o.Options))
		}
		return nil
	})
	return outcome, err
}

// knownValue computes an expression, unless it needs an outer row or a parameter that a generic plan lacks.
func knownValue(snap *statement.Snapshot, e plan.Expr, arguments []types.Value) (types.Value, error) {
	if plan.Contains(e, func(e plan.Expr) bool {
		switch e := e.(type) {
		case *plan.Param:
			return e.Index >= len(arguments)
		case *plan.Column, *plan.Subquery:
			return true
		}
		return false
	}) {
		return types.Value{}, errors.New("the value is known only as the plan runs")
	}
	return eval.Constant(e, &snap.Kernels, arguments)
}

// measure runs a plan, and notes what each node did.
func measure(
	snap *statement.Snapshot, cached *statement.Plan, arguments []types.Value, options *explain.Options,
) error {
	if cached.Effect != "" {
		if err := snap.PrepareEffect(cached); err != nil {
			return err
		}
	}
	started := time.Now()
	execution := snap.Execute(cached.Optimized, statement.Inputs{Arguments: arguments, Analyze: true})
	_, err := statement.CountRows(execution)
	options.Actual, options.ExecutionTime = execution.Actual, time.Since(started)
	return err
}
