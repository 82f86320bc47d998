package ddl

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// declaredColumn is a column, with those of its clauses that wait until the table has all of its columns.
type declaredColumn struct {
	*catalog.Column
	isSerial bool
	// source is its DEFAULT, identity or generation clause, or nil.
	source *pg.Constraint
	// constraints are its checks and keys, as a table would declare them.
	constraints []*pg.Constraint
}

var serialTypes = map[string]*types.Type{
	"smallserial": types.Int2, "serial2": types.Int2, "serial": types.Int4,
	"serial4": types.Int4, "bigserial": types.Int8, "serial8": types.Int8,
}

// declareColumn reads a column's definition. The column is not yet one of the table's.
func (c *Context) declareColumn(table *catalog.Relation, definition *pg.ColumnDef) (d *declaredColumn, err error) {
	d = &declaredColumn{Column: &catalog.Column{Name: definition.Colname}}
	d.Type, d.isSerial = serialTypes[strings.Join(names.Strings(definition.TypeName.Names), ".")]
	switch {
	case !d.isSerial:
		err = c.setType(d.Column, definition)
	case len(definition.TypeName.ArrayBounds) > 0:
		err = pgerr.New(pgerr.FeatureNotSupported, "array of serial is not implemented").
			At(definition.TypeName.Location)
	case len(definition.TypeName.Typmods) > 0:
		err = pgerr.New(pgerr.SyntaxError, `type modifier is not allowed for type "%s"`, d.Type).
			At(definition.TypeName.Location)
	default:
		err = c.setCollation(d.Column, definition.CollClause)
	}
	if err == nil {
		err = checkColumnStorage(d.Type, definition.StorageName, definition.Compression)
	}
	if err != nil {
		return nil, err
	}
	return d, d.readClauses(table, definition.Constraints)
}

// setType gives a column the type and the collation that a definition names.
func (c *Context) setType(column *catalog.Column, definition *pg.ColumnDef) (err error) {
	switch {
	case definition.TypeName.Setof:
		return pgerr.New(pgerr.InvalidTableDefinition, `column "%s" cannot be declared SETOF`, definition.Colname)
	case len(definition.Fdwoptions) > 0:
		return pgerr.Unsupported("OPTIONS on a column")
	}
	if column.Type, err = c.Session.Binder().TypeName(definition.TypeName); err != nil {
		return err
	}
	return c.setCollation(column, definition.CollClause)
}

// setCollation takes nil for the collation of the column's type.
func (c *Context) setCollation(column *catalog.Column, clause *pg.CollateClause) error {
	column.Collation = ""
	if clause == nil {
		return nil
	}
	collation, err := c.Session.Binder().Collation(clause, column.Type)
	if collation != column.Type.Collation() {
		column.Collation = collation
	}
	return err
}

// sourceClauses are the clauses that give a column its values, in the order that a message about two of them lists
// them.
var sourceClauses = map[pg.ConstrType]struct {
	rank           int
	noun, repeated string
}{
	pg.ConstrType_CONSTR_DEFAULT:   {0, "default", "multiple default values specified"},
	pg.ConstrType_CONSTR_IDENTITY:  {1, "identity", "multiple identity specifications"},
	pg.ConstrType_CONSTR_GENERATED: {2, "generation expression", "multiple generation clauses specified"},
}

func (d *declaredColumn) readClauses(table *catalog.Relation, nodes []*pg.Node) error {
	var clauses []*pg.Constraint
	for _, node := range nodes {
		clauses = append(clauses, node.GetConstraint())
	}
	if d.isSerial {
		clauses = append(clauses, &pg.Constraint{Contype: pg.ConstrType_CONSTR_DEFAULT, Location: -1},
			&pg.Constraint{Contype: pg.ConstrType_CONSTR_NOTNULL, Location: -1})
	}
	nullable := false
	for i, clause := range clauses {
		var conflict string
		switch clause.Contype {
		case pg.ConstrType_CONSTR_NULL:
			nullable = true
		case pg.ConstrType_CONSTR_NOTNULL:
			d.NotNull = true
		case pg.ConstrType_CONSTR_DEFAULT, pg.ConstrType_CONSTR_IDENTITY, pg.ConstrType_CONSTR_GENERATED:
			conflict = d.setSource(clause)
		case pg.ConstrType_CONSTR_CHECK, pg.ConstrType_CONSTR_PRIMARY,
			pg.ConstrType_CONSTR_UNIQUE, pg.ConstrType_CONSTR_FOREIGN:
			d.constraints = append(d.constraints, onColumn(clause, d.Name))
		default:
			if err := d.setTiming(clause, clauses[:i]); err != nil {
				return err
			}
		}
		if nullable && d.NotNull {
			conflict = "conflicting NULL/NOT NULL declarations"
		}
		if conflict != "" {
			return pgerr.New(pgerr.SyntaxError, `%s for column "%s" of table "%s"`, conflict, d.Name, table.Name).
				At(clause.Location)
		}
	}
	return nil
}

