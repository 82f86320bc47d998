package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"

	"qserver/internal/types"
)

// objectKinds has the stored name of each kind of object.
var objectKinds = map[string]reflect.Type{
	"schema":   reflect.TypeFor[*Schema](),
	"relation": reflect.TypeFor[*Relation](),
	"comment":  reflect.TypeFor[*Comment](),
	"index":    reflect.TypeFor[*Index](),
	"enum":     reflect.TypeFor[*Enum](),
	"range":    reflect.TypeFor[*Range](),
	"domain":   reflect.TypeFor[*Domain](),
	"function": reflect.TypeFor[*Function](),
	"sequence": reflect.TypeFor[*Sequence](),

	"collation":     reflect.TypeFor[*Collation](),
	"extension":     reflect.TypeFor[*Extension](),
	"extensionType": reflect.TypeFor[*ExtensionType](),

	"statistics": reflect.TypeFor[*StatisticsObject](),

	"subscription":    reflect.TypeFor[*Subscription](),
	"subscribedTable": reflect.TypeFor[*SubscribedTable](),
	"progress":        reflect.TypeFor[*Progress](),

	"role":          reflect.TypeFor[*Role](),
	"database":      reflect.TypeFor[*Database](),
	"loginSecret":   reflect.TypeFor[*LoginSecret](),
	"access":        reflect.TypeFor[*Access](),
	"defaultAccess": reflect.TypeFor[*DefaultAccess](),
}

// encodingVersion rises when a stored field changes its meaning. A new field
// or kind needs no new version: an older program refuses what it does not know.
//
// In version 1, the word asof before a JOIN was an alias.
const encodingVersion = 2

type envelope struct {
	Version int             `json:"version"`
	Kind    string          `json:"kind"`
	Object  json.RawMessage `json:"object"`
}

// Encode returns the stored form of an object.
func Encode(object Object) ([]byte, error) {
	for kind, goType := range objectKinds {
		if goType != reflect.TypeOf(object) {
			continue
		}
		body, err := json.Marshal(object)
		if err != nil {
			return nil, err
		}
		return json.Marshal(envelope{Version: encodingVersion, Kind: kind, Object: body})
	}
	return nil, fmt.Errorf("%T is not a stored kind of object", object)
}

// Respell turns the SQL of an earlier release into text that means the same now, and tells where each of its
// locations has gone. The parser has it, on which this package does not depend.
type Respell func(sql string) (respelled string, moved func(int32) int32)

// Decode reads what Encode wrote. respell may be nil where no stored SQL will be run or stored again.
func Decode(data []byte, respell Respell) (Object, error) {
	var stored envelope
	if err := decodeStrictly(data, &stored); err != nil {
		return nil, err
	}
	goType := objectKinds[stored.Kind]
	if goType == nil || stored.Version > encodingVersion {
		return nil, fmt.Errorf("catalog object of kind %q and version %d needs a newer qserver",
			stored.Kind, stored.Version)
	}
	object := reflect.New(goType.Elem()).Interface().(Object)
	if err := decodeStrictly(stored.Object, object); err != nil || stored.Version == encodingVersion || respell == nil {
		return object, err
	}
	switch object := object.(type) {
	case *Relation:
		object.Query.respell(respell)
	case *Function:
		object.Body.respell(respell)
	}
	return object, nil
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// TypeReference is the stored form of a type.
type TypeReference struct {
	OID types.OID `json:"oid"`
	Mod int32     `json:"mod"`
	// Fields are those of a record, or of the element of an array of them.
	Fields []FieldReference `json:"fields,omitempty"`
	// User describes a user's type, or the element of an array of it, so that no catalog is needed to read it.
	User *UserType `json:"user,omitempty"`
}

// UserType is an enum, a domain, a range or a composite type, less its fields.
type UserType struct {
	OID      types.OID         `json:"oid"`
	ArrayOID types.OID         `json:"arrayOid"`
	Name     string            `json:"name"`
	IsEnum   bool              `json:"enum,omitempty"`
	Labels   []types.EnumLabel `json:"labels,omitempty"`
	// Over is set for a domain, and Collation if it has its own.
	Over      *TypeReference  `json:"over,omitempty"`
	Collation types.Collation `json:"collation,omitempty"`
	// Ranges is set for a range or a multirange.
	Ranges *RangeReference `json:"ranges,omitempty"`
}

// FieldReference is the stored form of a record's field.
type FieldReference struct {
	Name string        `json:"name"`
	Type TypeReference `json:"type"`
}

// ReferTo returns the stored form of a type.
func ReferTo(t *types.Type) TypeReference {
	reference := TypeReference{OID: t.OID, Mod: t.Mod}
	if t.Elem != nil && t.Domain == nil {
		t = t.Elem
	}
	if d := t.Domain; d != nil {
		reference.User = &UserType{
			OID: d.OID, ArrayOID: d.ArrayOID, Name: d.Name, Over: new(ReferTo(d.Over)), Collation: d.Collation,
		}
		return reference
	}
	if Definer(t) != 0 && t.Extension == "" {
		reference.User = &UserType{
			OID: t.OID, ArrayOID: t.ArrayOID, Name: t.Name,
			IsEnum: t.Category == types.CategoryEnum, Labels: t.EnumLabels(), Ranges: referToRanges(t.Ranges),
		}
	}
	for _, field := range t.Fields {
		reference.Fields = append(reference.Fields, FieldReference{Name: field.Name, Type: ReferTo(field.Type)})
	}
	return reference
}

// Resolve returns the type that is referred to.
func (r TypeReference) Resolve() (*types.Type, error) {
	fields := make([]types.Field, len(r.Fields))
	for i, field := range r.Fields {
		fieldType, err := field.Type.Resolve()
		if err != nil {
			return nil, err
		}
		fields[i] = types.Field{Name: field.Name, Type: fieldType}
	}
	t := cmp.Or(types.ByOID(r.OID), types.OfExtension(r.OID))
	switch user := r.User; {
	case user != nil && user.Over != nil:
		over, err := user.Over.Resolve()
		if err != nil {
			return nil, err
		}
		t = types.DomainOver(over, user.OID, user.ArrayOID, user.Name)
		t.Domain.Collation = user.Collation
	case user != nil && user.Ranges != nil:
		var err error
		if t, err = user.Ranges.resolve(user.OID); err != nil {
			return nil, err
		}
	case user != nil && user.IsEnum:
		t = types.EnumOf(user.OID, user.ArrayOID, user.Name, user.Labels)
	case user != nil:
		t = types.CompositeOf(user.OID, user.ArrayOID, user.Name, fields)
	case t == nil:
		return nil, fmt.Errorf("type with OID %d is not known", r.OID)
	case len(fields) == 0:
		return t.WithMod(r.Mod), nil
	default:
		t = types.RecordOf(fields)
	}
	if t.OID != r.OID {
		return types.ArrayOf(t), nil
	}
	return t, nil
}

// columnFields is Column without its methods, so that encoding it does not recurse.
type columnFields Column

type storedColumn struct {
	columnFields
	Reference TypeReference `json:"type"`
}

// MarshalJSON implements json.Marshaler.
func (c *Column) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedColumn{columnFields(*c), ReferTo(c.Type)})
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Column) UnmarshalJSON(data []byte) error {
	var stored storedColumn
	err := decodeStrictly(data, &stored)
	if err != nil {
		return err
	}
	*c = Column(stored.columnFields)
	c.Type, err = stored.Reference.Resolve()
	return err
}
