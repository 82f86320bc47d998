package system

import (
	"qserver/internal/catalog"
	"qserver/internal/types"
)

// sharedComment returns the comment on a role or a database, with the catalog that lists the object.
func sharedComment(object catalog.Object) (class types.OID, comment string) {
	const roleCatalog, databaseCatalog = 1260, 1262
	switch o := object.(type) {
	case *catalog.Role:
		return roleCatalog, o.Comment
	case *catalog.Database:
		return databaseCatalog, o.Comment
	}
	return 0, ""
}

func sharedDescriptionRows(_ *Inspector, t *table) {
	for object := range subjects[catalog.Object](t) {
		if class, comment := sharedComment(object); comment != "" {
			t.add(row{"objoid": number(object.Identity().ID), "classoid": number(class), "description": text(comment)})
		}
	}
}

func sharedDescription(in *Inspector, args []types.Value) (types.Value, error) {
	class, comment := sharedComment(in.Catalog.Object(idOf(args[0])))
	named := Objects().Relation(Schema.ID, args[1].Bytes)
	return when(named != nil && named.ID == class, optional(comment)), nil
}
