package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/build"
	"qserver/internal/planner/bind/trail"
	"qserver/internal/planner/bind/tree"
)

// cteScope is one WITH clause.
type cteScope struct {
	enclosing *cteScope
	// outer is the level that the definitions may read columns of.
	outer *scope
	// visible are the entries that names find. Without RECURSIVE, those are the ones already bound.
	visible []*cte
	// bound are in the order in which they were finished, so each reads only those before it.
	bound []*cte
}

// cte is one entry of a WITH clause. Under RECURSIVE it is bound when it is first named.
type cte struct {
	definition *pg.CommonTableExpr
	clause     *cteScope
	id         plan.SharedID
	// result is set once the entry is bound, and recursion while it is being bound.
	result    *query
	recursion *recursion
	// rows are the outputs of result, and then any column that a FILL over the entry orders by.
	rows plan.Arm
}

func (c *cteScope) find(name *pg.RangeVar) *cte {
	for ; c != nil && name.Schemaname == ""; c = c.enclosing {
		if i := slices.IndexFunc(c.visible, func(entry *cte) bool {
			return entry.definition.Ctename == name.Relname
		}); i >= 0 {
			return c.visible[i]
		}
	}
	return nil
}

// withCTEs binds a WITH clause, which may be nil, and then the statement that it belongs to.
func (b *Binder) withCTEs(with *pg.WithClause, outer *scope, bindBody func() (*query, error)) (*query, error) {
	if with == nil {
		return bindBody()
	}
	clause := &cteScope{enclosing: b.ctes, outer: outer}
	entries, err := b.declareCTEs(with, clause)
	if err != nil {
		return nil, err
	}
	b.ctes = clause
	defer func() { b.ctes = clause.enclosing }()
	for i, entry := range entries {
		clause.visible = entries[:i]
		if with.Recursive {
			clause.visible = entries
		}
		if err := b.defineCTE(entry); err != nil {
			return nil, err
		}
	}
	clause.visible = entries
	q, err := bindBody()
	if err != nil {
		return nil, err
	}
	for _, entry := range slices.Backward(clause.bound) {
		q.node = &plan.With{
			ID: entry.id, Name: entry.definition.Ctename, Definition: entry.rows, Input: q.node,
			Materialized: entry.definition.Ctematerialized == pg.CTEMaterialize_CTEMaterializeAlways,
			Writes:       entry.definition.Ctequery.GetSelectStmt() == nil,
		}
	}
	return q, nil
}

func (b *Binder) declareCTEs(with *pg.WithClause, clause *cteScope) (entries []*cte, err error) {
	for _, node := range with.Ctes {
		definition := node.GetCommonTableExpr()
		switch {
		case slices.ContainsFunc(entries, func(entry *cte) bool {
			return entry.definition.Ctename == definition.Ctename
		}):
			return nil, pgerr.New(pgerr.DuplicateAlias,
				"WITH query name \"%s\" specified more than once", definition.Ctename).At(definition.Location)
		case definition.Ctequery.GetSelectStmt() == nil && with != b.topWith:
			return nil, pgerr.New(pgerr.FeatureNotSupported,
				"WITH clause containing a data-modifying statement must be at the top level").At(definition.Location)
		}
		entries = append(entries, &cte{definition: definition, clause: clause, id: b.newSharedID()})
	}
	return entries, nil
}

func (b *Binder) defineCTE(entry *cte) (err error) {
	if entry.result != nil {
		return nil
	}
	defer func(before *cteScope) { b.ctes = before }(b.ctes)
	b.ctes = entry.clause
	entry.recursion = &recursion{id: b.newSharedID()}
	var q *query
	if stmt := entry.definition.Ctequery.GetSelectStmt(); entry.mayRecurse() {
		q, err = b.withCTEs(stmt.WithClause, entry.clause.outer, func() (*query, error) {
			return b.recursiveUnion(entry, stmt)
		})
	} else {
		q, err = b.anyQuery(entry.definition.Ctequery, entry.clause.outer)
	}
	if err != nil {
		return err
	}
	if trail.IsIn(entry.definition) && len(entry.recursion.reads) == 0 {
		return pgerr.New(pgerr.SyntaxError, "WITH query is not recursive").At(entry.definition.Location)
	}
	entry.result, entry.rows, entry.recursion = q, q.arm(), nil
	entry.clause.bound = append(entry.clause.bound, entry)
	return entry.nameOutputs(q)
}

// nameOutputs applies the entry's column list.
func (entry *cte) nameOutputs(q *query) error {
	names := tree.Words(entry.definition.Aliascolnames)
	if len(names) > len(q.outputs) {
		return pgerr.New(pgerr.InvalidColumnReference,
			"WITH query \"%s\" has %d columns available but %d columns specified",
			entry.definition.Ctename, len(q.outputs), len(names)).At(entry.definition.Location)
	}
	for i, name := range names {
		q.outputs[i].name = name
	}
	return nil
}

func (b *Binder) readCTE(entry *cte, at int32) (*query, error) {
	if entry.recursion != nil {
		return b.readLastRound(entry, at)
	}
	if err := b.defineCTE(entry); err != nil {
		return nil, err
	}
	if entry.result.returnsNothing {
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"WITH query \"%s\" does not have a RETURNING clause", entry.definition.Ctename).At(at)
	}
	return b.readShared(entry.id, entry.definition.Ctename, entry.result), nil
}

// readShared returns a scan of shared rows that have the outputs of rows.
func (b *Binder) readShared(id plan.SharedID, name string, rows *query) *query {
	q := &query{outputs: slices.Clone(rows.outputs), order: rows.order}
	for i, out := range rows.outputs {
		column := b.columns.New(out.name, out.column.Type())
		column.Table, q.outputs[i].column = name, column
		b.inheritOrigin(column, out.column)
	}
	q.node = build.SharedScan(id, name, q.arm().From)
	return q
}
