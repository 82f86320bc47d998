package partition

import (
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"qserver/internal/catalog"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
)

// AutoBound returns the bound of the partition that AUTO makes for a key, or nil for a key that lies in no unit. It
// may overlap partitions that were made by hand, or under another unit: see Narrowed.
func (m *Map) AutoBound(key types.Value) (*catalog.Bound, error) {
	if m.strategy == catalog.ByList {
		return &catalog.Bound{
			Parent: m.Table.ID, Name: "p" + escaped(key, m.KeyTypes[0]), Values: types.AppendPacked(nil, key),
		}, nil
	}
	from, to, found, err := m.unitAround(key)
	if !found || err != nil {
		return nil, err
	}
	return m.rangeBound(from, to), nil
}

// Narrowed returns the part of an AutoBound that lies around its key and in no partition. The key is in none.
func (m *Map) Narrowed(bound *catalog.Bound, key types.Value) *catalog.Bound {
	if m.strategy == catalog.ByList {
		return bound
	}
	from, to, at := positionOf(bound.From), positionOf(bound.To), wordPosition(key.Word)
	if before := m.entries.Floor(at); before != nil && m.compare(before.to, from) > 0 {
		from = before.to
	}
	for next := range m.entries.From(at) {
		if m.compare(next, to) < 0 {
			to = next
		}
		break
	}
	return m.rangeBound(from, to)
}

func (m *Map) rangeBound(from, to position) *catalog.Bound {
	t, name := m.KeyTypes[0], fmt.Sprintf("p%d", from.word())
	if IsTime(t) {
		name = datetime.ToTime(from.word() * microsPerWord(t)).UTC().Format("p20060102150405")
	}
	return &catalog.Bound{
		Parent: m.Table.ID, Name: strings.ReplaceAll(name, "-", "_"), From: from.limits(), To: to.limits(),
	}
}

// escaped spells a value in letters, digits and underscores. Equal values are spelled alike, and no others.
func escaped(value types.Value, t *types.Type) string {
	switch {
	case value.Null:
		return "_null"
	case t.Rep == types.RepNumeric:
		value = types.NumericValue(value.Decimal().Trim())
	case t.Rep == types.RepFloat && value.Float() == 0:
		value = types.FloatValue(0)
	case t.Is(types.Bpchar):
		value = types.TextValue(strings.TrimRight(value.Bytes, " "))
	case t.Rep != types.RepFloat && !t.EqualIsIdentical():
		return fmt.Sprintf("_h%x", xxh3.Hash128(t.AppendKey(nil, value)).Bytes())
	}
	var name strings.Builder
	for _, c := range []byte(t.FormatText(value, types.DefaultEnv())) {
		if (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') {
			name.WriteByte(c)
		} else {
			fmt.Fprintf(&name, "_%02x", c)
		}
	}
	return name.String()
}
