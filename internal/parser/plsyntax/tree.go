// Package plsyntax reads the body of a routine in PL/pgSQL into a tree.
//
// The grammar here covers only the language's own statements, over the tokens of PostgreSQL's scanner. Each expression
// or SQL command is cut out as text, with the names that are in scope there, and left to package parser. Nothing here
// knows the catalog, so types stay names. A tree never changes once it is made.
package plsyntax

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/pgerr"
)

// Signature is what the grammar must know of the routine that a body belongs to.
type Signature struct {
	Name       string
	Parameters []Parameter
	Returns    Returns
	ReturnsSet bool
	// HasPolymorphicResult declares $0.
	HasPolymorphicResult bool
}

// Parameter is one of a routine's, in the order declared. It may have no name.
type Parameter struct {
	Name     string
	IsOutput bool
}

// Returns says what RETURN takes.
type Returns uint8

// The kinds of result. That of a procedure is made of its output parameters, if it has any.
const (
	ReturnsValue Returns = iota
	ReturnsVoid
	ReturnsTrigger
	ReturnsFromProcedure
)

// Conflict says what a name means that is both a variable's and a column's.
type Conflict string

// The choices of #variable_conflict.
const (
	ConflictIsError Conflict = "error"
	UseVariable     Conflict = "use_variable"
	UseColumn       Conflict = "use_column"
)

// Body is a whole routine.
type Body struct {
	Block *Block
	// Variables has every one, each at its Index. The parameters come first.
	Variables []*Variable
	// Fragments has all the SQL, each at its Index.
	Fragments []*Fragment
	Found     *Variable
	// Result is $0, or nil.
	Result *Variable
	// Trigger has the variables that TriggerVariables names, if the routine returns trigger.
	Trigger []*Variable
	// Conflict is empty, and PrintStrictParams nil, unless the body's first lines choose.
	Conflict          Conflict
	PrintStrictParams *bool
	// Shadowing are the declared variables that hide an earlier one.
	Shadowing []*Variable
	// CursorUses are the places that need a variable of type refcursor.
	CursorUses []Use
}

// Use is a place where a variable is named.
type Use struct {
	Variable *Variable
	At       int32
}

// TriggerVariables names those that a trigger's function has, with their types. NEW and OLD come first.
var TriggerVariables = [...]struct {
	Name string
	Type Type
}{
	{"new", recordType}, {"old", recordType}, {"tg_name", Type{Builtin: "name"}}, {"tg_when", textType},
	{"tg_level", textType}, {"tg_op", textType}, {"tg_relid", Type{Builtin: "oid"}},
	{"tg_relname", Type{Builtin: "name"}}, {"tg_table_name", Type{Builtin: "name"}},
	{"tg_table_schema", Type{Builtin: "name"}}, {"tg_nargs", Type{Builtin: "int4"}},
	{"tg_argv", Type{Builtin: "_text"}},
}

var recordType, textType = Type{Builtin: "record"}, Type{Builtin: "text"}

// Variable is a declared variable, a parameter, or one that a statement brings with it.
type Variable struct {
	Index int
	Name  string
	// At is a byte offset in the body, as every At is.
	At                  int32
	Line                int
	Type                Type
	Collation           *pg.CollateClause
	IsConstant, NotNull bool
	Default             *Fragment
	// Cursor is set for a bound cursor.
	Cursor *Cursor
}

// Type is a variable's type as it is written. The zero value stands for that of whatever the variable is given, as for
// a parameter. Otherwise just one of the first five fields is set.
type Type struct {
	// Builtin is a name in pg_type, for a variable that nobody declares.
	Builtin string
	Name    *pg.TypeName
	// OfVariable and OfColumn are what stands before %TYPE, and OfTable what stands before %ROWTYPE.
	OfVariable        *Variable
	OfColumn, OfTable []string
	// IsArray says that brackets follow %TYPE or %ROWTYPE.
	IsArray bool
	At      int32
}

// Cursor is the query that a cursor variable is bound to.
type Cursor struct {
	Parameters []*Variable
	Query      *Fragment
	Scroll     Scroll
}

// Scroll says whether a cursor can go back.
type Scroll uint8

// The choices.
const (
	ScrollUnsaid Scroll = iota
	Scrolls
	NoScroll
)

// Target is what a statement gives a value to: a variable, or one of its fields.
type Target struct {
	Variable *Variable
	Field    string
}

// Into is where a row goes: to one record, or to one target for each column.
type Into struct {
	Targets  []Target
	IsStrict bool
}

// Statement is one of the types in this file that embed Place.
type Statement interface{ Where() *Place }

// Place is where a statement stands, with the words by which an error's context calls it.
type Place struct {
	Line int
	Kind string
}

// Where implements Statement.
func (p *Place) Where() *Place { return p }

