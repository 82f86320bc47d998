package system

import (
	"fmt"
	"slices"
	"strings"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// routine is a row of pg_proc or pg_operator.
type routine struct {
	id, schema types.OID
	name       string
	args       []types.OID
	result     types.OID
	// entry is empty for the input or output function of a type, which is only listed.
	entry   *function.Function
	outputs []types.Field
	// declared is set for a user's function.
	declared *catalog.Function
}

// firstUnrecordedOID starts a range that PostgreSQL leaves unused, for the functions and casts that have no recorded ID.
const firstUnrecordedOID types.OID = 14000

type routineIndex struct {
	functions, operators []*routine
	byID                 map[types.OID]*routine
	byName               map[string][]*routine
}

type routinesKey struct{ isUsers bool }

func newRoutineIndex() *routineIndex {
	return &routineIndex{byID: map[types.OID]*routine{}, byName: map[string][]*routine{}}
}

func builtinRoutines() *routineIndex {
	return catalog.Derived(Objects(), routinesKey{}, indexBuiltinRoutines)
}

func (x *routineIndex) add(r *routine) {
	x.functions, x.byID[r.id], x.byName[r.name] = append(x.functions, r), r, append(x.byName[r.name], r)
}

func indexBuiltinRoutines() *routineIndex {
	index := newRoutineIndex()
	ids, typeFunctions := recordedRoutines()
	next := firstUnrecordedOID
	for _, f := range Functions().All() {
		r := newRoutine(f)
		if r.id = ids[fmt.Sprint(r.name, r.args)]; r.id == 0 || index.byID[r.id] != nil {
			r.id, next = next, next+1
		}
		if f.Kind == function.Operator {
			index.operators = append(index.operators, r)
		} else {
			index.add(r)
		}
	}
	for _, r := range typeFunctions {
		if index.byID[r.id] == nil {
			index.add(r)
		}
	}
	return index
}

// recordedRoutines returns PostgreSQL's IDs by signature, and the functions that pg_type names.
func recordedRoutines() (ids map[string]types.OID, typeFunctions []*routine) {
	named := map[types.OID]bool{domainInput: true, domainReceive: true, enumInput: true, enumOutput: true, enumReceive: true, enumSend: true}
	for _, e := range builtinTypes().all {
		for _, column := range strings.Fields("typinput typoutput typreceive typsend typmodin typmodout typanalyze typsubscript") {
			named[idOf(e.traits[column])] = true
		}
	}
	ids = map[string]types.OID{}
	_, functions := readFacts("pg_proc")
	for _, cells := range functions {
		r := &routine{
			id: recordedID(cells[0]), schema: Schema.ID, name: cells[1], args: each(strings.Fields(cells[2]), recordedID),
			result: recordedID(cells[3]), entry: &function.Function{},
		}
		if ids[fmt.Sprint(r.name, r.args)] = r.id; named[r.id] {
			typeFunctions = append(typeFunctions, r)
		}
	}
	_, operators := readFacts("pg_operator")
	for _, cells := range operators {
		ids[fmt.Sprint(cells[1], each(either(cells[2] == "0", cells[3:], cells[2:]), recordedID))] = recordedID(cells[0])
	}
	return ids, typeFunctions
}

// The functions that every enum type has.
const (
	enumInput   types.OID = 3506
	enumOutput  types.OID = 3507
	enumReceive types.OID = 3532
	enumSend    types.OID = 3533
)

func newRoutine(f *function.Function) *routine {
	r := &routine{schema: Schema.ID, name: f.Name, args: each(f.Args, func(t *types.Type) types.OID { return t.OID }), result: types.Record.OID, entry: f}
	if name, ok := strings.CutPrefix(f.Name, InformationSchema.Name+"."); ok {
		r.schema, r.name = InformationSchema.ID, name
	}
	if last := len(f.Args) - 1; f.IsVariadic && f.Args[last].ArrayOID != 0 {
		r.args[last] = f.Args[last].ArrayOID
	}
	if f.Result != nil {
		r.result, r.outputs = f.Result.DeclaredOID(), f.Result.Fields
	}
	return r
}

func (r *routine) argumentName(i int) string {
	if i < len(r.entry.ArgNames) {
		return r.entry.ArgNames[i]
	}
	return ""
}

func (r *routine) isVariadicAt(i int) bool { return r.entry.IsVariadic && i == len(r.args)-1 }

func (n Namer) routines() []*routine {
	return slices.Concat(builtinRoutines().functions, n.userRoutines().functions)
}

func (n Namer) routineByID(id types.OID) *routine {
	return either(Holds(id), builtinRoutines, n.userRoutines)().byID[id]
}

func (n Namer) routinesNamed(name string) []*routine {
	return slices.Concat(builtinRoutines().byName[name], n.userRoutines().byName[name])
}

// routinesIn returns the functions of a name in some schemas, but for those that an earlier one hides.
func (n Namer) routinesIn(text string) (found []*routine, err error) {
	parts, err := SplitName(text)
	if err != nil {
		return nil, err
	}
	schemas, name, err := n.searched(parts)
	// A schema that does not exist has no functions.
	if err != nil && !pgerr.Is(err, pgerr.InvalidSchemaName) {
		return nil, err
	}
	for _, schema := range schemas {
		for _, r := range n.routinesNamed(name) {
			if r.schema == schema.ID && !slices.ContainsFunc(found, func(earlier *routine) bool { return slices.Equal(earlier.args, r.args) }) {
				found = append(found, r)
			}
		}
	}
	return found, nil
}

func (n Namer) visibleRoutines(name string) []*routine {
	found, _ := n.routinesIn(parser.QuoteIdentifier(name))
	return found
}

func noSuchFunction(text string) error {
	return pgerr.New(pgerr.UndefinedFunction, `function "%s" does not exist`, text)
}

// FindFunction reads a regproc.
func (n Namer) FindFunction(text string) (types.OID, error) {
	switch found, err := n.routinesIn(text); {
	case err != nil:
		return 0, err
	case len(found) == 0:
		return 0, noSuchFunction(text)
	case len(found) > 1:
		return 0, pgerr.New(pgerr.AmbiguousFunction, `more than one function named "%s"`, text)
	default:
		return found[0].id, nil
	}
}

// NameFunction writes a regproc.
func (n Namer) NameFunction(id types.OID) string {
	r := n.routineByID(id)
	if r == nil {
		return ""
	}
	return n.written(r.schema, r.name, slices.Equal(n.visibleRoutines(r.name), []*routine{r}))
}

// FindProcedure reads a regprocedure.
func (n Namer) FindProcedure(text string) (types.OID, error) {
	name, written, err := parser.SplitSignature(text)
	if err != nil {
		return 0, err
	}
	args := make([]types.OID, len(written))
	for i, arg := range written {
		if args[i], err = n.FindType(arg); err != nil {
			return 0, err
		}
	}
	found, err := n.routinesIn(name)
	if i := slices.IndexFunc(found, func(r *routine) bool { return slices.Equal(r.args, args) }); i >= 0 {
		return found[i].id, nil
	}
	return 0, either(err != nil, err, noSuchFunction(text))
}

func (n Namer) isRoutineVisible(r *routine) bool {
	return slices.Contains(n.visibleRoutines(r.name), r)
}

// SpellFunction returns the name by which SQL calls a function, or "" if there is none with the ID.
func (n Namer) SpellFunction(id types.OID) string {
	if r := n.routineByID(id); r != nil {
		return n.written(r.schema, r.name, n.isRoutineVisible(r))
	}
	return ""
}

// NameProcedure writes a regprocedure.
func (n Namer) NameProcedure(id types.OID) string {
	if r := n.routineByID(id); r != nil {
		return n.SpellFunction(id) + "(" + strings.Join(each(r.args, n.NameType), ",") + ")"
	}
	return ""
}

// routineDefiner differs from a definer in that its text may be empty, as a list of no arguments is.
type routineDefiner func(*Inspector, *routine) (string, error)

func (define routineDefiner) describe(in *Inspector, args []types.Value) (types.Value, error) {
	r := in.routineByID(idOf(args[0]))
	if r == nil {
		return null, nil
	}
	sql, err := define(in, r)
	return text(sql), err
}

func (in *Inspector) resultText(r *routine) string {
	return either(r.entry.Kind == function.SetReturning, "SETOF ", "") + in.NameType(r.result)
}

func (in *Inspector) argumentsText(r *routine, withDefaults bool) (string, error) {
	var texts []string
	for i, p := range r.parameters() {
		sql := modeWords[p.mode] + strings.TrimPrefix(quoteIfAny(p.name)+" "+in.NameType(p.t), " ")
		if withDefaults && i < len(r.args) && i >= len(r.args)-len(r.entry.Defaults) {
			value, err := in.defaultText(r, i)
			if err != nil {
				return "", err
			}
			sql += " DEFAULT " + value
		}
		texts = append(texts, sql)
	}
	return strings.Join(texts, ", "), nil
}

var modeWords = map[byte]string{'v': "VARIADIC ", 'o': "OUT "}

func (in *Inspector) defaultText(r *routine, arg int) (string, error) {
	t := in.Type(r.args[arg])
	switch value := r.entry.Defaults[arg-len(r.args)+len(r.entry.Defaults)]; {
	case r.declared != nil:
		sql, _, err := in.Server.Expression(r.declared.Inputs[arg].Default, &catalog.Relation{}, &catalog.Column{Type: t}, false)
		return sql, err
	case value == function.NullDefault:
		return "NULL::" + in.SpellType(t), nil
	case t.IsInteger() || t.Is(types.Bool):
		return value, nil
	default:
		return parser.QuoteLiteral(value) + "::" + in.SpellType(t), nil
	}
}
