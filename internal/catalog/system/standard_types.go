package system

import (
	"fmt"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/catalog/privilege"
	"qserver/internal/function"
	"qserver/internal/types"
)

// The views of information_schema that describe the types of columns and routines.

const (
	// modifierOffset is what PostgreSQL adds to the modifiers of strings and numerics.
	modifierOffset   = 4
	maxCharacterSize = 4
	maxValueBytes    = 1 << 30
	fullPrecision    = 6
)

// measures returns the lengths and precisions that the standard gives a type.
func measures(t *types.Type) row {
	hasMod, mod := t.Mod != types.NoMod, t.Mod-modifierOffset
	switch t.OID {
	case types.Int2.OID, types.Int4.OID, types.Int8.OID:
		return row{
			"numeric_precision": number(8 * t.Length), "numeric_precision_radix": number(2), "numeric_scale": number(0),
		}
	case types.Float4.OID, types.Float8.OID:
		return row{"numeric_precision": number(either(t.Length == 4, 24, 53)), "numeric_precision_radix": number(2)}
	case types.Numeric.OID:
		return row{
			"numeric_precision":       when(hasMod, number(mod>>16)),
			"numeric_precision_radix": number(10), "numeric_scale": when(hasMod, number(mod&0xffff)),
		}
	case types.Text.OID, types.Varchar.OID, types.Bpchar.OID:
		return row{
			"character_maximum_length": when(hasMod, number(mod)),
			"character_octet_length":   number(either(hasMod, mod*maxCharacterSize, maxValueBytes)),
		}
	case types.Bit.OID, types.Varbit.OID:
		return row{"character_maximum_length": when(hasMod, number(t.Mod))}
	case types.Date.OID:
		return row{"datetime_precision": number(0)}
	case types.Time.OID, types.TimeTZ.OID, types.Timestamp.OID, types.TimestampTZ.OID:
		return row{"datetime_precision": number(either(hasMod, t.Mod, fullPrecision))}
	case types.Interval.OID:
		_, limited, _ := strings.Cut(t.Format(), " ")
		return row{
			"datetime_precision": number(min(t.Mod&0xffff, fullPrecision)),
			"interval_type":      optional(strings.ToUpper(limited)),
		}
	}
	return row{}
}

// standardType returns data_type, and the columns under a prefix that name the type itself.
func (in *Inspector) standardType(prefix string, id types.OID) row {
	e := in.typeByID(id)
	class := either(e.element() != 0 || e.traits["typcategory"] == number(types.CategoryArray),
		"ARRAY", either(Holds(id), in.NameType(id), "USER-DEFINED"))
	return in.named(prefix, e.schema, e.name).with(row{"data_type": text(class)})
}

func (in *Inspector) standardColumn(prefix string, column *catalog.Column) row {
	return in.standardType(prefix, column.Type.OID).with(measures(column.Type)).with(row{
		"ordinal_position": number(column.ID), "is_nullable": yesOrNo(!column.NotNull),
		"dtd_identifier": text(fmt.Sprint(column.ID)),
	})
}

func standardColumns(in *Inspector, t *table) {
	for _, r := range t.tablesAndViews() {
		writable, sequences := yesOrNo(in.isWritable(r)), in.Catalog.Sequences(r.ID)
		for _, column := range r.Columns {
			if !in.rights().Owns(r) && in.rights().HeldOnColumn(r, column.ID)&privilege.OnColumns == 0 {
				continue
			}
			isGenerated := column.Generated != nil
			described := in.namedTable(r).with(in.standardColumn("udt", column)).with(row{
				"column_name": text(column.Name), "is_self_referencing": yesOrNo(false),
				"is_identity":    yesOrNo(column.Identity != 0),
				"identity_cycle": yesOrNo(false),
				"is_generated":   text(either(isGenerated, "ALWAYS", "NEVER")), "is_updatable": writable,
			})
			if collation := column.EffectiveCollation(); collation != "" && collation != types.DefaultCollation {
				name := in.collationName(collation)
				described.with(in.named("collation", name.Parent, name.Text))
			}
			if domain := in.domainOf(column.Type); domain != nil {
				described.with(in.named("domain", domain.Schema, domain.Name))["is_nullable"] = yesOrNo(
					!column.NotNull && !domain.Value.NotNull)
			}
			if source := column.Source(); source != nil {
				sql, _, err := in.Server.Expression(source, r, column, false)
				described[either(isGenerated, "generation_expression", "column_default")] = t.text(sql, err)
			}
			for _, s := range sequences {
				if !s.IsIdentity || s.Column != column.ID {
					continue
				}
				described["identity_generation"] = text(either(column.Identity == catalog.IdentityAlways,
					"ALWAYS", "BY DEFAULT"))
				described.with(sequenceLimits(s, "identity_start", "identity_minimum",
					"identity_maximum", "identity_increment", "identity_cycle"))
			}
			t.add(described)
		}
	}
}

