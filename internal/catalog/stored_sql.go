package catalog

import "qserver/internal/types"

// StoredSQL is the query of a view, or the expression of a default or a check,
// with all that its text meant when it was written. Binding it again consults
// these pins and never the search path or the settings, so no rename, new
// column or change of TimeZone alters it. Pins are keyed by byte offset in Text.
type StoredSQL struct {
	// Text is a query. That of an expression is "SELECT expression".
	Text string `json:"text"`
	// Relations has each relation that the text names. The table that a check
	// or a generated column belongs to is at OwnerOffset.
	Relations map[int32]*PinnedRelation `json:"relations,omitempty"`
	// OwnerName is the name by which the text knows the table at OwnerOffset.
	OwnerName string `json:"ownerName,omitempty"`
	// Objects has each type, function or sequence named that is not built in.
	Objects map[int32]types.OID `json:"objects,omitempty"`
	// Literals has each literal whose reading depends on settings or the clock, as packed pairs of type OID and value.
	Literals map[int32][]byte `json:"literals,omitempty"`
}

// AppendDependencies appends the ID of each object that the text names. The receiver may be nil.
func (s *StoredSQL) AppendDependencies(ids []types.OID) []types.OID {
	if s == nil {
		return ids
	}
	for _, relation := range s.Relations {
		ids = append(ids, relation.ID)
	}
	for _, id := range s.Objects {
		ids = append(ids, id)
	}
	return ids
}

// OwnerOffset is the key of the relation whose columns an expression may name.
const OwnerOffset int32 = -1

// PinnedRelation is a relation as some stored text saw it.
type PinnedRelation struct {
	ID      types.OID      `json:"id"`
	Columns []PinnedColumn `json:"columns"`
}

// PinnedColumn is a column with the name that it had then.
type PinnedColumn struct {
	ID   ColumnID `json:"id"`
	Name string   `json:"name"`
	// Used says that the text depends on the column, which may then not be dropped or retyped.
	Used bool `json:"used,omitempty"`
}
