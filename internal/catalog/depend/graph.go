// Package depend finds what depends on what in a catalog, and so what a DROP must take with it or be refused for.
//
// Dependencies are not stored, as they are in PostgreSQL's pg_depend. Build derives them from the objects of one
// snapshot. The package changes no catalog: the caller drops what Graph.Cascade lists.
package depend

import (
	"cmp"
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

// Graph has every dependency in a catalog, by the referenced object.
type Graph map[types.OID][]Edge

// Build returns the graph of a catalog. It visits every object.
func Build(objects *catalog.Catalog) Graph {
	g := Graph{}
	for object := range catalog.All[catalog.Object](objects) {
		self := Whole(object)
		switch o := object.(type) {
		case *catalog.Access, *catalog.DefaultAccess:
			// Storage drops these with their objects.
		case *catalog.Index:
			g.add(self, Auto, o.Table)
			if o.Parent != 0 {
				g.add(self, Auto, o.Parent)
			}
			g.addColumns(self, Auto, o.Table, o.Columns())
			g.addText(self, o.Predicate)
			for _, term := range o.Terms {
				g.addText(self, term.Expression)
			}
		case *catalog.Comment:
			g[o.Subject.Object] = append(g[o.Subject.Object], Edge{self, commented(o.Subject), Auto})
		case *catalog.Sequence:
			if o.Table != 0 {
				g.addColumns(self, Auto, o.Table, []catalog.ColumnID{o.Column})
			}
			g.add(self, Normal, o.Schema)
		case *catalog.Function:
			g.add(self, Normal, o.Schema)
			g.addText(self, o.Body)
			for _, id := range o.UserTypes() {
				g.add(self, OnType, id)
			}
			for _, input := range o.Inputs {
				g.addText(self, input.Default)
			}
		case *catalog.Domain:
			g.addDomain(o)
		case *catalog.Relation:
			g.addRelation(o)
			if o.Bound != nil {
				g.addInheritance(o, objects.Parent(o))
			}
			for _, key := range o.ForeignKeys {
				for _, partition := range objects.Family(objects.RelationByID(key.Table))[1:] {
					g.add(Part{Object: o.ID, Constraint: key.ID}, Normal, partition.ID)
				}
			}
		default:
			for _, id := range object.Dependencies() {
				g.add(self, Normal, id)
			}
		}
	}
	for _, each := range g {
		slices.SortStableFunc(each, func(a, b Edge) int { return cmp.Compare(a.rank(), b.rank()) })
	}
	return g
}

// rank orders edges as messages list them: those on a relation's type first, and then roughly by age.
func (e Edge) rank() int64 {
	age := int64(cmp.Or(e.Dependent.Constraint, e.Dependent.Object))
	if e.Kind == OnType {
		return age - math.MaxUint32
	}
	return age
}

// Dependents returns the edges that lead to a part. For a whole object, they include those to its columns.
func (g Graph) Dependents(p Part) []Edge {
	if p.IsWhole() {
		return g[p.Object]
	}
	return slices.DeleteFunc(slices.Clone(g[p.Object]), func(each Edge) bool { return each.referenced != p })
}

func (g Graph) add(dependent Part, kind Kind, id types.OID) {
	g[id] = append(g[id], Edge{dependent, Part{Object: id}, kind})
}

func (g Graph) addColumns(dependent Part, kind Kind, table types.OID, columns []catalog.ColumnID) {
	for _, column := range columns {
		g[table] = append(g[table], Edge{dependent, Part{Object: table, Column: column}, kind})
	}
}

// addText adds an edge to each object and column that stored SQL names, except the table that holds the SQL.
func (g Graph) addText(dependent Part, text *catalog.StoredSQL) {
	if text == nil {
		return
	}
	for at, pin := range text.Relations {
		if at != catalog.OwnerOffset {
			g.add(dependent, Normal, pin.ID)
			g.addColumns(dependent, Normal, pin.ID, pin.UsedColumns())
		}
	}
	for _, id := range text.Objects {
		g.add(dependent, Normal, id)
	}
}

func (g Graph) addRelation(r *catalog.Relation) {
	g.add(Whole(r), Normal, r.Schema)
	g.addText(Whole(r), r.Query)
	if r.Partitioning != nil {
		for _, key := range r.Partitioning.Keys {
			g.addText(Whole(r), key.Expression)
		}
	}
	for _, column := range r.Columns {
		self := Part{Object: r.ID, Column: column.ID}
		if id := catalog.Definer(column.Type); id != 0 && r.Query != nil {
			g.add(Whole(r), OnType, id)
		} else if id != 0 {
			g.add(self, OnType, id)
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
}

func (g Graph) addDomain(d *catalog.Domain) {
	g.add(Whole(d), Normal, d.Schema)
	if id := catalog.Definer(d.Value.Type); id != 0 {
		g.add(Whole(d), OnType, id)
	}
	g.addText(Part{Object: d.ID, Column: d.Value.ID, IsDefault: true}, d.Value.Default)
	for _, check := range d.Checks {
		g.addText(Part{Object: d.ID, Constraint: check.ID}, check.Condition)
	}
}

// addInheritance makes a partition, and the columns and constraints that it inherits, go when its parent's do.
func (g Graph) addInheritance(child, parent *catalog.Relation) {
	inherit := func(dependent, referenced Part) {
		dependent.Object, referenced.Object = child.ID, parent.ID
		g[parent.ID] = append(g[parent.ID], Edge{dependent, referenced, Auto})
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
