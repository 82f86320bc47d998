// Package depend finds what depends on what in a catalog, and so what a DROP must take with it or be refused for.
//
// Dependencies are not stored, as they are in PostgreSQL's pg_depend. A Graph derives them from the objects of one
// snapshot. The package changes no catalog: the caller drops what Graph.Cascade lists.
package depend

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// Edge says that a part cannot exist without another, which it references.
type Edge struct {
	Dependent, referenced Part
	Kind                  Kind
}

// Kind says what happens to a dependent when the part that it references is dropped.
type Kind uint8

const (
	// Normal refuses the drop, unless it has CASCADE.
	Normal Kind = iota
	// OnType is Normal for an object that is used as a type. Messages then call that object a type.
	OnType
	// Auto drops the dependent too, with no CASCADE and no notice, as a table's indexes are.
	Auto
)

// Graph is the dependencies in a catalog. It works out those on an object when they are first asked for.
type Graph struct {
	objects *catalog.Catalog
	edges   map[types.OID][]Edge
}

// Build returns the graph of a catalog.
func Build(objects *catalog.Catalog) Graph { return Graph{objects, map[types.OID][]Edge{}} }

// Dependents returns the edges that lead to a part. For a whole object, they include those to its columns.
func (g Graph) Dependents(p Part) []Edge {
	edges, isKnown := g.edges[p.Object]
	if !isKnown {
		edges = edgesTo(g.objects, p.Object)
		g.edges[p.Object] = edges
	}
	if p.IsWhole() {
		return edges
	}
	return slices.DeleteFunc(slices.Clone(edges), func(each Edge) bool { return each.referenced != p })
}

// collector gathers the edges that lead to one object, and passes over all others.
type collector struct {
	objects *catalog.Catalog
	target  types.OID
	edges   []Edge
}

func edgesTo(objects *catalog.Catalog, id types.OID) []Edge {
	candidates := map[types.OID]catalog.Object{}
	consider := func(some ...catalog.Object) {
		for _, object := range some {
			candidates[object.Identity().ID] = object
		}
	}
	consider(objects.Dependents(id)...)
	var referrers []*catalog.Relation
	switch target := objects.Object(id).(type) {
	case *catalog.Index:
		consider(objects.PartitionObjects(id)...)
		referrers = objects.DirectReferrers(target.Table)
	case *catalog.Relation:
		consider(target)
		// An inherited key goes with the one that was declared, so that one is enough.
		for above := objects.Parent(target); above != nil; above = objects.Parent(above) {
			referrers = append(referrers, objects.DeclaringReferrers(above.ID)...)
		}
	}
	for _, referrer := range referrers {
		consider(referrer)
	}
	g := &collector{objects: objects, target: id}
	for _, candidate := range slices.Sorted(maps.Keys(candidates)) {
		g.addObject(candidates[candidate])
	}
	if extension, ok := objects.Object(id).(*catalog.Extension); ok {
		for _, member := range extension.Members {
			g.add(Part{Object: member}, Auto, id)
		}
	}
	// A range type cannot stay when a cascade reaches its multirange or a constructor, as from their schema.
	if owner := catalog.RangeOwning(objects.Object(id)); owner != 0 {
		g.add(Part{Object: owner}, Normal, id)
	}
	slices.SortStableFunc(g.edges, func(a, b Edge) int { return cmp.Compare(a.rank(), b.rank()) })
	return g.edges
}

