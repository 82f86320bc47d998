package jsonpath

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types/decimal"
	"qserver/internal/types/jsonb"
)

// maxHeight is how deeply expressions may nest, each step counting as a level.
const maxHeight = 5000

// ErrTooDeep refuses a path that nests past the limit.
var ErrTooDeep error = pgerr.New(pgerr.StatementTooComplex, "stack depth limit exceeded")

// Parse reads a path.
func Parse(text string) (*Path, error) {
	p := parser{lexer: lexer{text}}
	p.advance()
	if p.token.kind == endToken && p.err == nil {
		return nil, pgerr.New(pgerr.InvalidTextRepresentation, `invalid input syntax for type jsonpath: "%s"`, text)
	}
	path := &Path{IsStrict: p.take("strict")}
	if !path.IsStrict {
		p.take("lax")
	}
	path.Root = p.disjunction()
	p.require(p.token.kind == endToken)
	return path, cmp.Or(p.err, p.misplaced)
}

// parser descends with one token of lookahead. After its first error it sees
// the end of the input, so each rule returns some node and none needs to check.
type parser struct {
	lexer
	token token
	err   error
	// misplaced is the error for the first @ or last outside its brackets. A syntax error comes before it.
	misplaced error
	// depth, filters and subscripts count what is open.
	depth, filters, subscripts int
}

func (p *parser) fail(err error) {
	if err != nil && p.err == nil {
		p.err, p.token, p.rest = err, token{}, ""
	}
}

func (p *parser) require(ok bool) {
	if !ok && p.err == nil {
		p.fail(syntaxError("syntax error", p.token.near))
	}
}

// advance returns the text of the token that it leaves.
func (p *parser) advance() string {
	text := p.token.text
	var err error
	p.token, err = p.next()
	p.fail(err)
	return text
}

// sees reports whether the token is one of some marks or keywords.
func (p *parser) sees(texts ...string) bool {
	return (p.token.kind == markToken || p.token.kind == wordToken) &&
		slices.Contains(texts, strings.ToLower(p.token.text))
}

