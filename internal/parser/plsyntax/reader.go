package plsyntax

import (
	"slices"
	"strconv"
	"strings"

	"qserver/internal/pgerr"
)

// maxDepth bounds the nesting of statements, and so the recursion of all that walks a tree.
// maxVariables bounds the lists that each name is looked up in.
const (
	maxDepth     = 1000
	maxVariables = 20_000
)

func tooComplex(detail string, limit int) *pgerr.Error {
	return pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded").WithDetail(detail, limit)
}

// Options says how a body is read.
type Options struct {
	// ChecksSQL has each fragment parsed at once. Otherwise its errors come when it is first run.
	ChecksSQL bool
}

// reader reads one body, by recursive descent.
type reader struct {
	text      string
	signature Signature
	options   Options
	tokens    []token
	// position is the index of the next token.
	position int
	depth    int
	scope    *Scope
	body     *Body
}

// Parse reads a body. An error may have its byte offset in the text, and has a context that names the line.
func Parse(text string, signature Signature, options Options) (body *Body, err error) {
	r := &reader{text: text, signature: signature, options: options, body: &Body{}}
	if r.tokens, err = tokenize(text); err != nil {
		at := min(int(max(pgerr.From(err).Offset(), 0)), len(text))
		return nil, Compiling(pgerr.From(err), signature.Name, 1+strings.Count(text[:at], "\n"))
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			body, err = nil, Compiling(cause.err, signature.Name, r.last().line)
		default:
			panic(cause)
		}
	}()
	r.declareSignature()
	r.directives()
	r.body.Block = r.block(r.label())
	r.take(";")
	if t := r.next(); t.kind != endOfBody {
		r.unexpected(t)
	}
	return r.body, nil
}

const compiling = "compilation of PL/pgSQL function "

// Compiling gives an error of a routine's body the context that says where it is.
func Compiling(err *pgerr.Error, routine string, line int) *pgerr.Error {
	return err.WithContext(compiling+`"%s" near line %d`, routine, line)
}

// declareSignature declares the variables that lie outside the outermost block, under the routine's name.
func (r *reader) declareSignature() {
	r.enter(&Label{Name: r.signature.Name})
	for i, parameter := range r.signature.Parameters {
		v := r.declare("$"+strconv.Itoa(i+1), Type{})
		if parameter.Name == "" {
			continue
		}
		if other, _ := r.scope.inBlock(parameter.Name); other != nil {
			r.fail(pgerr.New(pgerr.InvalidFunctionDefinition, `parameter name "%s" used more than once`,
				parameter.Name))
		}
		v.Name = parameter.Name
		r.show(v.Name, v)
	}
	if r.signature.HasPolymorphicResult {
		r.body.Result = r.declare("$0", Type{})
	}
	if r.signature.Returns == ReturnsTrigger {
		for _, each := range TriggerVariables {
			r.body.Trigger = append(r.body.Trigger, r.declare(each.Name, each.Type))
		}
	}
	r.body.Found = r.declare("found", Type{Builtin: "bool"})
}

func (r *reader) hasOutputs() bool {
	return slices.ContainsFunc(r.signature.Parameters, func(p Parameter) bool { return p.IsOutput })
}

// directives reads the lines that begin with #.
func (r *reader) directives() {
	for r.take("#") {
		switch t := r.next(); {
		case t.is("option"):
			r.expect("dump")
		case t.is("variable_conflict"):
			choice := r.next()
			if !choice.is(string(ConflictIsError), string(UseVariable), string(UseColumn)) {
				r.unexpected(choice)
			}
			r.body.Conflict = Conflict(choice.key)
		case t.is("print_strict_params"):
			choice := r.name().name
			if choice != "on" && choice != "off" {
				r.fail(pgerr.New(pgerr.InternalError, "unrecognized print_strict_params option %s", choice))
			}
			r.body.PrintStrictParams = new(choice == "on")
		default:
			r.unexpected(t)
		}
	}
}

// label reads <<name>>, if that comes next.
func (r *reader) label() *Label {
	if !r.take("<<") {
		return &Label{}
	}
	label := &Label{Name: r.name().name}
	r.expect(">>")
	return label
}

// endLabel reads the name that may follow END.
func (r *reader) endLabel(label *Label) {
	if !r.peek().isName() {
		return
	}
	switch t := r.next(); label.Name {
	case t.name:
	case "":
		r.failAt(t.start, pgerr.SyntaxError, `end label "%s" specified for unlabeled block`, t.name)
	default:
		r.failAt(t.start, pgerr.SyntaxError, `end label "%s" differs from block's label "%s"`, t.name, label.Name)
	}
}

func (r *reader) block(label *Label) *Block {
	defer r.enter(label)()
	block := &Block{Label: label}
	if r.sees("declare") {
		block.Variables = r.declarations()
	}
	block.Place = Place{r.peek().line, "statement block"}
	r.expect("begin")
	block.Statements = r.statements()
	if r.take("exception") {
		block.SQLState, block.SQLErrM = r.declare("sqlstate", textType), r.declare("sqlerrm", textType)
		block.SQLState.IsConstant, block.SQLErrM.IsConstant = true, true
		for len(block.Handlers) == 0 || r.sees("when") {
			block.Handlers = append(block.Handlers, r.handler())
		}
	}
	r.expect("end")
	r.endLabel(label)
	return block
}

func (r *reader) handler() (h Handler) {
	r.expect("when")
	for more := true; more; more = r.take("or") {
		switch name := r.name().name; name {
		case "others":
			h.IsForOthers = true
		case "sqlstate":
			h.Codes = append(h.Codes, r.sqlState())
		default:
			h.Codes = append(h.Codes, r.condition(name)...)
		}
	}
	r.expect("then")
	h.Statements = r.statements()
	return h
}

func (r *reader) sqlState() pgerr.Code {
	code := pgerr.Code(r.constant(stringConstant).GetSval().GetSval())
	if !code.IsWellFormed() {
		r.failNear(r.last(), "invalid SQLSTATE code")
	}
	return code
}

func (r *reader) condition(name string) []pgerr.Code {
	codes, err := pgerr.Condition(name)
	if err != nil {
		r.fail(pgerr.From(err))
	}
	return codes
}

// Transposed returns an error of a body as one of the statement that has the body for a string, after some offset.
func Transposed(err *pgerr.Error, body, statement string, after int32) *pgerr.Error {
	at, rest := int(err.Offset()), statement[max(after, 0):]
	if at < 0 || at > len(body) {
		return err
	}
	// The position says it better than the context does.
	err = new(*err)
	err.Context, _, _ = strings.Cut(err.Context, compiling)
	err.Context = strings.TrimSuffix(err.Context, "\n")
	start := strings.Index(rest, body)
	if start < 0 {
		start, at = strings.Index(rest, strings.ReplaceAll(body, "'", "''")), at+strings.Count(body[:at], "'")
	}
	if start < 0 {
		return err.Within(body)
	}
	return err.Unlocated().At(max(after, 0) + int32(start+at))
}
