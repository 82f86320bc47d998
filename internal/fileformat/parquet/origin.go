package parquet

import (
	"encoding/json"
	"slices"

	"qserver/internal/lists"
	"qserver/internal/types"
)

// OriginKey names the entry of a footer in which an export lists the columns that it was made from.
const OriginKey = "qserver.columns"

// Origin is an exported column. Where Parquet has no equal of its type, the values
// are strings in PostgreSQL's text form under the default settings.
type Origin struct {
	Name string `json:"name"`
	// OID and Mod are those of a built-in type. An OID of 0 leaves the type as Parquet has it.
	OID types.OID `json:"oid"`
	Mod int32     `json:"mod"`
	// Partition marks a column that is in the names of folders, and not in the file.
	Partition bool `json:"partition"`
	// FolderKey is the key of the folders that repeat a column which is in the file too.
	FolderKey string `json:"folder_key,omitempty"`
}

// EncodeOrigins returns the value of the entry for all of an export's columns, in their order.
func EncodeOrigins(columns []Origin) (string, error) {
	encoded, err := json.Marshal(columns)
	return string(encoded), err
}

// restoreOrigins gives the fields the types that they were exported from. Other programs
// keep a footer's entries when they change its columns, so all of the list must fit.
func (f *footer) restoreOrigins() {
	var origins []Origin
	if encoded, _ := f.entry(OriginKey); json.Unmarshal([]byte(encoded), &origins) != nil {
		return
	}
	stored := lists.Without(origins, func(origin Origin) bool { return origin.Partition })
	if !slices.EqualFunc(stored, f.fields, Origin.fits) {
		return
	}
	f.origins = origins
	for i, origin := range stored {
		if origin.OID != 0 {
			f.fields[i] = f.fields[i].asArray()
			f.fields[i].declared = origin.builtin()
		}
	}
}

func (o Origin) fits(f *field) bool {
	return o.Name == f.name && (o.OID == 0 || (o.builtin() != nil && storesAs(o.builtin(), f.asArray().natural)))
}

// builtin returns the column's type, or nil unless it is one that a file can hold.
func (o Origin) builtin() *types.Type {
	t := types.ByOID(o.OID)
	if t == nil {
		return nil
	}
	element := t
	if t.IsArray() && !t.IsVector() {
		element = t.Elem
	}
	if element.Category == types.CategoryPseudo || element.Category == types.CategoryUnknown ||
		element.IsShownOnly() || element.IsObjectID() {
		return nil
	}
	if o.Mod == types.NoMod {
		return t
	}
	modified, err := element.WithEncodedMod(o.Mod)
	switch {
	case err != nil:
		return nil
	case element != t:
		return types.ArrayOf(modified)
	}
	return modified
}

// storesAs reports whether an export may write one type as another.
func storesAs(declared, natural *types.Type) bool {
	switch {
	case natural.Is(types.Text), natural.Is(types.JSON), natural.Is(types.JSONB) && declared.IsArray():
		return true
	case declared.Is(types.Money):
		return natural.Is(types.Numeric)
	case natural.IsArray():
		return declared.IsArray() && !declared.IsVector() && storesAs(declared.Elem, natural.Elem)
	case natural.Is(types.Numeric) && declared.Is(types.Numeric) &&
		declared.Mod != types.NoMod && natural.Mod != types.NoMod:
		_, wanted := declared.NumericLimits()
		_, stored := natural.NumericLimits()
		return stored == max(wanted, 0)
	}
	return natural.Is(declared) || (natural.Is(types.Int8) && (declared.Is(types.Oid) || declared.Is(types.Xid)))
}