func columnTypeUsage(in *Inspector, t *table) {
	for _, r := range t.tablesAndViews() {
		for _, column := range r.Columns {
			e := in.typeByID(column.Type.OID)
			t.add(in.namedTable(r).with(in.named("udt", e.schema, e.name)).with(row{"column_name": text(column.Name)}))
		}
	}
}

func elementTypes(in *Inspector, t *table) {
	for _, r := range t.tablesAndViews() {
		for _, column := range r.Columns {
			if column.Type.IsArray() {
				t.add(in.named("object", r.Schema, r.Name).with(in.standardType("udt", column.Type.Elem.OID)).with(row{
					"object_type": text("TABLE"), "collection_type_identifier": text(fmt.Sprint(column.ID)),
					"dtd_identifier": text(fmt.Sprint("a", column.ID)),
				}))
			}
		}
	}
}

func standardTypes(in *Inspector, t *table) {
	for _, r := range t.shown(catalog.CompositeType) {
		t.add(in.named("user_defined_type", r.Schema,
			r.Name).with(row{"user_defined_type_category": text("STRUCTURED"), "is_instantiable": yesOrNo(true)}))
	}
}

func standardAttributes(in *Inspector, t *table) {
	for _, r := range t.shown(catalog.CompositeType) {
		for _, column := range r.Columns {
			t.add(in.named("udt", r.Schema, r.Name).with(in.standardColumn("attribute_udt", column)).with(row{
				"attribute_name": text(column.Name), "is_derived_reference_attribute": yesOrNo(false),
			}))
		}
	}
}

func (in *Inspector) specificName(r *routine) row {
	return in.named("specific", r.schema, fmt.Sprint(r.name, "_", r.id))
}

func standardRoutines(in *Inspector, t *table) {
	for _, r := range t.routines() {
		if !in.concerns(in.secured(r)) {
			continue
		}
		isSQL, isProcedure := r.language() == catalog.SQL, r.kindLetter() == 'p'
		result := either(isProcedure, row{}, in.standardType("type_udt", r.result))
		t.add(in.specificName(r).with(in.named("routine", r.schema,
			r.name)).with(result).with(row{
			"routine_type": when(r.kindLetter() == 'f' || isProcedure,
				text(either(isProcedure, "PROCEDURE", "FUNCTION"))),
			"dtd_identifier": when(!isProcedure, text("0")),
			"routine_body":   text(either(isSQL, "SQL", "EXTERNAL")), "routine_definition": text(r.source()),
			"external_language": text(strings.ToUpper(r.language().String())),
			"parameter_style":   text("GENERAL"), "is_deterministic": yesOrNo(r.entry.Volatility == function.Immutable),
			"sql_data_access":      text("MODIFIES"),
			"is_null_call":         when(!isProcedure, yesOrNo(!r.entry.SeesNulls)),
			"schema_level_routine": yesOrNo(true), "max_dynamic_result_sets": number(0),
			"security_type": text(either(r.isSecurityDefiner(), "DEFINER", "INVOKER")),
			"as_locator":    yesOrNo(false), "is_udt_dependent": yesOrNo(false),
		}))
	}
}

func standardParameters(in *Inspector, t *table) {
	for _, r := range t.routines() {
		if !in.concerns(in.secured(r)) {
			continue
		}
		for i, p := range r.parameters() {
			mode := either(p.mode.IsInput(), "IN", "") + either(p.mode.IsOutput(), "OUT", "")
			// PostgreSQL shows a default only to the function's owner.
			preset := when(in.rights().Inherits(in.ownerOf(r.id)), t.text(in.defaultText(r, p)))
			t.add(in.specificName(r).with(in.standardType("udt", p.t)).with(row{
				"ordinal_position": number(i + 1), "parameter_mode": text(mode), "is_result": yesOrNo(false),
				"parameter_default": preset,
				"as_locator":        yesOrNo(false), "parameter_name": optional(p.name),
				"dtd_identifier": text(fmt.Sprint(i + 1)),
			}))
		}
	}
}
