package system

import (
	"cmp"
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
	// entry is empty for a function that is only listed, because a catalog such as pg_type or pg_cast names it.
	entry   *function.Function
	outputs []types.Field
	// declared is set for a user's function.
	declared *catalog.Function
}

// firstUnrecordedOID starts a range that PostgreSQL leaves unused, for the functions that have no recorded ID.
const firstUnrecordedOID types.OID = 14000

type routineIndex struct {
	functions, operators []*routine
	byID                 map[types.OID]*routine
	byName               map[string][]*routine
}

type routinesKey struct{}

func builtinRoutines() *routineIndex {
	return catalog.Derived(Objects(), routinesKey{}, indexBuiltinRoutines)
}

func (x *routineIndex) add(r *routine) {
	x.functions, x.byID[r.id], x.byName[r.name] = append(x.functions, r), r, append(x.byName[r.name], r)
}

func indexBuiltinRoutines() *routineIndex {
	index := &routineIndex{byID: map[types.OID]*routine{}, byName: map[string][]*routine{}}
	ids, recordedFunctions := recordedRoutines()
	next := firstUnrecordedOID
	for _, f := range Functions().All() {
		r := newRoutine(f)
		r.id = ids[fmt.Sprint(r.name, r.args)]
		if r.id == 0 || index.byID[r.id] != nil {
			r.id, next = next, next+1
		}
		if f.Kind == function.Operator {
			index.operators = append(index.operators, r)
		} else {
			index.add(r)
		}
	}
	named := namedFunctions(index)
	for _, r := range recordedFunctions {
		if named[r.id] && index.byID[r.id] == nil {
			index.add(r)
		}
	}
	return index
}

// recordedRoutines returns PostgreSQL's IDs by signature, and its functions.
func recordedRoutines() (ids map[string]types.OID, functions []*routine) {
	ids = map[string]types.OID{}
	_, lines := readFacts("pg_proc")
	for _, cells := range lines {
		r := &routine{
			id: recordedID(cells[0]), schema: Schema.ID, name: cells[1],
			args:   each(strings.Fields(cells[2]), recordedID),
			result: recordedID(cells[3]), entry: &function.Function{},
		}
		ids[fmt.Sprint(r.name, r.args)], functions = r.id, append(functions, r)
	}
	for id, operator := range recordedOperators() {
		args := []types.OID{idOf(operator["oprleft"]), idOf(operator["oprright"])}
		ids[fmt.Sprint(operator["oprname"].Bytes, either(args[0] == 0, args[1:], args))] = id
	}
	return ids, functions
}

// namedFunctions returns the IDs that the other catalogs have in their columns for functions.
func namedFunctions(index *routineIndex) map[types.OID]bool {
	named := map[types.OID]bool{
		domainInput: true, domainReceive: true, enumInput: true, enumOutput: true, enumReceive: true, enumSend: true,
	}
	add := func(columns string, rows ...row) {
		for _, r := range rows {
			for column := range strings.FieldsSeq(columns) {
				named[idOf(r[column])] = true
			}
		}
	}
	for _, e := range builtinTypes().all {
		add("typinput typoutput typreceive typsend typmodin typmodout typanalyze typsubscript", e.traits)
	}
	for _, operator := range index.operators {
		add("oprcode oprrest oprjoin", recordedOperators()[operator.id])
	}
	add("castfunc", builtinCasts()...)
	add("amhandler", accessMethods()...)
	add("lanplcallfoid laninline lanvalidator", recordedRows("pg_language")...)
	for id, aggregate := range recordedAggregates() {
		if index.byID[id] != nil {
			add("aggtransfn aggfinalfn aggcombinefn aggserialfn aggdeserialfn aggmtransfn aggminvtransfn aggmfinalfn",
				aggregate)
		}
	}
	return named
}

// The functions that every enum type has.
const (
	enumInput   types.OID = 3506
	enumOutput  types.OID = 3507
	enumReceive types.OID = 3532
	enumSend    types.OID = 3533
)

func newRoutine(f *function.Function) *routine {
	r := &routine{
		schema: Schema.ID, name: f.Name, args: each(f.Args, func(t *types.Type) types.OID { return t.OID }),
		result: types.Record.OID, entry: f,
	}
	if name, ok := strings.CutPrefix(f.Name, InformationSchema.Name+"."); ok {
		r.schema, r.name = InformationSchema.ID, name
	}
	if last := len(f.Args) - 1; f.IsVariadic && f.Args[last].ArrayOID != 0 {
		r.args[last] = f.Args[last].ArrayOID
	}
	if f.Result != nil {
		r.result, r.outputs = f.Result.DeclaredOID(), f.Result.Fields
	}
	if f.ResultName != "" {
		r.outputs = []types.Field{{Name: f.ResultName, Type: f.Result}}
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

func (t *table) routines() (list []*routine) {
	if t.subjects == nil {
		list = slices.Clone(builtinRoutines().functions)
	}
	for _, id := range t.subjects {
		if r := builtinRoutines().byID[id]; r != nil {
			list = append(list, r)
		}
	}
	list = append(list, t.in.extensionRoutines(func(r *routine) bool {
		_, isSubject := slices.BinarySearch(t.subjects, r.id)
		return isSubject || t.subjects == nil
	})...)
	for f := range subjects[*catalog.Function](t) {
		list = append(list, t.in.userRoutine(f))
	}
	return list
}

func (n Namer) routineByID(id types.OID) *routine {
	if f, ok := n.Catalog.Object(id).(*catalog.Function); ok {
		return n.userRoutine(f)
	}
	if !Holds(id) {
		return cmp.Or(n.extensionRoutines(func(r *routine) bool { return r.id == id })...)
	}
	return builtinRoutines().byID[id]
}

// routinesNamed returns the functions of a name in a schema, and maybe some in others.
func (n Namer) routinesNamed(schema types.OID, name string) []*routine {
	members := n.extensionRoutines(func(r *routine) bool { return r.name == name })
	if Holds(schema) {
		return slices.Concat(builtinRoutines().byName[name], members)
	}
	return append(each(n.Catalog.Functions(schema, name), n.userRoutine), members...)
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
		for _, r := range n.routinesNamed(schema.ID, name) {
			if r.schema == schema.ID && !slices.ContainsFunc(found, func(earlier *routine) bool {
				return slices.Equal(earlier.args, r.args)
			}) {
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
