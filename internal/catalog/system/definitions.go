package system

import (
	"fmt"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// A pg_node_tree here only says which expression of which object is meant. pg_get_expr prints it when asked.
const (
	defaultTree          = "DEFAULT"
	checkTree            = "CHECK"
	boundTree            = "PARTITIONBOUND"
	statisticsTree       = "STATISTICS"
	partitionKeyTree     = "PARTITIONKEY"
	indexTermsTree       = "INDEXTERMS"
	predicateTree        = "PREDICATE"
	queryTree            = "QUERY"
	argumentDefaultsTree = "ARGUMENTDEFAULTS"

	treeFormat = "{%s :object %d :part %d}"
)

func tree(kind string, object, part types.OID) types.Value {
	return text(fmt.Sprintf(treeFormat, kind, object, part))
}

// definer prints the object with an ID, or "" if there is none.
type definer func(in *Inspector, id types.OID, pretty bool) (string, error)

func (define definer) describe(in *Inspector, args []types.Value) (types.Value, error) {
	sql, err := define(in, idOf(args[0]), len(args) > 1 && args[1].Bool())
	return optional(sql), err
}

func registerDefinitions(r *function.Registry) {
	for name, define := range map[string]definer{
		"pg_get_constraintdef": constraintDefinition, "pg_get_viewdef": viewDefinition,
		"pg_get_ruledef": ruleDefinition, "pg_get_triggerdef": triggerDefinition,
	} {
		describe(r, name, types.Text, define.describe, types.Oid)
		describe(r, name, types.Text, define.describe, types.Oid, types.Bool)
	}
	for name, define := range map[string]definer{
		"pg_get_partkeydef": partitionKeyDefinition, "pg_get_partition_constraintdef": partitionConstraintDefinition,
		"pg_get_function_sqlbody": functionBody,
	} {
		describe(r, name, types.Text, define.describe, types.Oid)
	}
	for name, define := range map[string]routineDefiner{
		"pg_get_functiondef": functionDefinition,
		"pg_get_function_arguments": func(in *Inspector, f *routine) (string, error) {
			return in.argumentsText(f, true)
		},
		"pg_get_function_identity_arguments": func(in *Inspector, f *routine) (string, error) {
			return in.argumentsText(f, false)
		},
	} {
		describe(r, name, types.Text, define.describe, types.Oid)
	}
	describe(r, "pg_get_function_result", types.Text, functionResult, types.Oid)
	describe(r, "pg_get_function_arg_default", types.Text, argumentDefault, types.Oid, types.Int4)
	describe(r, "pg_get_viewdef", types.Text, definer(viewDefinition).describe, types.Oid, types.Int4)
	describe(r, "pg_get_viewdef", types.Text, namedViewDefinition, types.Text)
	describe(r, "pg_get_viewdef", types.Text, namedViewDefinition, types.Text, types.Bool)
	describe(r, "pg_get_indexdef", types.Text, indexDefinition, types.Oid)
	describe(r, "pg_get_indexdef", types.Text, indexDefinition, types.Oid, types.Int4, types.Bool)
	describe(r, "pg_get_expr", types.Text, treeText, types.NodeTree, types.Oid)
	describe(r, "pg_get_expr", types.Text, treeText, types.NodeTree, types.Oid, types.Bool)
	describe(r, "format_type", types.Text, formatType, types.Oid, types.Int4).OnNulls()
}

func formatType(in *Inspector, args []types.Value) (types.Value, error) {
	switch name := in.formatType(idOf(args[0]), args[1]); {
	case args[0].Null:
		return null, nil
	case name == "":
		return text(either(args[0].Word == 0, "-", "???")), nil
	default:
		return text(name), nil
	}
}

func constraintDefinition(in *Inspector, id types.OID, pretty bool) (string, error) {
	if c, found := in.constraintByID(id); found {
		return in.constraintDefinition(c, pretty)
	}
	return "", nil
}

func viewDefinition(in *Inspector, id types.OID, _ bool) (string, error) {
	view := in.relation(id)
	if view == nil || view.Query == nil {
		return "", nil
	}
	sql, err := in.Server.Query(view.Query, view)
	return " " + sql + ";", err
}

func namedViewDefinition(in *Inspector, args []types.Value) (types.Value, error) {
	id, err := in.Context.Env.Names.FindObject(types.RegClass, args[0].Bytes)
	if err != nil {
		return null, err
	}
	return definer(viewDefinition).describe(in, []types.Value{number(id)})
}

func ruleDefinition(in *Inspector, id types.OID, pretty bool) (string, error) {
	query, err := viewDefinition(in, id, pretty)
	if query == "" {
		return "", err
	}
	view := in.relation(id)
	return "CREATE RULE \"_RETURN\" AS\n    ON SELECT TO " +
		either(pretty, in.Spell(view), in.Qualified(view)) + " DO INSTEAD " + query, err
}

func indexDefinition(in *Inspector, args []types.Value) (types.Value, error) {
	index, ok := in.object(idOf(args[0])).(*catalog.Index)
	if !ok {
		return null, nil
	}
	pretty := len(args) > 1 && args[2].Bool()
	if len(args) == 1 || args[1].Word == 0 {
		sql, err := in.indexDefinition(index, pretty)
		return text(sql), err
	}
	terms, i := allTerms(index), int(args[1].Word)-1
	if i < 0 || i >= len(terms) {
		return text(""), nil
	}
	sql, err := in.keyText(in.tableOf(index), terms[i].Column, terms[i].Expression, pretty)
	return text(sql), err
}

var strategyNames = map[catalog.Strategy]string{
	catalog.ByList: "LIST", catalog.ByRange: "RANGE", catalog.ByHash: "HASH",
}

func (in *Inspector) partitionKeyTexts(table *catalog.Relation) (keys []string, err error) {
	keys = make([]string, len(table.Partitioning.Keys))
	for i, key := range table.Partitioning.Keys {
		if keys[i], err = in.keyText(table, key.Column, key.Expression, false); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

func partitionKeyDefinition(in *Inspector, id types.OID, _ bool) (string, error) {
	table := in.relation(id)
	if table == nil || table.Partitioning == nil {
		return "", nil
	}
	keys, err := in.partitionKeyTexts(table)
	for i := range keys {
		keys[i] += in.collateClause(table.Partitioning.Keys[i].Collation)
	}
	return strategyNames[table.Partitioning.Strategy] + " (" + strings.Join(keys, ", ") + ")", err
}

func treeText(in *Inspector, args []types.Value) (types.Value, error) {
	var kind string
	var id, part types.OID
	if _, err := fmt.Sscanf(args[0].Bytes, treeFormat, &kind, &id, &part); err != nil {
		return null, nil
	}
	table, column, expressions := constrained(in.Catalog.Object(id)), (*catalog.Column)(nil), []*catalog.StoredSQL(nil)
	index, isIndex := in.object(id).(*catalog.Index)
	statistics, isStatistics := in.object(id).(*catalog.StatisticsObject)
	switch {
	case isStatistics:
		table, expressions = in.relation(statistics.Table), statistics.Expressions
	case kind == queryTree:
		return null, pgerr.New(pgerr.InvalidParameterValue, "input is a query rather than an expression")
	case kind == triggerTree:
		return null, pgerr.New(pgerr.InvalidParameterValue, "expression contains variables of more than one relation")
	case kind == argumentDefaultsTree && in.routineByID(id) != nil:
		return in.defaultsText(in.routineByID(id))
	case isIndex && kind == predicateTree:
		table, expressions = in.tableOf(index), append(expressions, index.Predicate)
	case isIndex:
		table, expressions = in.tableOf(index), each(index.Terms, func(term catalog.IndexTerm) *catalog.StoredSQL {
			return term.Expression
		})
	case table == nil:
	case kind == boundTree && table.Bound != nil:
		return text(partition.Of(in.Catalog, in.Catalog.Parent(table)).BoundText(table.Bound, in.Context.Env)), nil
	case kind == partitionKeyTree:
		expressions = each(table.Partitioning.Keys, func(key catalog.PartitionKey) *catalog.StoredSQL {
			return key.Expression
		})
	case kind == usingTree || kind == withCheckTree:
		if p := table.Security.PolicyByID(part); p != nil {
			expressions = append(expressions, either(kind == usingTree, p.Using, p.Check))
		}
	case kind == checkTree:
		if c, _ := in.constraintByID(part); c.check != nil {
			expressions = append(expressions, c.check.Condition)
		}
	case kind == defaultTree && table.ColumnByID(catalog.ColumnID(part)) != nil:
		column = table.ColumnByID(catalog.ColumnID(part))
		expressions = append(expressions, column.Source())
	}
	return in.expressionList(expressions, table, column, len(args) > 2 && args[2].Bool())
}

// expressionList passes over the expressions that are nil.
func (in *Inspector) expressionList(
	expressions []*catalog.StoredSQL, table *catalog.Relation, column *catalog.Column, pretty bool,
) (types.Value, error) {
	var texts []string
	for _, stored := range expressions {
		if stored == nil {
			continue
		}
		sql, _, err := in.Server.Expression(stored, table, column, pretty)
		if err != nil {
			return null, err
		}
		texts = append(texts, sql)
	}
	return optional(strings.Join(texts, ", ")), nil
}