// Label stands for a block or a loop, which EXIT and CONTINUE find by identity. Its Name may be empty.
type Label struct {
	Name   string
	IsLoop bool
}

// Block is DECLARE ... BEGIN ... EXCEPTION ... END.
type Block struct {
	Place
	Label      *Label
	Variables  []*Variable
	Statements []Statement
	Handlers   []Handler
	// SQLState and SQLErrM are set if there are Handlers.
	SQLState, SQLErrM *Variable
}

// Handler is one WHEN of an EXCEPTION section.
type Handler struct {
	// Codes may be those of whole classes. IsForOthers says that OTHERS is among the conditions.
	Codes       []pgerr.Code
	IsForOthers bool
	Statements  []Statement
}

// Assign is target := value.
type Assign struct {
	Place
	Target Target
	Value  *Fragment
	// Part is set if subscripts or further fields follow the Target. Held then takes the value on its way.
	Part *Fragment
	Held *Variable
	// Subscripts is set too if all that follows is subscripts, none of them a slice.
	Subscripts []*Fragment
}

// Branch is a condition, and what is done if it holds.
type Branch struct {
	Condition  *Fragment
	Statements []Statement
}

// Choice is IF or CASE.
type Choice struct {
	Place
	// Subject is set for a simple CASE. The conditions read it from Held.
	Subject  *Fragment
	Held     *Variable
	Branches []Branch
	Else     []Statement
	// MustMatch is set for a CASE with no ELSE.
	MustMatch bool
}

// Loop is LOOP, or WHILE if it has a Condition. The other loops embed it.
type Loop struct {
	Place
	Label      *Label
	Condition  *Fragment
	Statements []Statement
}

// ForRange is FOR i IN from..to.
type ForRange struct {
	Loop
	Counter      *Variable
	From, To, By *Fragment
	IsReverse    bool
}

// Query is a command whose rows are wanted.
type Query struct {
	// Text is the command itself, unless IsDynamic. It is then the expression after EXECUTE.
	Text      *Fragment
	IsDynamic bool
	Using     []*Fragment
}

// ForQuery is a loop over the rows of a query.
type ForQuery struct {
	Loop
	Into  Into
	Query Query
}

// ForCursor is a loop over a bound cursor.
type ForCursor struct {
	Loop
	Record *Variable
	Open   Open
}

// ForEach is FOREACH.
type ForEach struct {
	Loop
	Into  Into
	Slice int
	Array *Fragment
}

// Exit is EXIT or CONTINUE.
type Exit struct {
	Place
	Label     *Label
	Continues bool
	Condition *Fragment
}

// Return is RETURN, or RETURN NEXT. Value may be nil.
type Return struct {
	Place
	Value  *Fragment
	IsNext bool
}

// ReturnQuery is RETURN QUERY.
type ReturnQuery struct {
	Place
	Query Query
}

// Raise is RAISE. With nothing but its Severity, it raises the error in hand again.
type Raise struct {
	Place
	Severity pgerr.Severity
	// Condition is a condition's name or an SQLSTATE, as written, and Code what that stands for.
	Condition string
	Code      pgerr.Code
	// Format has the texts that stand around the Arguments. It is nil if there is no format.
	Format    []string
	Arguments []*Fragment
	Options   []RaiseOption
}

// RaiseOption is an entry of RAISE's USING. Its Name is in upper case.
type RaiseOption struct {
	Name  string
	Value *Fragment
}

// Assert is ASSERT. Message may be nil.
type Assert struct {
	Place
	Condition, Message *Fragment
}

// Command is an SQL command, PERFORM or EXECUTE.
type Command struct {
	Place
	Query Query
	// Into is nil if there is no INTO.
	Into      *Into
	IsPerform bool
}

// Call is CALL or DO, in which transactions may end.
type Call struct {
	Place
	Command *Fragment
}

// GetDiagnostics is GET DIAGNOSTICS.
type GetDiagnostics struct {
	Place
	IsStacked bool
	Items     []Diagnostic
}

// Diagnostic is one entry of GET DIAGNOSTICS. Its Item is in upper case.
type Diagnostic struct {
	Target Target
	Item   string
}

// Open is OPEN. For a bound cursor it has Arguments, in the order of the parameters, and otherwise a Query.
type Open struct {
	Place
	Cursor    *Variable
	Arguments []*Fragment
	Query     Query
	Scroll    Scroll
}

// Fetch is FETCH, or MOVE if it has no Into.
type Fetch struct {
	Place
	Cursor    *Variable
	Direction pg.FetchDirection
	// Count is an expression for how far to go. Without it, HowMany says.
	Count   *Fragment
	HowMany int64
	Into    *Into
}

// Close is CLOSE.
type Close struct {
	Place
	Cursor *Variable
}

// EndTransaction is COMMIT or ROLLBACK.
type EndTransaction struct {
	Place
	Commits, Chains bool
}
