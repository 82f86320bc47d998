package ddl

import (
	"cmp"
	"math"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (c *Context) createSequence(create *pg.CreateSeqStmt) error {
	named, existing, err := c.newRelation(create.Sequence, catalog.SequenceRelation)
	switch {
	case err != nil:
		return err
	case existing != nil && create.IfNotExists:
		c.skip(pgerr.DuplicateTable, existing.Identity().Name.Taken())
		return nil
	}
	return c.configureSequence(&catalog.Sequence{ID: named.ID, Schema: named.Schema, Name: named.Name}, create.Options)
}

func (c *Context) alterSequence(alter *pg.AlterSeqStmt) error {
	named, err := c.alteredRelation(alter.Sequence, alter.MissingOk)
	if named == nil {
		return err
	}
	sequence, ok := c.Names.Catalog.Object(named.ID).(*catalog.Sequence)
	if !ok {
		return named.CannotOpen()
	}
	return c.configureSequence(new(*sequence), alter.Options)
}

// namedOptions are the options of a statement, by name. One without a value, as in NO MAXVALUE, asks for the default.
type namedOptions map[string]option.Option

func readOptions(nodes []*pg.Node) (namedOptions, error) { return option.ByName(nodes) }

func (o namedOptions) has(name string) bool { return o[name].DefElem != nil }

// read sets a number to its option's value. It takes the fallback if the option has none, or is absent and reset is
// set.
func (o namedOptions) read(name string, number *int64, fallback int64, reset bool) error {
	if o[name].GetArg() == nil {
		if reset || o.has(name) {
			*number = fallback
		}
		return nil
	}
	text, err := o[name].Text()
	if err != nil {
		return err
	}
	value, err := types.Int8.ParseText(text, nil)
	*number = value.Word
	return err
}

func badSequence(format string, args ...any) error {
	return pgerr.New(pgerr.InvalidParameterValue, format, args...)
}

// configureSequence applies options to a copy of a sequence, or to a new one, which has no counter yet, and puts it.
func (c *Context) configureSequence(s *catalog.Sequence, nodes []*pg.Node) error {
	options, err := readOptions(nodes)
	if err != nil {
		return err
	}
	for name, words := range map[string]string{
		"sequence_name": "SEQUENCE NAME", "logged": "LOGGED", "unlogged": "UNLOGGED",
	} {
		if options.has(name) && !s.IsIdentity {
			return options[name].Fail(pgerr.SyntaxError, "invalid sequence option %s", words)
		}
	}
	isNew := s.Counter == 0
	if options.has("cycle") {
		s.Cycle = options["cycle"].Arg.GetBoolean().GetBoolval()
	}
	if err := c.setRange(s, options, isNew); err != nil {
		return err
	}
	if err := c.setStart(s, options, isNew); err != nil {
		return err
	}
	if err := options.read("cache", &s.Cache, 1, isNew); err != nil || s.Cache <= 0 {
		return cmp.Or(err, badSequence("CACHE (%d) must be greater than zero", s.Cache))
	}
	if options.has("owned_by") {
		if err := c.setOwner(s, names.Strings(options["owned_by"].Arg.GetList().Items)); err != nil {
			return err
		}
	}
	return c.put(s)
}

func integerRange(id types.OID) (least, greatest int64) {
	greatest = math.MaxInt64 >> (64 - 8*types.ByOID(id).Length)
	return -greatest - 1, greatest
}

// setRange sets a sequence's type, increment and bounds.
func (c *Context) setRange(s *catalog.Sequence, options namedOptions, isNew bool) error {
	s.Type = cmp.Or(s.Type, types.Int8.OID)
	// Bounds that were those of the old type become those of the new one.
	least, greatest := integerRange(s.Type)
	resetMin, resetMax := options.has("as") && s.Min == least, options.has("as") && s.Max == greatest
	if options.has("as") {
		t, err := c.Session.Binder().TypeName(options["as"].Arg.GetTypeName())
		if err != nil || !t.IsInteger() {
			return cmp.Or(err, badSequence("sequence type must be smallint, integer, or bigint"))
		}
		s.Type = t.OID
	}
	if err := options.read("increment", &s.Increment, 1, isNew); err != nil || s.Increment == 0 {
		return cmp.Or(err, badSequence("INCREMENT must not be zero"))
	}
	least, greatest = integerRange(s.Type)
	defaultMin, defaultMax := int64(1), int64(-1)
	if s.Increment < 0 || resetMin {
		defaultMin = least
	}
	if s.Increment > 0 || resetMax {
		defaultMax = greatest
	}
	switch err := cmp.Or(options.read("maxvalue", &s.Max, defaultMax, isNew ||
		resetMax), options.read("minvalue", &s.Min, defaultMin, isNew || resetMin)); {
	case err != nil:
		return err
	case s.Max < least || s.Max > greatest:
		return badSequence("MAXVALUE (%d) is out of range for sequence data type %s", s.Max, types.ByOID(s.Type))
	case s.Min < least || s.Min > greatest:
		return badSequence("MINVALUE (%d) is out of range for sequence data type %s", s.Min, types.ByOID(s.Type))
	case s.Min >= s.Max:
		return badSequence("MINVALUE (%d) must be less than MAXVALUE (%d)", s.Min, s.Max)
	}
	return nil
}

// setStart sets where a sequence starts, and gives it a new counter if it starts now.
func (c *Context) setStart(s *catalog.Sequence, options namedOptions, isNew bool) error {
	first := s.Min
	if s.Increment < 0 {
		first = s.Max
	}
	if err := cmp.Or(options.read("start", &s.Start, first, isNew),
		options.read("restart", &s.First, s.Start, isNew)); err != nil {
		return err
	}
	position := s.First
	if isNew || options.has("restart") {
		s.Counter = c.Store.NewOID()
	} else {
		position = c.Store.Position(s).Last
	}
	check := func(word string, value int64) error {
		switch {
		case value < s.Min:
			return badSequence("%s value (%d) cannot be less than MINVALUE (%d)", word, value, s.Min)
		case value > s.Max:
			return badSequence("%s value (%d) cannot be greater than MAXVALUE (%d)", word, value, s.Max)
		}
		return nil
	}
	return cmp.Or(check("START", s.Start), check("RESTART", position))
}

// setOwner carries out OWNED BY.
func (c *Context) setOwner(s *catalog.Sequence, parts []string) (err error) {
	var table types.OID
	var column catalog.ColumnID
	if strings.Join(parts, ".") != "none" {
		if table, column, err = c.findOwner(s, parts); err != nil {
			return err
		}
	}
	if s.IsIdentity {
		return pgerr.New(pgerr.FeatureNotSupported, "cannot change ownership of identity sequence").
			WithDetail(`Sequence "%s" is linked to table "%s".`, s.Name, c.relation(s.Table).Name)
	}
	s.Table, s.Column = table, column
	return nil
}

func (c *Context) findOwner(s *catalog.Sequence, parts []string) (types.OID, catalog.ColumnID, error) {
	last := len(parts) - 1
	if last == 0 {
		return 0, 0, pgerr.New(pgerr.SyntaxError, "invalid OWNED BY option").
			WithHint("Specify OWNED BY table.column or OWNED BY NONE.")
	}
	table, err := c.Names.ExistingDotted(parts[:last])
	switch {
	case err != nil:
		return 0, 0, err
	case !isTable(table) && table.Kind != catalog.View:
		return 0, 0, wrongKind(table, `sequence cannot be owned by relation "%s"`)
	case c.ownerID(table) != c.presentOrFutureOwner(s):
		return 0, 0, pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			"sequence must have same owner as table it is linked to")
	case table.Schema != s.Schema:
		return 0, 0, pgerr.New(pgerr.ObjectNotInPrerequisiteState,
			"sequence must be in same schema as table it is linked to")
	}
	column, err := table.ExistingColumn(parts[last])
	if err != nil {
		return 0, 0, err
	}
	return table.ID, column.ID, nil
}

