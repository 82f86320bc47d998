package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// scope is one query level: the names that its expressions see, and the
// aggregate and window calls that they have made.
type scope struct {
	outer *scope
	// items are those in reach now. seen has every item of the level, to explain errors.
	items, seen []*item
	clause      *clause
	// lateral is set while a LATERAL item is bound, and lateralReads counts what such items have named.
	lateral      bool
	lateralReads int

	aggregates []aggregateUse
	groupings  []groupingUse
	windows    windowUses
	filler     *fillerUse
	// mentions has where each column was first named after grouping, outside an aggregate.
	mentions    map[*plan.Column]int32
	inAggregate bool
	// mergeAction is the value of merge_action(), in the RETURNING of a MERGE.
	mergeAction plan.Expr
	// keyProjections are the nodes that compute merged join keys, lowest first.
	keyProjections []*plan.Project
}

// item is something in FROM that has columns.
type item struct {
	// name qualifies the columns, and is empty if nothing does.
	name       string
	attributes []attribute
	// rows is the part of FROM that the item names.
	rows plan.Node
	// relation is set for a table or view, and aliased if it goes by another name.
	relation *catalog.Relation
	aliased  bool
	// access is the use of the relation, if reading its columns takes a privilege.
	access *plan.Access
	// system are the system columns, such as tableoid, which a table has.
	system []*plan.Column
	// qualifiedOnly hides the columns from bare names, as inside a join, which lists them itself.
	qualifiedOnly bool
	// lateralOnly is set for an item to the left in a FROM clause that is still being bound.
	// lateralBarred is set too on the left of a RIGHT or FULL join.
	lateralOnly, lateralBarred bool
	// scalar is set for a function of one column, whose whole row is that value.
	scalar bool
	// rowType is set for a function whose columns are those of a named type.
	rowType *types.Type
	// padding is the side of the lowest outer join that may pad the item, or nil.
	padding *padding
}

// attribute is a column under the name that an item gives it.
type attribute struct {
	name string
	// column is nil for a column that stored SQL knew of, did not use, and has since lost.
	column *plan.Column
	pin    *catalog.PinnedColumn
	// access is that of the item that first had the attribute, and stored is the column of its relation.
	access *plan.Access
	stored catalog.ColumnID
	// implicit keeps the column out of * and NATURAL.
	implicit bool
}

// NewScope returns a query level that starts in a clause. outer is nil for the statement's own.
func NewScope(outer *scope, in *clause) *scope {
	return &scope{outer: outer, clause: in, mentions: map[*plan.Column]int32{}}
}

// Enter moves to another clause, and returns the function that moves back.
func (s *scope) Enter(in *clause) (leave func()) {
	previous := s.clause
	s.clause = in
	return func() { s.clause = previous }
}

func (s *scope) reaches(it *item) bool { return !it.lateralOnly || s.lateral }

// use records that an expression reads an attribute of this level, and returns its column.
func (b *Binder) use(s *scope, attr attribute, at int32) *plan.Column {
	b.levels[attr.column] = s
	if attr.access != nil {
		attr.access.Read = append(attr.access.Read, attr.stored)
	}
	if b.pinning != nil && s.clause == inPolicy {
		b.pinning.OwnerUses = append(b.pinning.OwnerUses, at)
	}
	if attr.pin != nil {
		attr.pin.Used = true
	}
	if _, ok := s.mentions[attr.column]; !ok && s.clause.aggregates && !s.inAggregate {
		s.mentions[attr.column] = at
	}
	return attr.column
}

// readFrom checks that an item may be read from here, and counts a lateral read.
func (s *scope) readFrom(it *item, at int32) error {
	if it.lateralBarred {
		return pgerr.New(pgerr.InvalidColumnReference, invalidReference, it.name).
			WithDetail("The combining JOIN type must be INNER or LEFT for a LATERAL reference.").At(at)
	}
	if it.lateralOnly {
		s.lateralReads++
	}
	return nil
}

const invalidReference = "invalid reference to FROM-clause entry for table \"%s\""