func (g *collector) addObject(object catalog.Object) {
	self := Whole(object)
	g.add(self, Auto, catalog.RangeOwning(object))
	switch o := object.(type) {
	case *catalog.DefaultAccess:
	case *catalog.Access:
		// Storage drops the others with their objects.
		if o.Builtin != nil {
			g.add(self, Auto, o.Builtin.Extension)
		}
	case *catalog.Index:
		g.add(self, Auto, o.Table)
		g.add(self, Auto, o.Parent)
		g.addColumns(self, Auto, o.Table, o.Columns())
		g.addText(self, o.Predicate)
		for _, term := range o.Terms {
			g.addText(self, term.Expression)
			g.add(self, Normal, term.ClassExtension)
			g.add(self, Normal, term.Collation.UserID())
		}
	case *catalog.SubscribedTable, *catalog.Progress:
		for _, id := range object.Dependencies() {
			g.add(self, Auto, id)
		}
	case *catalog.StatisticsObject:
		g.add(self, Normal, o.Schema)
		g.add(self, Auto, o.Table)
		g.addColumns(self, Auto, o.Table, o.UsedColumns())
		for _, expression := range o.Expressions {
			g.addText(self, expression)
		}
	case *catalog.Comment:
		g.addEdge(Edge{self, commented(o.Subject), Auto})
	case *catalog.Sequence:
		g.addColumns(self, Auto, o.Table, []catalog.ColumnID{o.Column})
		g.add(self, Normal, o.Schema)
	case *catalog.Function:
		g.add(self, Normal, o.Schema)
		g.addText(self, o.Body)
		for _, id := range o.Aggregate.SupportFunctions() {
			g.add(self, Normal, id)
		}
		for _, id := range o.UserTypes() {
			g.add(self, OnType, id)
		}
		for _, input := range o.Inputs {
			g.addText(self, input.Default)
		}
	case *catalog.Domain:
		g.addDomain(o)
	case *catalog.Range:
		g.add(self, Normal, o.Schema)
		g.add(self, Normal, o.Difference)
		g.add(self, Normal, o.Bound.Collation.UserID())
		g.add(self, OnType, catalog.Definer(o.Bound.Type))
	case *catalog.Relation:
		g.addRelation(o)
		if o.Bound != nil && o.Bound.Parent == g.target {
			g.addInheritance(o, g.objects.Parent(o))
		}
		g.addReferencedPartition(o)
	default:
		for _, id := range object.Dependencies() {
			g.add(self, Normal, id)
		}
	}
}

// addReferencedPartition makes a foreign key to a partitioned table depend on each partition beneath it.
func (g *collector) addReferencedPartition(r *catalog.Relation) {
	for _, key := range r.ForeignKeys {
		for table := g.objects.RelationByID(g.target); table != nil; table = g.objects.Parent(table) {
			if table.Bound != nil && table.Bound.Parent == key.Table && key.Parent == 0 {
				g.add(Part{Object: r.ID, Constraint: key.ID}, Normal, g.target)
			}
		}
	}
}

// rank orders edges as messages list them: those on a relation's type first, and then roughly by age.
func (e Edge) rank() int64 {
	age := int64(cmp.Or(e.Dependent.Constraint, e.Dependent.Object))
	if e.Kind == OnType {
		return age - math.MaxUint32
	}
	return age
}

func (g *collector) addEdge(edge Edge) {
	if edge.referenced.Object == g.target {
		g.edges = append(g.edges, edge)
	}
}

func (g *collector) add(dependent Part, kind Kind, id types.OID) {
	g.addEdge(Edge{dependent, Part{Object: id}, kind})
}

func (g *collector) addColumns(dependent Part, kind Kind, table types.OID, columns []catalog.ColumnID) {
	for _, column := range columns {
		g.addEdge(Edge{dependent, Part{Object: table, Column: column}, kind})
	}
}

// addText adds an edge to each object and column that stored SQL names, except the table that holds the SQL.
func (g *collector) addText(dependent Part, text *catalog.StoredSQL) {
	if text == nil {
		return
	}
	for at, pin := range text.Relations {
		if at != catalog.OwnerOffset {
			g.add(dependent, Normal, pin.ID)
			g.addColumns(dependent, Normal, pin.ID, pin.UsedColumns())
		}
	}
	for _, use := range text.Extensions {
		g.add(dependent, Normal, use.Extension)
	}
	for _, id := range text.Keys {
		g.add(dependent, Normal, id)
	}
	for _, id := range text.Objects {
		g.add(dependent, Normal, id)
	}
}