// setSource returns what is wrong if the column has a source already.
func (d *declaredColumn) setSource(clause *pg.Constraint) (conflict string) {
	if d.source != nil {
		first, second := sourceClauses[d.source.Contype], sourceClauses[clause.Contype]
		if first == second {
			return first.repeated
		}
		if first.rank > second.rank {
			first, second = second, first
		}
		return "both " + first.noun + " and " + second.noun + " specified"
	}
	d.source = clause
	switch clause.Contype {
	case pg.ConstrType_CONSTR_IDENTITY:
		d.Identity, d.NotNull = catalog.IdentityKind(clause.GeneratedWhen[0]), true
	case pg.ConstrType_CONSTR_GENERATED:
		// The mark keeps the other generation expressions from reading the column.
		d.Generated = &catalog.StoredSQL{}
	}
	return ""
}

// onColumn returns a column's constraint in the form of a table's.
func onColumn(clause *pg.Constraint, column string) *pg.Constraint {
	constraint := proto.CloneOf(clause)
	constraint.Keys = []*pg.Node{pg.MakeStrNode(column)}
	constraint.FkAttrs = constraint.Keys
	return constraint
}

var timingWords = map[pg.ConstrType]string{
	pg.ConstrType_CONSTR_ATTR_DEFERRABLE: "DEFERRABLE", pg.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE: "NOT DEFERRABLE",
	pg.ConstrType_CONSTR_ATTR_DEFERRED:  "INITIALLY DEFERRED",
	pg.ConstrType_CONSTR_ATTR_IMMEDIATE: "INITIALLY IMMEDIATE",
}

// setTiming applies a clause that says when the constraint before it is enforced.
func (d *declaredColumn) setTiming(clause *pg.Constraint, before []*pg.Constraint) error {
	subject, said := pg.ConstrType_CONSTR_NULL, map[pg.ConstrType]int{}
	for _, earlier := range before {
		said[earlier.Contype]++
		if timingWords[earlier.Contype] == "" {
			subject = earlier.Contype
			clear(said)
		}
	}
	said[clause.Contype]++
	refuse := func(message string) error { return pgerr.New(pgerr.SyntaxError, "%s", message).At(clause.Location) }
	switch {
	case subject != pg.ConstrType_CONSTR_PRIMARY &&
		subject != pg.ConstrType_CONSTR_UNIQUE && subject != pg.ConstrType_CONSTR_FOREIGN:
		return refuse("misplaced " + timingWords[clause.Contype] + " clause")
	case said[pg.ConstrType_CONSTR_ATTR_DEFERRABLE]+said[pg.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE] > 1:
		return refuse("multiple DEFERRABLE/NOT DEFERRABLE clauses not allowed")
	case said[pg.ConstrType_CONSTR_ATTR_DEFERRED]+said[pg.ConstrType_CONSTR_ATTR_IMMEDIATE] > 1:
		return refuse("multiple INITIALLY IMMEDIATE/DEFERRED clauses not allowed")
	case said[pg.ConstrType_CONSTR_ATTR_DEFERRED] > 0 && said[pg.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE] > 0:
		return refuse("constraint declared INITIALLY DEFERRED must be DEFERRABLE")
	case clause.Contype == pg.ConstrType_CONSTR_ATTR_DEFERRABLE || clause.Contype == pg.ConstrType_CONSTR_ATTR_DEFERRED:
		timed := d.constraints[len(d.constraints)-1]
		timed.Deferrable, timed.Initdeferred = true, timed.Initdeferred ||
			clause.Contype == pg.ConstrType_CONSTR_ATTR_DEFERRED
	}
	return nil
}

// bindSource gives a column of a table its default, its sequence or its generation expression.
func (c *Context) bindSource(table *catalog.Relation, d *declaredColumn) (err error) {
	switch {
	case d.source == nil:
	case d.isSerial || d.Identity != 0:
		err = c.addSequence(table, d.Column, &catalog.Sequence{}, d.source.Options)
	case d.Generated != nil:
		d.Generated, err = c.definer().StoreGenerated(d.source.RawExpr, table, d.Column)
	default:
		err = c.setDefault(d.Column, d.source.RawExpr)
	}
	return err
}

// setDefault takes nil for no default, and a bare NULL too unless that overrides the default of a domain.
func (c *Context) setDefault(column *catalog.Column, value *pg.Node) (err error) {
	column.Default = nil
	if value != nil && (!value.GetAConst().GetIsnull() || column.Type.Domain != nil) {
		column.Default, err = c.definer().StoreDefault(value, column)
	}
	return err
}