func (p *parser) take(text string) bool {
	found := p.sees(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) { p.require(p.take(text)) }

func (p *parser) text(kind tokenKind) string {
	p.require(p.token.kind == kind)
	return p.advance()
}

func (p *parser) node(op Op, text string, args ...*Node) *Node {
	n := &Node{Op: op, Text: text, Args: args, height: 1}
	for _, arg := range args {
		if arg != nil {
			p.raise(n, arg.height+1)
		}
	}
	return n
}

func (p *parser) raise(n *Node, height int) {
	n.height = max(n.height, height)
	if height > maxHeight {
		p.fail(ErrTooDeep)
	}
}

// isCondition reports whether the node is a predicate that no step has turned into a value.
func (n *Node) isCondition() bool { return n.Op.IsPredicate() && len(n.Steps) == 0 }

func (p *parser) condition(n *Node) *Node {
	p.require(n.isCondition())
	return n
}

func (p *parser) value(n *Node) *Node {
	p.require(!n.isCondition())
	return n
}

// chain reads operands joined from the left. check refuses an operand of the wrong sort.
func (p *parser) chain(op Op, operand func() *Node, check func(*Node) *Node, marks ...string) *Node {
	left := operand()
	for p.sees(marks...) {
		check(left)
		left = p.node(op, p.advance(), left, check(operand()))
	}
	return left
}

func (p *parser) disjunction() *Node { return p.chain(Or, p.conjunction, p.condition, "||") }

func (p *parser) conjunction() *Node { return p.chain(And, p.predicate, p.condition, "&&") }

func (p *parser) sum() *Node { return p.chain(Sum, p.product, p.value, "+", "-") }

func (p *parser) product() *Node { return p.chain(Product, p.signed, p.value, "*", "/", "%") }

func (p *parser) predicate() *Node {
	switch {
	case p.take("!"):
		if p.take("exists") {
			return p.node(Not, "", p.exists())
		}
		return p.node(Not, "", p.enclosed(p.condition))
	case p.take("exists"):
		return p.exists()
	}
	switch left := p.sum(); {
	case left.isCondition():
		return left
	case p.sees("==", "!=", "<>", "<", "<=", ">", ">="):
		return p.node(Comparison, strings.Replace(p.advance(), "<>", "!=", 1), left, p.value(p.sum()))
	case p.take("starts"):
		p.expect("with")
		p.require(p.token.kind == stringToken || p.token.kind == variableToken)
		return p.node(StartsWith, "starts with", left, p.primary())
	case p.take("like_regex"):
		return p.likeRegex(left)
	default:
		return left
	}
}

func (p *parser) exists() *Node { return p.node(Exists, "", p.enclosed(p.value)) }

// nested runs a rule one level deeper.
func (p *parser) nested(rule func() *Node) *Node {
	p.depth++
	if p.depth > maxHeight {
		p.fail(ErrTooDeep)
	}
	defer func() { p.depth-- }()
	if p.err != nil {
		return p.node(Root, "")
	}
	return rule()
}

func (p *parser) enclosed(check func(*Node) *Node) *Node {
	p.expect("(")
	n := check(p.nested(p.disjunction))
	p.expect(")")
	return n
}

func (p *parser) likeRegex(subject *Node) *Node {
	const allFlags = "ismxq"
	n := p.node(LikeRegex, p.text(stringToken), subject)
	if !p.take("flag") {
		return n
	}
	flags := p.text(stringToken)
	if unknown := []rune(strings.TrimLeft(flags, allFlags)); len(unknown) > 0 {
		p.fail(malformed(pgerr.SyntaxError, `Unrecognized flag character "%c" in LIKE_REGEX predicate.`, unknown[0]))
	}
	for _, flag := range allFlags {
		if strings.ContainsRune(flags, flag) {
			n.Flags += string(flag)
		}
	}
	if strings.HasSuffix(n.Flags, "x") {
		p.fail(pgerr.New(pgerr.FeatureNotSupported,
			`XQuery "x" flag (expanded regular expressions) is not implemented`))
	}
	return n
}

// signed makes a sign part of the number that it stands before.
func (p *parser) signed() *Node {
	if !p.sees("+", "-") {
		return p.stepped()
	}
	sign, operand := p.advance(), p.value(p.nested(p.signed))
	if !operand.isNumber() || len(operand.Steps) > 0 {
		return p.node(Sign, sign, operand)
	}
	if sign == "-" {
		operand.Value = jsonb.Number(operand.Value.Decimal().Neg())
	}
	return operand
}

func (p *parser) stepped() *Node {
	head := p.primary()
	if head.isCondition() && p.take("is") {
		p.expect("unknown")
		return p.node(IsUnknown, "", head)
	}
	for p.sees(".", "[", "?") {
		step := p.step()
		head.Steps = append(head.Steps, step)
		p.raise(head, max(head.height, step.height)+1)
	}
	return head
}

var wordLiterals = map[string]jsonb.Value{"null": jsonb.Null, "true": jsonb.True, "false": jsonb.False}

func literal(v jsonb.Value) *Node { return &Node{Op: Literal, Value: v} }

func (p *parser) number() decimal.Decimal {
	number, err := decimal.Parse(p.advance())
	p.fail(err)
	return number
}

func (p *parser) primary() *Node {
	switch kind := p.token.kind; {
	case kind == stringToken:
		return literal(jsonb.String(p.advance()))
	case kind == integerToken || kind == fractionToken:
		return literal(jsonb.Number(p.number()))
	case kind == variableToken:
		return p.node(Variable, p.advance())
	case kind == wordToken && wordLiterals[p.token.text] != "":
		return literal(wordLiterals[p.advance()])
	case p.take("$"):
		return p.node(Root, "$")
	case p.take("@"):
		p.requireWithin(p.filters, "@ is not allowed in root expressions")
		return p.node(Current, "@")
	case p.take("last"):
		p.requireWithin(p.subscripts, "LAST is allowed only in array subscripts")
		return p.node(Last, "last")
	}
	return p.enclosed(func(n *Node) *Node { return n })
}

func (p *parser) requireWithin(open int, message string) {
	if open == 0 && p.misplaced == nil {
		p.misplaced = pgerr.New(pgerr.SyntaxError, "%s", message)
	}
}

func (p *parser) step() *Node {
	switch mark := p.advance(); {
	case mark == "[":
		return p.elements()
	case mark == "?":
		p.filters++
		defer func() { p.filters-- }()
		return p.node(Filter, "", p.enclosed(p.condition))
	case p.take("*"):
		return p.node(EachMember, "")
	case p.take("**"):
		return p.descendants()
	case p.token.kind == stringToken:
		return p.node(Member, p.advance())
	}
	name := p.text(wordToken)
	if method := strings.ToLower(name); slices.Contains(methods, method) && p.take("(") {
		defer p.expect(")")
		return p.node(Method, method, p.arguments(method)...)
	}
	return p.node(Member, name)
}

func (p *parser) elements() *Node {
	defer p.expect("]")
	if p.take("*") {
		return p.node(EachElement, "")
	}
	p.subscripts++
	var bounds []*Node
	for more := true; more; more = p.take(",") {
		bounds = append(bounds, p.value(p.nested(p.sum)), nil)
		if p.take("to") {
			bounds[len(bounds)-1] = p.value(p.nested(p.sum))
		}
	}
	p.subscripts--
	return p.node(Subscripts, "", bounds...)
}

func (p *parser) descendants() *Node {
	n := p.node(Descendants, "")
	n.To = LastLevel
	if !p.take("{") {
		return n
	}
	n.From = p.level()
	n.To = n.From
	if p.take("to") {
		n.To = p.level()
	}
	p.expect("}")
	return n
}

func (p *parser) level() int {
	if p.take("last") {
		return LastLevel
	}
	p.require(p.token.kind == integerToken)
	written := p.token.text
	level, fits := p.number().Int64()
	if !fits || level > math.MaxInt32 {
		p.fail(pgerr.New(pgerr.NumericValueOutOfRange, `value "%s" is out of range for type integer`, written))
	}
	return int(level)
}

var (
	timeMethods = strings.Fields("time time_tz timestamp timestamp_tz")
	methods     = append(
		strings.Fields("abs bigint boolean ceiling date datetime decimal double floor integer keyvalue number size string type"), timeMethods...)
)

func (p *parser) arguments(method string) []*Node {
	switch kind := p.token.kind; {
	case method == "decimal":
		return p.precisionAndScale()
	case kind == stringToken && method == "datetime", kind == integerToken && slices.Contains(timeMethods, method):
		return []*Node{p.primary()}
	}
	return nil
}

func (p *parser) precisionAndScale() (args []*Node) {
	for more := !p.sees(")"); more; more = p.take(",") {
		negative := !p.take("+") && p.take("-")
		p.require(p.token.kind == integerToken)
		number := p.number()
		if negative {
			number = number.Neg()
		}
		args = append(args, literal(jsonb.Number(number)))
	}
	if len(args) > 2 {
		p.fail(malformed(pgerr.SyntaxError, ".decimal() can only have an optional precision[,scale]."))
	}
	return args
}
