package extension

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/function/contrib"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// OfOperatorClass returns the ID of the database's extension that has an operator class of a name, or 0.
func OfOperatorClass(objects *catalog.Catalog, name string) types.OID {
	for _, extension := range objects.Extensions() {
		for _, class := range contrib.Named(extension.Name).OperatorClasses {
			if class.Name == name {
				return extension.ID
			}
		}
	}
	return 0
}

// OfDefaultClass returns the ID of the database's extension that lets an access method take a built-in type, or 0.
func OfDefaultClass(objects *catalog.Catalog, method string, t *types.Type) types.OID {
	for _, extension := range objects.Extensions() {
		for _, class := range contrib.Named(extension.Name).OperatorClasses {
			if class.IsDefault && class.Method == method && class.Input == system.IndexedAs(t).Name &&
				t.Extension == "" {
				return extension.ID
			}
		}
	}
	return 0
}

// CheckUniqueClass fails unless an extension's operator class can serve a unique index of a type.
func CheckUniqueClass(name string, t *types.Type) error {
	for _, definition := range contrib.All {
		for _, class := range definition.OperatorClasses {
			switch {
			case class.Name != name || class.Method != "btree":
			case class.Input == t.Name:
				return nil
			case class.Input == types.Citext.Name && t.IsText():
				return pgerr.Unsupported(`operator class "%s" for type %s in a unique index`, name, t)
			default:
				return pgerr.New(pgerr.DatatypeMismatch, `operator class "%s" does not accept data type %s`, name, t)
			}
		}
	}
	return pgerr.New(pgerr.UndefinedObject, `operator class "%s" does not exist for access method "btree"`, name)
}
