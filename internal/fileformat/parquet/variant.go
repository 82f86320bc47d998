package parquet

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/apache/arrow-go/v18/parquet/variant"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/types/jsonb"
	"qserver/internal/types/jsontext"
	"qserver/internal/vector"
)

// A variant is a group of its keys (metadata), and a value. That is in a binary form (value), or shredded
// into ordinary columns (typed_value), whose elements and members are each split in the same way.
const (
	variantKeys     = "metadata"
	variantBinary   = "value"
	variantShredded = "typed_value"
)

var errVariant error = damaged("a variant is malformed")

// isSparkVariant recognizes the variants of Spark 4.0, which have no annotation but in Spark's own schema.
func (f *footer) isSparkVariant(n *node) bool {
	if len(n.children) != 2 || n.children[0].name != variantBinary || n.children[1].name != variantKeys {
		return false
	}
	described, _ := f.entry("org.apache.spark.sql.parquet.row.metadata")
	return strings.Contains(described, `ype":"variant"`) && !slices.ContainsFunc(n.children, func(child *node) bool {
		return child.defined != n.defined || len(child.children) > 0 ||
			child.failure != nil || !child.leaves[0].scalar.Type.Is(types.Bytea)
	})
}

func (s *shape) part(name string) *shape {
	if at := slices.IndexFunc(s.parts, func(part *shape) bool { return part.name == name }); at >= 0 {
		return s.parts[at]
	}
	return nil
}

// nextBinary takes the value of a variant's part, which is nil for NULL or if there is no such part.
func (c *nestedColumn) nextBinary(part *shape, repetition int32) ([]byte, error) {
	if part == nil {
		return nil, nil
	}
	if part.kind != scalarShape || !part.leaves[0].scalar.Type.Is(types.Bytea) {
		return nil, errVariant
	}
	value, err := c.next(part.leaves[0], repetition)
	if value.Null {
		return nil, err
	}
	return []byte(value.Bytes), err
}

func (c *nestedColumn) addVariant(s *shape, repetition int32) error {
	encoded, err := c.nextBinary(s.part(variantKeys), repetition)
	if err != nil {
		return err
	}
	keys, err := variant.NewMetadata(encoded)
	if err != nil {
		return errVariant
	}
	return c.addSplit(s, keys, repetition, false)
}

// addSplit adds a value that may be binary or shredded. A member that is neither is missing.
func (c *nestedColumn) addSplit(s *shape, keys variant.Metadata, repetition int32, isMember bool) error {
	encoded, err := c.nextBinary(s.part(variantBinary), repetition)
	if err != nil {
		return err
	}
	rest := variant.NullValue
	if encoded != nil {
		if rest, err = variant.NewWithMetadata(keys, encoded); err != nil {
			return errVariant
		}
	}
	shredded := s.part(variantShredded)
	if shredded != nil {
		level, err := c.level(shredded)
		if err == nil && level < shredded.defined {
			err, shredded = c.skip(shredded, repetition), nil
		}
		if err != nil {
			return err
		}
	}
	if isMember {
		if encoded == nil && shredded == nil {
			return nil
		}
		if err := c.addKey(s.name); err != nil {
			return err
		}
	}
	if shredded == nil {
		return c.addBinary(rest)
	}
	return c.addShredded(shredded, rest, keys, repetition)
}

// addShredded takes the members of an object that were not shredded from rest.
func (c *nestedColumn) addShredded(s *shape, rest variant.Value, keys variant.Metadata, repetition int32) (err error) {
	switch {
	case s.kind == structShape && (rest.Type() == variant.Object || rest.Type() == variant.Null):
		c.json.Open(jsontext.Object)
		err = c.addMembers(rest)
		for i := 0; i < len(s.parts) && err == nil; i++ {
			err = c.addSplit(s.parts[i], keys, repetition, true)
		}
	case s.kind == listShape && rest.Type() == variant.Null:
		c.json.Open(jsontext.Array)
		err = c.each(s, repetition, func(repetition int32) error {
			if s.parts[0].part(variantBinary) == nil && s.parts[0].part(variantShredded) == nil {
				return errVariant
			}
			return c.addSplit(s.parts[0], keys, repetition, false)
		})
	case s.kind == scalarShape && rest.Type() == variant.Null:
		return c.add(s, repetition)
	default:
		return errVariant
	}
	return c.close(err)
}

func (c *nestedColumn) addMembers(v variant.Value) error {
	object, _ := v.Value().(variant.ObjectValue)
	for key, member := range object.Values() {
		if err := c.addKey(key); err != nil {
			return err
		}
		if err := c.addBinary(member); err != nil {
			return err
		}
	}
	return nil
}

// addBinary adds a value that arrow-go has validated, its depth included.
func (c *nestedColumn) addBinary(v variant.Value) (err error) {
	// The numbers of a primitive follow its first byte, which names its type.
	stored := v.Bytes()[1:]
	switch value := v.Value().(type) {
	case variant.ObjectValue:
		c.json.Open(jsontext.Object)
		return c.close(c.addMembers(v))
	case variant.ArrayValue:
		c.json.Open(jsontext.Array)
		for element := range value.Values() {
			if err := c.addBinary(element); err != nil {
				return err
			}
		}
		return c.close(nil)
	case nil:
		c.json.Add(jsonb.Null)
	case bool:
		c.json.Add(jsonb.Bool(value))
	case string:
		c.json.Add(jsonb.String(value))
		err = pgerr.CheckEncoding(value)
	case []byte:
		err = c.json.addScalar(types.Bytea, types.TextValue(types.AsText(value)))
	case float32:
		err = c.json.addScalar(types.Float4, types.FloatValue(float64(value)))
	case float64:
		err = c.json.addScalar(types.Float8, types.FloatValue(value))
	case int8, int16, int32, int64:
		c.json.Add(jsonb.Number(littleEndian(stored).Decimal(0)))
	case arrow.Date32:
		err = c.addWord(scalar{Type: types.Date, interpret: dates}, int64(value))
	case arrow.Time64:
		err = c.addWord(timeScalar(schema.TimeUnitMicros, false), int64(value))
	case arrow.Timestamp:
		kind, unit := v.Type(), schema.TimeUnitMicros
		if kind == variant.TimestampNanos || kind == variant.TimestampNanosNTZ {
			unit = schema.TimeUnitNanos
			if isBetweenMicros(int64(value)) {
				c.rounded()
			}
		}
		err = c.addWord(scalar{
			Type:      timestampType(kind == variant.TimestampMicros || kind == variant.TimestampNanos),
			interpret: timestamps(unit),
		}, int64(value))
	default:
		if v.Type() == variant.UUID {
			return c.json.addScalar(types.UUID, types.TextValue(types.AsText(stored)))
		}
		c.json.Add(jsonb.Number(littleEndian(stored[1:]).Decimal(int64(stored[0]))))
	}
	return err
}

// littleEndian reads a signed integer of at most 16 bytes.
func littleEndian(stored []byte) decimal.Int128 {
	var whole [16]byte
	for i := copy(whole[:], stored); i < len(whole); i++ {
		whole[i] = byte(int8(stored[len(stored)-1]) >> 7)
	}
	return decimal.Int128{Low: binary.LittleEndian.Uint64(whole[:]), High: int64(binary.LittleEndian.Uint64(whole[8:]))}
}

func (c *nestedColumn) addWord(s scalar, word int64) error {
	v := vector.Of(s.Type, types.IntValue(word))
	if err := s.interpret(v, nil); err != nil {
		return err
	}
	return c.json.addScalar(s.Type, v.Value(0))
}