func (g *collector) addRelation(r *catalog.Relation) {
	if r.PartOf != 0 {
		// It needs nothing that its roll-up does not.
		g.add(Whole(r), Auto, r.PartOf)
		return
	}
	g.add(Whole(r), Normal, r.Schema)
	g.addText(Whole(r), r.Query)
	if r.Partitioning != nil {
		for _, key := range r.Partitioning.Keys {
			g.addText(Whole(r), key.Expression)
			g.add(Whole(r), Normal, key.Collation.UserID())
		}
	}
	for _, column := range r.Columns {
		self := Part{Object: r.ID, Column: column.ID}
		if id := catalog.Definer(column.Type); id != 0 && r.Query != nil {
			g.add(Whole(r), OnType, id)
		} else if id != 0 {
			g.add(self, OnType, id)
		}
		if r.Query != nil {
			g.add(Whole(r), Normal, column.Collation.UserID())
		} else {
			g.add(self, Normal, column.Collation.UserID())
		}
		if column.Identity == 0 {
			g.addText(Part{Object: r.ID, Column: column.ID, IsDefault: true}, column.Default)
		}
		g.addText(self, column.Generated)
		g.addColumns(self, Normal, r.ID, column.Generated.OwnerColumns())
	}
	for _, check := range r.Checks {
		self := Part{Object: r.ID, Constraint: check.ID}
		g.addColumns(self, Auto, r.ID, check.Condition.OwnerColumns())
		g.addText(self, check.Condition)
	}
	for _, key := range r.ForeignKeys {
		self := Part{Object: r.ID, Constraint: key.ID}
		g.addColumns(self, Auto, r.ID, key.Columns)
		g.addColumns(self, Normal, key.Table, key.Referenced)
		g.add(self, Normal, key.Key)
	}
	for _, p := range r.Security.Policies {
		self := Part{Object: r.ID, Constraint: p.ID}
		g.addColumns(self, Normal, r.ID, p.UsedColumns())
		g.addText(self, p.Using)
		g.addText(self, p.Check)
	}
	for _, t := range r.Triggers {
		self := Part{Object: r.ID, Constraint: t.ID}
		g.add(self, Normal, t.Function)
		g.add(self, Auto, t.Constraint.From)
		g.addColumns(self, Normal, r.ID, t.UsedColumns())
		g.addText(self, t.Condition)
		if t.Constraint.ID != 0 {
			g.addEdge(Edge{Part{Object: r.ID, Constraint: t.Constraint.ID}, self, Auto})
		}
	}
}

func (g *collector) addDomain(d *catalog.Domain) {
	g.add(Whole(d), Normal, d.Schema)
	g.add(Whole(d), Normal, d.Value.Collation.UserID())
	if id := catalog.Definer(d.Value.Type); id != 0 {
		g.add(Whole(d), OnType, id)
	}
	g.addText(Part{Object: d.ID, Column: d.Value.ID, IsDefault: true}, d.Value.Default)
	for _, check := range d.Checks {
		g.addText(Part{Object: d.ID, Constraint: check.ID}, check.Condition)
	}
}

// addInheritance makes a partition, and the columns and constraints that it inherits, go when its parent's do.
func (g *collector) addInheritance(child, parent *catalog.Relation) {
	inherit := func(dependent, referenced Part) {
		dependent.Object, referenced.Object = child.ID, parent.ID
		g.addEdge(Edge{dependent, referenced, Auto})
	}
	inherit(Part{}, Part{})
	for _, column := range parent.Columns {
		inherit(Part{Column: parent.Counterpart(column.ID, child)}, Part{Column: column.ID})
	}
	for _, check := range parent.Checks {
		if own := child.Check(check.Name); own != nil {
			inherit(Part{Constraint: own.ID}, Part{Constraint: check.ID})
		}
	}
	for _, t := range child.Triggers {
		if t.Parent != 0 {
			inherit(Part{Constraint: t.ID}, Part{Constraint: t.Parent})
		}
	}
	for _, key := range child.ForeignKeys {
		if key.Parent != 0 {
			inherit(Part{Constraint: key.ID}, Part{Constraint: key.Parent})
		}
	}
}

// commented returns the part that a comment belongs to.
func commented(subject catalog.Subject) Part {
	if subject.Constraint == subject.Object {
		return Part{Object: subject.Object}
	}
	return Part{Object: subject.Object, Column: subject.Column, Constraint: subject.Constraint}
}
