package ddl

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/ddl/extension"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// applyTermOptions checks a term's COLLATE and operator class against its type. Only a unique index acts on its values,
// so any other may name a collation or a class that qserver lacks, such as one of an extension.
func (c *Context) applyTermOptions(
	table *catalog.Relation, term *catalog.IndexTerm, element *pg.IndexElem, create *pg.IndexStmt,
) (err error) {
	var t *types.Type
	if term.Expression == nil {
		t = table.ColumnByID(term.Column).Type
	} else if t, err = c.definer().IndexTermType(term.Expression, table); err != nil {
		return err
	}
	if len(element.Collation) > 0 {
		term.Collation, err = c.Session.Binder().Collation(&pg.CollateClause{Collname: element.Collation}, t)
		if err != nil && (create.Unique || t.Collation() == "") {
			return pgerr.From(err).Unlocated()
		}
	}
	if term.OperatorClass == "" {
		term.ClassExtension = extension.OfDefaultClass(c.Names.Catalog, create.AccessMethod, t)
	}
	switch {
	case !create.Unique:
		return nil
	case term.ClassExtension != 0:
		return extension.CheckUniqueClass(term.OperatorClass, t)
	case term.OperatorClass != "":
		return checkUniqueClass(term.OperatorClass, t)
	case !t.Ordered():
		return noOperatorClass(t, defaultIndexMethod)
	}
	return nil
}

// checkUniqueClass fails unless an operator class tells values apart as their type's equality does.
func checkUniqueClass(class string, t *types.Type) error {
	switch input := system.OperatorClassInput(class); {
	case input == 0:
		return pgerr.New(pgerr.UndefinedObject,
			`operator class "%s" does not exist for access method "%s"`, class, defaultIndexMethod)
	case class == "record_image_ops" && t.IsRecord(), input == types.Bpchar.OID && system.IndexedAs(t).Is(types.Text),
		input == types.Oid.OID && t.Is(types.Int4):
		return pgerr.Unsupported(`operator class "%s" for type %s in a unique index`, class, t)
	case input == types.Text.OID && t.Is(types.Citext):
		return pgerr.Unsupported(`operator class "%s" for type %s in a unique index`, class, t)
	case input != system.IndexedAs(t).OID:
		return pgerr.New(pgerr.DatatypeMismatch, `operator class "%s" does not accept data type %s`, class, t)
	}
	return nil
}
