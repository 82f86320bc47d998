package ddl

import (
	"cmp"
	"math"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// part is something that can be dropped by itself: an object, or a column,
// default, check or foreign key of a table. A key goes by its index.
type part struct {
	object     types.OID
	column     catalog.ColumnID
	constraint types.OID
	// isDefault stands for the column's default.
	isDefault bool
}

func whole(object catalog.Object) part { return part{object: object.Identity().ID} }

func (p part) isWhole() bool { return p == part{object: p.object} }

// need says that one part cannot exist without another, which is an object or a column.
type need struct {
	dependent, needed part
	kind              needKind
}

type needKind uint8

const (
	// needsObject keeps what is needed from being dropped without CASCADE.
	needsObject needKind = iota
	// needsType is the same for an object that is used as a type.
	needsType
	// belongs lets the dependent be dropped along with what it needs, and without a word.
	belongs
)

// needs has all the needs in a catalog, by the object that is needed.
type needs map[types.OID][]need

func findNeeds(objects *catalog.Catalog) needs {
	n := needs{}
	for object := range catalog.All[catalog.Object](objects) {
		self := whole(object)
		switch o := object.(type) {
		case *catalog.Access, *catalog.DefaultAccess:
			// Storage drops these with their objects.
		case *catalog.Index:
			n.add(self, belongs, o.Table)
			if o.Parent != 0 {
				n.add(self, belongs, o.Parent)
			}
			n.addColumns(self, belongs, o.Table, o.Columns())
			n.addText(self, o.Predicate)
			for _, term := range o.Terms {
				n.addText(self, term.Expression)
			}
		case *catalog.Comment:
			n[o.Subject.Object] = append(n[o.Subject.Object], need{self, commented(o.Subject), belongs})
		case *catalog.Sequence:
			if o.Table != 0 {
				n.addColumns(self, belongs, o.Table, []catalog.ColumnID{o.Column})
			}
			n.add(self, needsObject, o.Schema)
		case *catalog.Function:
			n.add(self, needsObject, o.Schema)
			n.addText(self, o.Body)
			for _, id := range o.UserTypes() {
				n.add(self, needsType, id)
			}
			for _, input := range o.Inputs {
				n.addText(self, input.Default)
			}
		case *catalog.Domain:
			n.addDomain(o)
		case *catalog.Relation:
			if n.addRelation(o); o.Bound != nil {
				n.addInheritance(o, objects.Parent(o))
			}
			for _, key := range o.ForeignKeys {
				for _, partition := range objects.Family(objects.RelationByID(key.Table))[1:] {
					n.add(part{object: o.ID, constraint: key.ID}, needsObject, partition.ID)
				}
			}
		default:
			for _, id := range object.Dependencies() {
				n.add(self, needsObject, id)
			}
		}
	}
	for _, each := range n {
		slices.SortStableFunc(each, func(a, b need) int { return cmp.Compare(a.place(), b.place()) })
	}
	return n
}

// place orders needs as messages list them: those for a relation's type first, and then roughly by age.
func (n need) place() int64 {
	age := int64(cmp.Or(n.dependent.constraint, n.dependent.object))
	if n.kind == needsType {
		return age - math.MaxUint32
	}
	return age
}

func (n needs) add(dependent part, kind needKind, id types.OID) {
	n[id] = append(n[id], need{dependent, part{object: id}, kind})
}

func (n needs) addColumns(dependent part, kind needKind, table types.OID, columns []catalog.ColumnID) {
	for _, column := range columns {
		n[table] = append(n[table], need{dependent, part{object: table, column: column}, kind})
	}
}

// addText adds what stored text names, but for the table that it is part of.
func (n needs) addText(dependent part, text *catalog.StoredSQL) {
	if text == nil {
		return
	}
	for at, pin := range text.Relations {
		if at != catalog.OwnerOffset {
			n.add(dependent, needsObject, pin.ID)
			n.addColumns(dependent, needsObject, pin.ID, pin.UsedColumns())
		}
	}
	for _, id := range text.Objects {
		n.add(dependent, needsObject, id)
	}
}

func (n needs) addRelation(r *catalog.Relation) {
	n.add(whole(r), needsObject, r.Schema)
	n.addText(whole(r), r.Query)
	if r.Partitioning != nil {
		for _, key := range r.Partitioning.Keys {
			n.addText(whole(r), key.Expression)
		}
	}
	for _, column := range r.Columns {
		self := part{object: r.ID, column: column.ID}
		if id := catalog.Definer(column.Type); id != 0 && r.Query != nil {
			n.add(whole(r), needsType, id)
		} else if id != 0 {
			n.add(self, needsType, id)
		}
		if column.Identity == 0 {
			n.addText(part{object: r.ID, column: column.ID, isDefault: true}, column.Default)
		}
		n.addText(self, column.Generated)
		n.addColumns(self, needsObject, r.ID, column.Generated.OwnerColumns())
	}
	for _, check := range r.Checks {
		self := part{object: r.ID, constraint: check.ID}
		n.addColumns(self, belongs, r.ID, check.Condition.OwnerColumns())
		n.addText(self, check.Condition)
	}
	for _, key := range r.ForeignKeys {
		self := part{object: r.ID, constraint: key.ID}
		n.addColumns(self, belongs, r.ID, key.Columns)
		n.addColumns(self, needsObject, key.Table, key.Referenced)
		n.add(self, needsObject, key.Key)
	}
}

func (n needs) addDomain(d *catalog.Domain) {
	n.add(whole(d), needsObject, d.Schema)
	if id := catalog.Definer(d.Value.Type); id != 0 {
		n.add(whole(d), needsType, id)
	}
	n.addText(part{object: d.ID, column: d.Value.ID, isDefault: true}, d.Value.Default)
	for _, check := range d.Checks {
		n.addText(part{object: d.ID, constraint: check.ID}, check.Condition)
	}
}

// of returns the needs that would go unmet without a part.
func (n needs) of(p part) []need {
	if p.isWhole() {
		return n[p.object]
	}
	return slices.DeleteFunc(slices.Clone(n[p.object]), func(each need) bool { return each.needed != p })
}

// casualty is a part that a DROP removes.
type casualty struct {
	part
	// cause is the part through which it was reached, and kind how.
	cause part
	kind  needKind
	// isExpected says that the statement names the part, or something to which it belongs.
	isExpected bool
}

// casualties lists the targets and their dependents, each after those that depend on it.
func (n needs) casualties(targets []part) []*casualty {
	var list []*casualty
	found := map[part]*casualty{}
	var visit func(casualty)
	visit = func(reached casualty) {
		if known := found[reached.part]; known != nil {
			known.isExpected = known.isExpected || reached.isExpected
			return
		}
		found[reached.part] = &reached
		for _, each := range slices.Backward(n.of(reached.part)) {
			visit(casualty{part: each.dependent, cause: reached.part, kind: each.kind, isExpected: each.kind == belongs})
		}
		list = append(list, &reached)
	}
	for _, target := range targets {
		visit(casualty{part: target, isExpected: true})
	}
	return slices.DeleteFunc(list, func(each *casualty) bool {
		return !each.isWhole() && found[part{object: each.object}] != nil ||
			each.isDefault && found[part{object: each.object, column: each.column}] != nil
	})
}
