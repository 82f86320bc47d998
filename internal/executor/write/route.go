package write

import (
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/plan/sqltext"
	"qserver/internal/storage/lock"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// router finds the direct partitions of one table that rows belong in.
type router struct {
	*Statement
	// partitions is the catalog's map, with those that AUTO has added.
	partitions *partition.Map
	keys       []*formula
	recent     partition.Router
	// held are the partitions that hold has locked.
	held map[types.OID]bool
}

func (s *Statement) routerOf(parent *catalog.Relation) (*router, error) {
	if r := s.routers[parent.ID]; r != nil {
		return r, nil
	}
	constraints, err := s.schema.Constraints(parent)
	if err != nil {
		return nil, err
	}
	r := &router{Statement: s, held: map[types.OID]bool{}, partitions: partition.Of(s.storage.Catalog(), parent)}
	for _, key := range constraints.PartitionKeys {
		r.keys = append(r.keys, newFormula(s.eval, key, constraints.Row))
	}
	s.routers[parent.ID] = r
	return r, nil
}

// positionsIn returns where the columns that the keys read stand in another table of the family.
func (p *router) positionsIn(table *catalog.Relation) (own, other []int) {
	parent := p.partitions.Table
	for _, key := range p.keys {
		for _, position := range key.reads {
			own = append(own, position)
			other = append(other,
				positionsOf(table, []catalog.ColumnID{parent.Counterpart(parent.Columns[position].ID, table)})...)
		}
	}
	return own, other
}

// route returns the partition of each row, or nil where it has none, and the rows' keys.
func (p *router) route(r *rows) (found []*catalog.Relation, keys *vector.Batch, err error) {
	own, other := p.positionsIn(r.table)
	read, err := r.at(other)
	if err != nil {
		return nil, nil, err
	}
	asParent := newRows(p.partitions.Table, r.origins)
	asParent.set(own, read.Columns)
	keys = &vector.Batch{Columns: make([]*vector.Vector, len(p.keys)), Rows: r.count()}
	for i, key := range p.keys {
		if keys.Columns[i], err = key.of(asParent); err != nil {
			return nil, nil, err
		}
	}
	found = make([]*catalog.Relation, r.count())
	key, last := make([]types.Value, len(p.keys)), make([]types.Value, len(p.keys))
	for row := range found {
		key, last = keys.Row(row, last), key
		if row > 0 && slices.Equal(key, last) {
			found[row] = found[row-1]
		} else {
			found[row] = p.recent.Route(p.partitions, key)
		}
	}
	return found, keys, nil
}

// place is route for rows that must each have a partition, which AUTO may be asked to create.
func (p *router) place(r *rows, creates bool) ([]*catalog.Relation, error) {
	homes, keys, err := p.route(r)
	for row := range homes {
		if homes[row] == nil && creates {
			homes[row], err = p.create(keys.Row(row, nil))
		}
		if err != nil {
			return nil, err
		}
		if homes[row] == nil {
			return nil, p.noPartition(r, keys, row)
		}
	}
	return homes, err
}

// hold locks some partitions. If one has been dropped since the statement began, as retention does at any time, it
// reports false, and the rows must be placed again. A COPY could not start again, and would fail for one late row.
func (p *router) hold(homes []*catalog.Relation) (bool, error) {
	for row, home := range homes {
		if (row > 0 && home == homes[row-1]) || p.held[home.ID] {
			continue
		}
		exists, err := p.storage.LockUnlessDropped(p.ctx, home, lock.RowExclusive)
		if err != nil {
			return false, err
		}
		if !exists {
			p.partitions, p.recent = partition.Of(p.storage.LatestCatalog(), p.partitions.Table), partition.Router{}
			return false, nil
		}
		p.held[home.ID] = true
	}
	return true, nil
}

// noPartition returns the error for a row that has none.
func (p *router) noPartition(r *rows, keys *vector.Batch, row int) error {
	parent := p.partitions.Table
	// Clients see a hypertable as a plain table, whose time is NOT NULL.
	column := partition.RangeColumn(parent)
	if parent.IsHypertable() && column != nil && column.NotNull && keys.Columns[0].Value(row).Null {
		return fault{row, p.notNullViolation(parent, column)}.in(r)
	}
	names := make([]string, len(p.keys))
	printer := sqltext.Printer{
		Env: p.eval.Function.Env, Column: func(c *plan.Column) string { return parser.QuoteIdentifier(c.Name) },
	}
	for i, key := range p.keys {
		names[i] = printer.Expr(key.value)
	}
	return fault{
		row, p.violation(parent, "", pgerr.CheckViolation, `no partition of relation "%s" found for row`, parent.Name).
			WithDetail("Partition key of the failing row contains (%s) = (%s).",
				strings.Join(names, ", "), p.describe(keys.Columns, row, longestValue)),
	}.in(r)
}

// create returns the partition of an AUTO table for a key, which it makes unless another transaction just has. It
// returns nil if there can be none.
func (p *router) create(key []types.Value) (*catalog.Relation, error) {
	if found := p.partitions.Route(key); found != nil {
		return found, nil
	}
	parent := p.partitions.Table
	bound, err := p.partitions.AutoBound(key[0])
	if bound == nil || err != nil {
		return nil, err
	}
	// Writers that need the same unit take turns, so that each sees what the others have made of it.
	if err := p.storage.LockName(p.eval.Function.Ctx, catalog.Name{Parent: parent.ID, Text: bound.Name}); err != nil {
		return nil, err
	}
	latest := partition.Of(p.storage.LatestCatalog(), parent)
	found := latest.Route(key)
	if found == nil {
		bound = latest.Narrowed(bound, key[0])
		if err := latest.CheckNew(partition.TableName(parent.Name, bound.Name),
			bound, p.eval.Function.Env); err != nil {
			return nil, err
		}
		if found, err = p.schema.AutoPartition(parent, bound); err != nil {
			return nil, err
		}
	}
	p.partitions = p.partitions.With(found)
	return found, nil
}

// ancestry visits each table above a partition, with the one beneath it on the way down.
func (s *Statement) ancestry(table *catalog.Relation, visit func(parent *router, child *catalog.Relation) error) error {
	for child := table; child.Bound != nil; {
		parent := s.storage.Catalog().Parent(child)
		router, err := s.routerOf(parent)
		if err != nil {
			return err
		}
		if err := visit(router, child); err != nil {
			return err
		}
		child = parent
	}
	return nil
}

// misplaced flags the rows that a change leaves outside the bounds of their table, or returns nil if it cannot.
func (s *Statement) misplaced(table *catalog.Relation, r *rows, changed change) (flags []bool, err error) {
	err = s.ancestry(table, func(parent *router, child *catalog.Relation) error {
		if _, read := parent.positionsIn(table); !changed.touches(read...) {
			return nil
		}
		found, _, err := parent.route(r)
		if flags == nil {
			flags = make([]bool, r.count())
		}
		for row, home := range found {
			flags[row] = flags[row] || home == nil || home.ID != child.ID
		}
		return err
	})
	return flags, err
}

// checkPlace finds the first row that a change leaves outside the bounds of its table.
func (s *Statement) checkPlace(table *catalog.Relation, r *rows, changed change, first *fault) error {
	if r.isRouted {
		return nil
	}
	flags, err := s.misplaced(table, r, changed)
	if row := slices.Index(flags, true); row >= 0 && first.isAfter(row) {
		*first = fault{
			row, s.violation(table, "", pgerr.CheckViolation,
				`new row for relation "%s" violates partition constraint`, table.Name),
		}
	}
	return err
}

// as returns whole rows as new rows of another table of their family.
func (r *rows) as(table *catalog.Relation) *rows {
	converted := newRows(table, r.origins)
	for i, column := range table.Columns {
		if i < len(r.table.Columns) && r.table.Columns[i].Name == column.Name {
			converted.columns[i] = r.columns[i]
		} else {
			converted.columns[i] = r.columns[slices.Index(r.table.Columns, r.table.Column(column.Name))]
		}
	}
	return converted
}

// groupRows lists the rows of each different key, in the order in which the keys first come.
func groupRows[K comparable](keys []K) (distinct []K, groups [][]int32) {
	index, at := map[K]int{}, 0
	for row, key := range keys {
		if row == 0 || key != keys[row-1] {
			var seen bool
			if at, seen = index[key]; !seen {
				at, index[key] = len(distinct), len(distinct)
				distinct, groups = append(distinct, key), append(groups, nil)
			}
		}
		groups[at] = append(groups[at], int32(row))
	}
	return distinct, groups
}
