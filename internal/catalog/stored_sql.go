package catalog

import (
	"maps"
	"slices"
	"strings"

	"qserver/internal/types"
)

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
	// OwnerUses has where a policy's expression names that table or a column of it, as it may within a subquery.
	OwnerUses []int32 `json:"ownerUses,omitempty"`
	// Keys are the primary keys by which a query groups, and so may show their tables' other columns.
	Keys []types.OID `json:"keys,omitempty"`
	// Objects has each type, function or sequence named that is not built in.
	Objects map[int32]types.OID `json:"objects,omitempty"`
	// Extensions has each call of an extension's function or operator.
	Extensions []ExtensionUse `json:"extensions,omitempty"`
	// Literals has each literal whose reading depends on settings or the clock, as packed pairs of type OID and value.
	Literals map[int32][]byte `json:"literals,omitempty"`
	// Files has the columns of each call that reads files, which it keeps whatever those come to hold.
	Files map[int32][]PinnedField `json:"files,omitempty"`
}

// PinnedField is a column that some files had.
type PinnedField struct {
	Name string   `json:"name"`
	Type TypeName `json:"type"`
	Mod  int32    `json:"mod"`
}

// AppendDependencies appends the ID of each object that the text names. The receiver may be nil.
func (s *StoredSQL) AppendDependencies(ids []types.OID) []types.OID {
	if s == nil {
		return ids
	}
	ids = append(ids, s.Keys...)
	for _, relation := range s.Relations {
		ids = append(ids, relation.ID)
	}
	for _, id := range s.Objects {
		ids = append(ids, id)
	}
	for _, use := range s.Extensions {
		ids = append(ids, use.Extension)
	}
	for _, fields := range s.Files {
		for _, field := range fields {
			if field.Type.ID >= FirstUserOID {
				ids = append(ids, field.Type.ID)
			}
		}
	}
	return ids
}

// ReadsRelations reports whether an expression of a table has a subquery on any relation.
func (s *StoredSQL) ReadsRelations() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.Relations)), func(at int32) bool { return at != OwnerOffset })
}

// OwnerColumns returns the columns of its own table that an expression reads. The receiver may be nil.
func (s *StoredSQL) OwnerColumns() []ColumnID {
	if s == nil || s.Relations[OwnerOffset] == nil {
		return nil
	}
	return s.Relations[OwnerOffset].UsedColumns()
}

// Rehomed returns an expression of one table as one of another, whose columns it matches by name. The receiver may be
// nil.
func (s *StoredSQL) Rehomed(from, to *Relation) *StoredSQL {
	if s == nil || s.Relations[OwnerOffset] == nil {
		return s
	}
	owner := &PinnedRelation{ID: to.ID, Columns: slices.Clone(s.Relations[OwnerOffset].Columns)}
	for i, pin := range owner.Columns {
		owner.Columns[i].ID = 0
		if column := from.ColumnByID(pin.ID); column != nil && to.Column(column.Name) != nil {
			owner.Columns[i].ID = to.Column(column.Name).ID
		}
	}
	moved := *s
	moved.Relations = maps.Clone(s.Relations)
	moved.Relations[OwnerOffset] = owner
	return &moved
}

// OwnerOffset is the key of the relation whose columns an expression may name.
const OwnerOffset int32 = -1

// PinnedRelation is a relation as some stored text saw it.
type PinnedRelation struct {
	ID      types.OID      `json:"id"`
	Columns []PinnedColumn `json:"columns"`
	// IsWritten marks the target of a write. The columns that it uses must keep their names.
	IsWritten bool `json:"written,omitempty"`
}

// UsedColumns returns the columns that the text depends on.
func (p *PinnedRelation) UsedColumns() (used []ColumnID) {
	for _, column := range p.Columns {
		if column.Used {
			used = append(used, column.ID)
		}
	}
	return used
}

// PinnedColumn is a column with the name that it had then.
type PinnedColumn struct {
	ID   ColumnID `json:"id"`
	Name string   `json:"name"`
	// Used says that the text depends on the column, which may then not be dropped or retyped.
	Used bool `json:"used,omitempty"`
}

// respell changes the text, and moves the pins with it. The receiver may be nil.
func (s *StoredSQL) respell(respell Respell) {
	if s == nil {
		return
	}
	if text, moved := respell(s.Text); text != s.Text {
		s.Text, s.Relations, s.Objects = text, movedPins(s.Relations, moved), movedPins(s.Objects, moved)
		s.Literals, s.Files = movedPins(s.Literals, moved), movedPins(s.Files, moved)
	}
}

func movedPins[Pin any](pins map[int32]Pin, moved func(int32) int32) map[int32]Pin {
	after := make(map[int32]Pin, len(pins))
	for at, pin := range pins {
		after[moved(at)] = pin
	}
	return after
}

// Within returns one of several statements, whose text begins with blanks so that its pins keep their offsets.
func (s *StoredSQL) Within(start, end int) *StoredSQL {
	part := *s
	part.Text = strings.Repeat(" ", start) + s.Text[start:end]
	part.Relations, part.Objects = pinsWithin(s.Relations, start, end), pinsWithin(s.Objects, start, end)
	part.Literals, part.Files = pinsWithin(s.Literals, start, end), pinsWithin(s.Files, start, end)
	part.Extensions = slices.DeleteFunc(slices.Clone(s.Extensions), func(use ExtensionUse) bool {
		return int(use.At) < start || int(use.At) >= end
	})
	return &part
}

func pinsWithin[Pin any](pins map[int32]Pin, start, end int) map[int32]Pin {
	within := maps.Clone(pins)
	maps.DeleteFunc(within, func(at int32, _ Pin) bool { return int(at) < start || int(at) >= end })
	return within
}

// Writes reports whether the text has a write that uses a column of its target. The receiver may be nil.
func (s *StoredSQL) Writes(table types.OID, column ColumnID) bool {
	return s != nil && slices.ContainsFunc(slices.Collect(maps.Values(s.Relations)), func(pin *PinnedRelation) bool {
		return pin.IsWritten && pin.ID == table && slices.Contains(pin.UsedColumns(), column)
	})
}