// addSequence makes the sequence of a serial or identity column, and the default that draws from it.
func (c *Context) addSequence(
	table *catalog.Relation, column *catalog.Column, s *catalog.Sequence, nodes []*pg.Node,
) error {
	options, err := readOptions(nodes)
	switch {
	case err != nil:
		return err
	case options.has("as"):
		return options["as"].Fail(pgerr.SyntaxError, "conflicting or redundant options")
	case !column.Type.IsInteger():
		return errIdentityType
	}
	s.ID, s.Schema, s.Type = c.Store.NewOID(), table.Schema, column.Type.OID
	s.Table, s.Column, s.IsIdentity = table.ID, column.ID, column.Identity != 0
	s.Name = chooseName(table.Name, []string{column.Name}, "seq", c.relationNameTaken(table.Schema))
	if options.has("sequence_name") {
		parts := names.Strings(options["sequence_name"].Arg.GetList().Items)
		s.Name = parts[len(parts)-1]
		if len(parts) > 1 && c.Names.Schema(parts[len(parts)-2]) != c.Names.Catalog.SchemaByID(table.Schema) {
			return pgerr.New(pgerr.ObjectNotInPrerequisiteState,
				"sequence must be in same schema as table it is linked to")
		}
	}
	if err := c.configureSequence(s, nodes); err != nil {
		return err
	}
	return c.setNextvalDefault(column, s)
}

var errIdentityType = badSequence("identity column type must be smallint, integer, or bigint")

func (c *Context) setNextvalDefault(column *catalog.Column, s *catalog.Sequence) (err error) {
	name := &pg.TypeCast{
		Arg:      pg.MakeAConstStrNode(c.Names.Spell(catalog.AsRelation(s)), -1),
		TypeName: systemTypeName(types.RegClass),
	}
	call := pg.MakeFuncCallNode(systemName("nextval"), []*pg.Node{{Node: &pg.Node_TypeCast{TypeCast: name}}}, -1)
	column.Default, err = c.definer().StoreDefault(call, column)
	return err
}

// identitySequence returns the sequence of an identity column.
func identitySequence(objects *catalog.Catalog, table *catalog.Relation, column *catalog.Column) *catalog.Sequence {
	for _, id := range column.Default.AppendDependencies(nil) {
		if s, ok := objects.Object(id).(*catalog.Sequence); ok {
			return s
		}
	}
	panic("identity column " + column.Name + " of " + table.Name + " has no sequence")
}