// find returns the item's one attribute of a name.
func (it *item) find(name string, at int32) (found attribute, err error) {
	for _, attr := range it.attributes {
		if attr.name != name || attr.column == nil {
			continue
		}
		if found.column != nil {
			return found, ambiguousColumn(name, at)
		}
		found = attr
	}
	for _, column := range it.system {
		if found.column == nil && column.Name == name {
			found = attribute{name: name, column: column, access: it.access, stored: catalog.TableColumn}
		}
	}
	return found, nil
}

func (it *item) isTable() bool { return it.system != nil }

func ambiguousColumn(name string, at int32) error {
	return pgerr.New(pgerr.AmbiguousColumn, "column reference \"%s\" is ambiguous", name).At(at)
}

// findBare looks for an unqualified column at this level alone.
func (s *scope) findBare(name string, at int32) (found attribute, err error) {
	for _, it := range s.items {
		if it.qualifiedOnly || !s.reaches(it) {
			continue
		}
		attr, err := it.find(name, at)
		switch {
		case err != nil:
			return found, err
		case attr.column == nil:
			continue
		case found.column != nil:
			return found, ambiguousColumn(name, at)
		}
		if err := s.readFrom(it, at); err != nil {
			return found, err
		}
		found = attr
	}
	return found, nil
}

// findItem returns the nearest item that matches, with its level, or nil.
func (s *scope) findItem(matches func(*item) bool, at int32) (*item, *scope, error) {
	for level := s; level != nil; level = level.outer {
		var found *item
		for _, it := range level.items {
			if it.name == "" || !level.reaches(it) || !matches(it) {
				continue
			}
			if found != nil {
				return nil, nil, pgerr.New(pgerr.AmbiguousAlias, "table reference \"%s\" is ambiguous", it.name).At(at)
			}
			found = it
		}
		if found != nil {
			return found, level, level.readFrom(found, at)
		}
	}
	return nil, nil, nil
}

// missingItem explains why no item of a name is in reach.
func (s *scope) missingItem(name string, at int32) error {
	for level := s; level != nil; level = level.outer {
		for _, it := range level.seen {
			switch {
			case it.name == name:
				return pgerr.New(pgerr.UndefinedTable, invalidReference, name).
					WithDetail("There is an entry for table \"%s\", but it cannot be referenced from this part of the query.", name).At(at)
			case it.relation != nil && it.relation.Name == name:
				return pgerr.New(pgerr.UndefinedTable, invalidReference, name).
					WithHint("Perhaps you meant to reference the table alias \"%s\".", it.name).At(at)
			}
		}
	}
	return pgerr.New(pgerr.UndefinedTable, "missing FROM-clause entry for table \"%s\"", name).At(at)
}

// checkNames refuses two items of one name, unless they are different tables without aliases.
func checkNames(existing, added []*item) error {
	for _, a := range added {
		clashes := func(it *item) bool {
			distinctTables := it.relation != nil && a.relation != nil &&
				!it.aliased && !a.aliased && it.relation.ID != a.relation.ID
			return it.name == a.name && !distinctTables
		}
		if a.name != "" && slices.ContainsFunc(existing, clashes) {
			return pgerr.New(pgerr.DuplicateAlias, "table name \"%s\" specified more than once", a.name)
		}
	}
	return nil
}

// applyAlias renames the item and its first columns. kind names the item in the error for too many.
func (it *item) applyAlias(alias *pg.Alias, kind string) error {
	if alias == nil {
		return nil
	}
	it.name, it.aliased = alias.Aliasname, true
	if len(alias.Colnames) > len(it.attributes) {
		return pgerr.New(pgerr.InvalidColumnReference, "%s \"%s\" has %d columns available but %d columns specified",
			kind, it.name, len(it.attributes), len(alias.Colnames))
	}
	for i, name := range tree.Words(alias.Colnames) {
		it.attributes[i].name = name
	}
	return nil
}

// readAs has each of the item's columns that is named count toward a use of its relation.
func (it *item) readAs(access *plan.Access) {
	it.access = access
	for i := range it.attributes {
		it.attributes[i].access = access
	}
}

// present returns the attributes that * lists.
func (it *item) present() []attribute {
	return lists.Without(it.attributes, func(attr attribute) bool {
		return attr.column == nil || attr.implicit
	})
}
