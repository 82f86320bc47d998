package lookup

import (
	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// PinFields records the columns of the files that the call at a location reads, if the text is being stored.
func (n Names) PinFields(at int32, fields []types.Field) {
	if n.Pinning == nil {
		return
	}
	pins := lists.Map(fields, func(field types.Field) catalog.PinnedField {
		return catalog.PinnedField{Name: field.Name, Type: catalog.NameType(field.Type), Mod: field.Type.Mod}
	})
	n.Pinning.Files[at] = pins
}

// PinnedFields returns what PinFields recorded, or nil outside stored text.
func (n Names) PinnedFields(at int32) (fields []types.Field) {
	if n.Pinned == nil {
		return nil
	}
	for _, pin := range n.Pinned.Files[at] {
		fields = append(fields, types.Field{Name: pin.Name, Type: n.TypeOf(pin.Type).WithMod(pin.Mod)})
	}
	return fields
}

// ReadLiteral parses a literal. In stored text, one that reads the settings or the clock keeps its first meaning.
func (n Names) ReadLiteral(text string, t *types.Type, at int32) (types.Value, error) {
	if n.Pinned != nil {
		// One literal can be read as several types, as in BETWEEN, so each reading is stored after its type.
		for rest := string(n.Pinned.Literals[at]); rest != ""; {
			var oid, value types.Value
			oid, rest = types.CutPacked(rest)
			value, rest = types.CutPacked(rest)
			if oid.Word == int64(t.OID) {
				return value, nil
			}
		}
	}
	value, err := t.ParseText(text, n.Context.Env)
	if err == nil && n.Pinning != nil && at != tree.Nowhere &&
		function.ViaText(types.Text, t).Volatility != function.Immutable {
		n.Pinning.Literals[at] = types.AppendRecord(n.Pinning.Literals[at],
			[]types.Value{types.IntValue(int64(t.OID)), value})
		if t.IsObjectID() && value.Word >= int64(catalog.FirstUserOID) {
			n.Pinning.Objects[at] = types.OID(value.Word)
		}
	}
	return value, err
}
