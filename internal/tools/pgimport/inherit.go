package pgimport

import (
	"slices"

	"qserver/internal/parser"
)

// home returns the table that takes this one's rows.
func (t *table) home() *table {
	if t.into != nil {
		return t.into
	}
	return t
}

func findColumn(columns []*column, name string) *column {
	if at := slices.IndexFunc(columns, func(c *column) bool { return c.name == name }); at >= 0 {
		return columns[at]
	}
	return nil
}

// merge readies a parent for the rows of an inheritance child, which gets no table.
func (r *restorer) merge(d *definition) error {
	child := r.tableNamed(d.name)
	child.into, child.isDefined = r.tables[d.parents[0]].home(), true
	home := child.into
	var offered []*column
	for i, name := range d.parents {
		if parent := r.tables[name]; parent != nil {
			offered = append(offered, parent.columns...)
		}
		if i > 0 && (r.tables[name] == nil || r.tables[name].home() != home) {
			r.note("the rows of %s are only in %s, and not in its other parent %s", d.name, home.name, name)
		}
	}
	for _, c := range append(offered, d.columns...) {
		if findColumn(child.columns, c.name) != nil {
			continue
		}
		child.columns = append(child.columns, c)
		if err := r.makeRoom(child, c); err != nil {
			return err
		}
	}
	if !child.isChunk() {
		for _, p := range d.pieces() {
			r.omit(p.label()+" of "+d.name.String(), "its table went into "+home.name.String())
		}
	}
	for _, check := range home.ownChecks {
		check = parser.QuoteIdentifier(check)
		r.omit("CONSTRAINT "+check+" of "+home.name.String(), "it is NO INHERIT, and the table has its children's rows")
		if _, err := r.try("ALTER TABLE " + home.name.String() + " DROP CONSTRAINT " + check); err != nil {
			return err
		}
	}
	home.ownChecks = nil
	return nil
}

// makeRoom gives a child's home a column for one of the child's, if it has none. If that fails, so do the rows.
func (r *restorer) makeRoom(child *table, c *column) error {
	home := child.into
	alter, quoted := "ALTER TABLE "+home.name.String(), parser.QuoteIdentifier(c.name)
	switch earlier := findColumn(home.added, c.name); {
	case findColumn(home.columns, c.name) != nil:
		return nil
	case earlier == nil:
	case earlier.typeName == c.typeName || earlier.typeName == "text":
		return nil
	default:
		r.keepAsText(home.name, earlier, "it is "+c.typeName+" in "+child.name.String())
		_, err := r.try(alter + " ALTER " + quoted + " TYPE text")
		return err
	}
	added := &column{name: c.name, typeName: c.typeName}
	home.added = append(home.added, added)
	r.note("column %s was added for the rows of %s", columnName(home.name, c), child.name)
	refusal, err := r.try(alter + " ADD " + quoted + " " + c.typeName)
	if refusal != nil && err == nil {
		r.keepAsText(home.name, added, refusal.Message)
		_, err = r.try(alter + " ADD " + quoted + " text")
	}
	return err
}
