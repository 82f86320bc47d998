// Package types defines the SQL types, their values, and the codecs that read
// and write them as PostgreSQL does, in text and binary.
package types

import "slices"

// OID identifies a type or a catalog object. Built-in types have PostgreSQL's.
type OID uint32

// Rep is the way a type's values are held. Operators that only move, hash or
// order values know these five and nothing of the types built on them.
type Rep uint8

const (
	// RepInt is a signed integer in Value.Word, whatever the type's width, and
	// values order as those integers do. Booleans, dates and times use it too.
	RepInt Rep = iota
	// RepFloat is the bits of a float64 in Value.Word. A float4 is widened, which is exact.
	RepFloat
	// RepNumeric is a coefficient in Value.Word and a display scale in
	// Value.High. A negative High is one of package decimal's marks.
	RepNumeric
	// RepInterval is microseconds in Value.Word, and months and days in Value.High.
	RepInterval
	// RepBytes is Value.Bytes. Values order as their bytes do, unless the type has a key.
	RepBytes
)

// Category groups types for implicit conversion, as pg_type.typcategory does.
type Category byte

// The categories, with PostgreSQL's letters.
const (
	CategoryArray     Category = 'A'
	CategoryBoolean   Category = 'B'
	CategoryComposite Category = 'C'
	CategoryDateTime  Category = 'D'
	CategoryEnum      Category = 'E'
	CategoryGeometric Category = 'G'
	CategoryNetwork   Category = 'I'
	CategoryNumeric   Category = 'N'
	CategoryPseudo    Category = 'P'
	CategoryRange     Category = 'R'
	CategoryString    Category = 'S'
	CategoryTimespan  Category = 'T'
	CategoryUser      Category = 'U'
	CategoryBitString Category = 'V'
	CategoryUnknown   Category = 'X'
	CategoryInternal  Category = 'Z'
)

// NoMod is the modifier of a type that has none.
const NoMod int32 = -1

// Type is a SQL type with its modifier. A Type never changes once made.
// varchar and varchar(10) are two Types with one OID, so compare with Is or
// Equal, never with ==.
type Type struct {
	OID OID
	// Name is the catalog's name, such as int4. SQLName is the standard's, such as integer.
	Name, SQLName string
	Rep           Rep
	Category      Category
	// Preferred marks the type that wins ties within its category.
	Preferred bool
	// Length is pg_type.typlen: the size in bytes, or negative where it varies.
	Length int16
	// Mod is the modifier in PostgreSQL's encoding, or NoMod.
	Mod int32
	// ArrayOID is the OID of the array of this type, or 0 if it has none.
	ArrayOID OID
	// Elem is the element of an array type. It carries the array's modifier.
	Elem *Type
	// Fields are those of a record type.
	Fields []Field
	// Domain is set for a domain.
	Domain *Domain
	// Ranges is set for a range or a multirange.
	Ranges *RangeFamily
	// Extension is the name of the extension that has the type, or "".
	Extension string

	// unordered marks a type without equality or order, such as json.
	unordered bool
	codec     codec
}

// Field is a named part of a record, or a column of a function's result.
type Field struct {
	Name string
	Type *Type
}

// Is reports whether two types are the same, modifiers and domains aside.
func (t *Type) Is(other *Type) bool { return t.OID == other.OID }

// Equal reports whether two types are the same, with the same modifier, domain and field types.
func (t *Type) Equal(other *Type) bool {
	if t.DeclaredOID() != other.DeclaredOID() || t.Mod != other.Mod || (t.Elem != nil && !t.Elem.Equal(other.Elem)) {
		return false
	}
	return slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Type.Equal(b.Type) })
}

// WithMod returns the plain type with another modifier.
func (t *Type) WithMod(mod int32) *Type {
	t = t.Plain()
	if t.Mod == mod {
		return t
	}
	modified := *t
	modified.Mod = mod
	if t.Elem != nil {
		modified.Elem = t.Elem.WithMod(mod)
	}
	return &modified
}

// Base returns the type without its modifier or domain.
func (t *Type) Base() *Type { return t.WithMod(NoMod) }

// HasHeap reports whether a value may have bytes beyond its words.
func (t *Type) HasHeap() bool { return t.Rep == RepBytes || t.Rep == RepNumeric }

// IsArray reports whether values of the type are arrays.
func (t *Type) IsArray() bool { return t.Elem != nil }

// IsRecord reports whether values of the type are records.
func (t *Type) IsRecord() bool { return t.OID == Record.OID || t.Category == CategoryComposite }

// IsInteger reports whether the type is int2, int4 or int8.
func (t *Type) IsInteger() bool { return t.Is(Int2) || t.Is(Int4) || t.Is(Int8) }

// IsText reports whether t is text or varchar, whose values are kept exactly as they were written.
func (t *Type) IsText() bool { return t.Is(Text) || t.Is(Varchar) }

// IsJSON reports whether t is json or jsonb.
func (t *Type) IsJSON() bool { return t.Is(JSON) || t.Is(JSONB) }

// Ordered reports whether values of the type can be compared, sorted and grouped.
func (t *Type) Ordered() bool {
	if t.Elem != nil {
		return t.Elem.Ordered()
	}
	return !t.unordered && !slices.ContainsFunc(t.Fields, func(f Field) bool { return !f.Type.Ordered() })
}

// EqualIsIdentical reports whether equal values cannot be told apart. It is
// false for numeric (1.0 and 1.00), floats (0 and -0) and interval ('1 day'
// and '24 hours'), among others, so one may not stand in for its equal.
func (t *Type) EqualIsIdentical() bool {
	return t.Rep == RepInt || (t.Rep == RepBytes && !t.HasKey())
}

// String returns the name that error messages use, without the modifier.
func (t *Type) String() string { return t.SQLName }
