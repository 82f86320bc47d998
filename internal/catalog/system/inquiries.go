package system

import (
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func registerInquiries(r *function.Registry) {
	for _, t := range types.Builtins() {
		if t.IsObjectID() && !t.Is(types.RegConfig) && !t.Is(types.RegDictionary) {
			describe(r, "to_"+t.Name, t, lookUp(t), types.Text)
		}
	}
	registerVisibility(r)
	registerComments(r)
	registerDescriptions(r)
	registerSizes(r)
	describe(r, "pg_partition_root", types.RegClass, partitionRoot, types.RegClass).Volatility = function.Immutable
	list(r, "pg_partition_ancestors", fields("relid regclass"), partitionAncestors, types.RegClass).Volatile()
	list(r, "pg_partition_tree", fields("relid regclass", "parentrelid regclass", "isleaf bool", "level int4"),
		partitionTree, types.RegClass).Volatile()
	describe(r, "pg_relation_is_publishable", types.Bool, func(in *Inspector, args []types.Value) (types.Value, error) {
		table := in.relation(idOf(args[0]))
		return when(table != nil,
			flag(table != nil && isTable(table) && !Holds(table.ID) && !in.Catalog.IsTemporary(table))), nil
	}, types.RegClass)
	list(r, "pg_get_keywords",
		fields("word text", "catcode char", "barelabel bool", "catdesc text", "baredesc text"), keywords)
	list(r, "pg_options_to_table", fields("option_name text", "option_value text"),
		splitOptions, types.ArrayOf(types.Text))
	expand := list(r, InformationSchema.Name+"._pg_expandarray",
		fields("x anyelement", "n int4"), numberElements, types.AnyArray)
	expand.Volatility, expand.ResultOf = function.Immutable, func(args []*types.Type) *types.Type {
		return types.RecordOf([]types.Field{{Name: "x", Type: args[0].Elem.Base()}, {Name: "n", Type: types.Int4}})
	}
}

// fields takes each as a name and a built-in type.
func fields(definitions ...string) []types.Field {
	return each(definitions, func(definition string) types.Field {
		name, t, _ := strings.Cut(definition, " ")
		return types.Field{Name: name, Type: types.ByName(t)}
	})
}

// lookUp implements to_regclass and its like.
func lookUp(t *types.Type) describer {
	return func(in *Inspector, args []types.Value) (types.Value, error) {
		id, err := t.ParseText(args[0].Bytes, in.Context.Env)
		if err == nil || pgerr.Is(err, pgerr.SyntaxError) || pgerr.Is(err, pgerr.FeatureNotSupported) {
			return id, err
		}
		return null, nil
	}
}

// inquiry answers a question about the object with an ID.
type inquiry func(in *Inspector, id types.OID) types.Value

func (ask inquiry) describe(in *Inspector, args []types.Value) (types.Value, error) {
	return ask(in, idOf(args[0])), nil
}

func registerVisibility(r *function.Registry) {
	// No user can make an object of these kinds, and pg_catalog is always searched.
	var builtIn inquiry = func(_ *Inspector, id types.OID) types.Value { return when(Holds(id), yes) }
	for name, ask := range map[string]inquiry{
		"pg_table_is_visible": func(in *Inspector, id types.OID) types.Value {
			relation := in.relation(id)
			// Tools list the tables that are visible. Only pg_dump needs to see those of frozen buckets.
			return when(relation != nil,
				flag(relation != nil && relation.PartOf == 0 && in.isVisible(relation.Identity().Name)))
		},
		"pg_type_is_visible": func(in *Inspector, id types.OID) types.Value {
			e := in.typeByID(id)
			return when(e != nil, flag(e != nil && in.isTypeVisible(e)))
		},
		"pg_function_is_visible": func(in *Inspector, id types.OID) types.Value {
			f := in.routineByID(id)
			return when(f != nil, flag(f != nil && in.isRoutineVisible(f)))
		},
		"pg_operator_is_visible": isMemberVisible, "pg_opclass_is_visible": isMemberVisible,
		"pg_collation_is_visible": collationIsVisible, "pg_conversion_is_visible": builtIn,
		"pg_ts_config_is_visible": builtIn,
		"pg_opfamily_is_visible":  isMemberVisible, "pg_ts_dict_is_visible": builtIn,
		"pg_ts_parser_is_visible": builtIn, "pg_ts_template_is_visible": builtIn,
		"pg_is_other_temp_schema": func(in *Inspector, id types.OID) types.Value {
			return flag(in.isOthersTemporary(id))
		},
	} {
		describe(r, name, types.Bool, ask.describe, types.Oid)
	}
	registerCollationFor(r)
	describe(r, "pg_my_temp_schema", types.Oid, func(in *Inspector, _ []types.Value) (types.Value, error) {
		if own, err := in.schema("pg_temp"); err == nil {
			return number(own.ID), nil
		}
		return number(0), nil
	})
}

func registerComments(r *function.Registry) {
	inCatalog := func(in *Inspector, args []types.Value) (types.Value, error) {
		class := Objects().Relation(Schema.ID, args[1].Bytes)
		if class == nil {
			return null, nil
		}
		return in.description(address{class.ID, idOf(args[0]), 0}), nil
	}
	describe(r, "obj_description", types.Text, inCatalog, types.Oid, types.Name)
	describe(r, "shobj_description", types.Text, sharedDescription, types.Oid, types.Name)
	describe(r, "obj_description", types.Text, inquiry(func(in *Inspector, id types.OID) types.Value {
		return in.description(in.addressOf(id))
	}).describe, types.Oid)
	describe(r, "col_description", types.Text, func(in *Inspector, args []types.Value) (types.Value, error) {
		column := catalog.ColumnID(args[1].Word)
		return when(int64(column) == args[1].Word, in.description(relationAddress(idOf(args[0]), column))), nil
	}, types.Oid, types.Int4)
}

// registerSizes counts a key's index with its table, in whose files it lies.
func registerSizes(r *function.Registry) {
	var size inquiry = func(in *Inspector, id types.OID) types.Value {
		relation := in.relation(id)
		if relation == nil {
			return null
		}
		_, bytes := in.extent(relation)
		return number(bytes)
	}
	for _, name := range []string{"pg_relation_size", "pg_table_size", "pg_total_relation_size"} {
		describe(r, name, types.Int8, size.describe, types.RegClass).Volatile()
	}
	describe(r, "pg_relation_size", types.Int8, func(in *Inspector, args []types.Value) (types.Value, error) {
		switch args[1].Bytes {
		case "main":
			return size.describe(in, args)
		case "fsm", "vm", "init":
			return when(in.relation(idOf(args[0])) != nil, number(0)), nil
		}
		return null, pgerr.New(pgerr.InvalidParameterValue, "invalid fork name").
			WithHint(`Valid fork names are "main", "fsm", "vm", and "init".`)
	}, types.RegClass, types.Text).Volatile()
	var nothing inquiry = func(in *Inspector, id types.OID) types.Value {
		return when(in.relation(id) != nil, number(0))
	}
	describe(r, "pg_indexes_size", types.Int8, nothing.describe, types.RegClass).Volatile()
	// No scan is counted, as in PostgreSQL without track_counts.
	describe(r, "pg_stat_get_numscans", types.Int8, constant(number(0)), types.Oid)
}

func constant(value types.Value) describer {
	return func(*Inspector, []types.Value) (types.Value, error) { return value, nil }
}

var keywordCategories = map[parser.KeywordCategory]string{
	parser.Unreserved: "unreserved", parser.ColumnName: "unreserved (cannot be function or type name)",
	parser.TypeOrFunctionName: "reserved (can be function or type name)", parser.Reserved: "reserved",
}

func keywords(*Inspector, []types.Value) (values []types.Value, _ error) {
	for _, k := range parser.Keywords() {
		values = append(values, text(k.Word), number(k.Category), flag(k.BareLabel),
			text(keywordCategories[k.Category]), text(either(k.BareLabel, "can be bare label", "requires AS")))
	}
	return values, nil
}

func elements(array types.Value) []types.Value {
	var decoded types.Array
	decoded.Decode(array)
	return decoded.Elems
}

func splitOptions(_ *Inspector, args []types.Value) (values []types.Value, _ error) {
	for _, option := range elements(args[0]) {
		name, value, hasValue := strings.Cut(option.Bytes, "=")
		values = append(values, text(name), when(hasValue, text(value)))
	}
	return values, nil
}

func numberElements(_ *Inspector, args []types.Value) (values []types.Value, _ error) {
	for i, element := range elements(args[0]) {
		values = append(values, element, number(i+1))
	}
	return values, nil
}
