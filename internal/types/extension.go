package types

// The names of the extensions that have types.
const (
	CitextExtension = "citext"
	HstoreExtension = "hstore"
)

// firstExtensionOID starts the IDs of extensions' types. Each has the same ID in every database, so that one Type
// serves them all. The IDs lie above all that objects are given or derive, and so look like a user's to a client.
const firstExtensionOID OID = 0x6000_0000

var extensionTypes = map[OID]*Type{}

// ofExtension records a type that a database has only after CREATE EXTENSION. No look-up by name finds it here.
func ofExtension(extension string, number OID, t Type) *Type {
	t.Extension, t.Mod = extension, NoMod
	t.OID, t.ArrayOID = firstExtensionOID+2*number, firstExtensionOID+2*number+1
	extensionTypes[t.OID], extensionTypes[t.ArrayOID] = &t, ArrayOf(&t)
	return &t
}

// OfExtension returns an extension's type, or the array of one, or nil.
func OfExtension(oid OID) *Type { return extensionTypes[oid] }
