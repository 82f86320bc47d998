package mysqldump

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"qserver/internal/lists"
)

const (
	maxExpressionDepth = 200
	// maxExpressionBytes stops generated columns that read each other from doubling without end.
	maxExpressionBytes = 256 << 10
)

var errTooComplex = errors.New("it is too complex")

// term is a translated expression.
type term struct {
	sql   string
	class class
	// untyped marks a string literal, which takes the type of what it meets.
	untyped bool
	// collation is that of text, unless it is made of literals alone.
	collation collation
	// labels are those of an enum column.
	labels []string
	// scale is the digits that MySQL's type for an exact number has after the point.
	scale int
	// ragged marks a number that MySQL may print with other digits than PostgreSQL does.
	ragged bool
}

// translator turns MySQL's expressions into PostgreSQL's. It knows only those that
// give the same values in both, and refuses to mix types as only MySQL does.
// The first refusal is kept in err, and terms that are made after it mean nothing.
type translator struct {
	dump  *dump
	table *table
	// generating is the generated column whose expression this is, if any.
	generating *column
	// assumes is what the translation of a generated column takes for granted.
	assumes assumptions
	depth   int
	err     error
}

func (tr *translator) parse(ts tokens) term {
	query, err := parse[*sqlparser.Select]("select (", ts, ")")
	if err != nil {
		return tr.fail(err)
	}
	if selected, ok := query.SelectExprs.Exprs[0].(*sqlparser.AliasedExpr); ok && len(query.SelectExprs.Exprs) == 1 {
		return tr.term(selected.Expr)
	}
	return tr.fail(ts.unexpected())
}

func (tr *translator) translate(expr sqlparser.Expr) (term, error) {
	translated := tr.term(expr)
	return translated, tr.err
}

func (tr *translator) check(ts tokens) (string, error) {
	sql := tr.condition(tr.parse(ts))
	return sql, tr.err
}

// storedIn translates the default or the generation of a column.
func (tr *translator) storedIn(c *column, ts tokens) (string, error) {
	sql := tr.assign(c, tr.parse(ts))
	return sql, tr.err
}

func (tr *translator) assign(c *column, t term) string {
	switch {
	case t.class == nullClass:
		return t.sql
	case c.class == floatClass && c.fixed, c.class == decimalClass && t.class == floatClass:
		if tr.generating != nil {
			tr.fail(errors.New("MySQL rounds floats in another way"))
		}
		return tr.number(t).sql
	case c.class == bytesClass && c.width > 0 && tr.generating != nil:
		return tr.fail(errors.New("MySQL pads it")).sql
	case c.class == textClass && c.fixed:
		return "rtrim(" + tr.text(t).sql + ")"
	case c.class == timestampClass && t.class.hasDate() && tr.generating != nil:
		return "(" + t.sql + "::timestamp AT TIME ZONE 'UTC')"
	case t.class == c.class, t.class.hasDate() && c.class.hasDate():
		return t.sql
	case c.class == booleanClass:
		return tr.condition(t)
	case c.class.isNumber() && t.class == textClass && !t.untyped:
		// As in a column that is generated from a member of a JSON document.
		return "(" + t.sql + ")::numeric"
	case c.class.isNumber(), c.class == bitsClass:
		return tr.number(t).sql
	case c.class == textClass:
		return tr.text(t).sql
	case c.class == bytesClass && t.class == textClass:
		return "convert_to(" + t.sql + ", 'UTF8')"
	case t.class == textClass, t.class == jsonbClass && c.class == jsonClass:
		return "(" + t.sql + ")::" + c.sqlType
	}
	return tr.mixed().sql
}

func (tr *translator) fail(err error) term {
	if tr.err == nil {
		tr.err = err
	}
	return term{class: nullClass}
}

func (tr *translator) mixed() term { return tr.fail(errors.New("it mixes types as only MySQL does")) }

func (tr *translator) unknown(expr sqlparser.Expr) term {
	text := sqlparser.String(expr)
	if name, _, isCall := strings.Cut(text, "("); isCall && name != "" && !strings.Contains(name, " ") {
		text = name + "()"
	}
	return tr.fail(fmt.Errorf("%.40s has no translation", text))
}

func typed(of class, format string, args ...any) term {
	return term{sql: fmt.Sprintf(format, args...), class: of}
}

func (t term) String() string { return t.sql }

func (tr *translator) condition(t term) string {
	if t.class == booleanClass || t.class == nullClass {
		return t.sql
	}
	return "(" + tr.number(t).sql + " <> 0)"
}

func (tr *translator) number(t term) term {
	switch {
	case t.class.isNumber(), t.class == nullClass:
		return t
	case t.class == booleanClass:
		return typed(integerClass, "(%s)::integer", t)
	case t.class == bitsClass:
		return typed(integerClass, "%s", t)
	}
	return tr.mixed()
}

func (tr *translator) text(t term) term {
	switch t.class {
	case textClass, nullClass:
		return t
	case integerClass, decimalClass, enumClass, uuidClass, jsonClass, jsonbClass:
		if t.ragged {
			return tr.fail(errors.New("MySQL prints a number in it with other digits"))
		}
		text := typed(textClass, "(%s)::text", t)
		if t.class == enumClass && t.labels != nil {
			text.sql = labelOf(t)
		}
		text.collation = t.collation
		if t.class == jsonClass || t.class == jsonbClass {
			text.collation = jsonCollation
		}
		return text
	case booleanClass:
		return typed(textClass, "(%s)::integer::text", t)
	default:
		return tr.mixed()
	}
}

// labelOf spells out an enum's cast to text, which is not immutable. The empty label may be added for some row.
func labelOf(enum term) string {
	var cases strings.Builder
	for _, label := range enum.labels {
		fmt.Fprintf(&cases, " WHEN %s THEN %[1]s", literal(label))
	}
	return fmt.Sprintf("(CASE %s%s ELSE CASE WHEN %[1]s IS NOT NULL THEN '' END END)", enum, &cases)
}

func (tr *translator) terms(exprs ...sqlparser.Expr) []term {
	return lists.Map(exprs, tr.term)
}

func (tr *translator) term(expr sqlparser.Expr) term {
	tr.depth++
	if tr.depth > maxExpressionDepth || tr.err != nil {
		return tr.fail(errTooComplex)
	}
	t := tr.node(expr)
	tr.depth--
	if len(t.sql) > maxExpressionBytes {
		return tr.fail(errTooComplex)
	}
	return t
}

var tests = map[sqlparser.IsExprOperator]string{
	sqlparser.IsTrueOp: "TRUE", sqlparser.IsNotTrueOp: "NOT TRUE",
	sqlparser.IsFalseOp: "FALSE", sqlparser.IsNotFalseOp: "NOT FALSE",
}

func (tr *translator) node(expr sqlparser.Expr) term {
	logical := func(left sqlparser.Expr, operator string, right sqlparser.Expr) term {
		return typed(booleanClass, "(%s %s %s)", tr.condition(tr.term(left)), operator, tr.condition(tr.term(right)))
	}
	switch e := expr.(type) {
	case *sqlparser.NullVal:
		return typed(nullClass, "NULL")
	case sqlparser.BoolVal:
		return typed(booleanClass, "%t", bool(e))
	case *sqlparser.Literal:
		return tr.literal(e)
	case *sqlparser.ColName:
		return tr.column(e)
	case *sqlparser.AndExpr:
		return logical(e.Left, "AND", e.Right)
	case *sqlparser.OrExpr:
		return logical(e.Left, "OR", e.Right)
	case *sqlparser.XorExpr:
		return logical(e.Left, "<>", e.Right)
	case *sqlparser.NotExpr:
		return typed(booleanClass, "(NOT %s)", tr.condition(tr.term(e.Expr)))
	case *sqlparser.IsExpr:
		switch operand := tr.term(e.Left); e.Right {
		case sqlparser.IsNullOp:
			return typed(booleanClass, "(%s IS NULL)", operand)
		case sqlparser.IsNotNullOp:
			return typed(booleanClass, "(%s IS NOT NULL)", operand)
		default:
			return typed(booleanClass, "(%s IS %s)", tr.condition(operand), tests[e.Right])
		}
	case *sqlparser.UnaryExpr:
		if e.Operator == sqlparser.BangOp {
			return typed(booleanClass, "(NOT %s)", tr.condition(tr.term(e.Expr)))
		}
		if operand := tr.number(tr.term(e.Expr)); e.Operator == sqlparser.UMinusOp {
			operand.sql = "(- " + operand.sql + ")"
			return operand
		}
	case *sqlparser.BinaryExpr:
		return tr.arithmetic(e)
	case *sqlparser.ComparisonExpr:
		return tr.comparison(e)
	case *sqlparser.BetweenExpr:
		operands := tr.ordered(tr.terms(e.Left, e.From, e.To))
		return typed(booleanClass, "(%s %sBETWEEN %s AND %s)",
			operands[0], notIf(!e.IsBetween), operands[1], operands[2])
	case *sqlparser.CaseExpr:
		return tr.choice(e)
	default:
		return tr.call(expr)
	}
	return tr.unknown(expr)
}

func notIf(negated bool) string {
	if negated {
		return "NOT "
	}
	return ""
}

func (tr *translator) literal(e *sqlparser.Literal) term {
	switch {
	case e.Type == sqlparser.StrVal:
		return term{sql: literal(e.Val), class: textClass, untyped: true}
	case e.Type == sqlparser.HexVal:
		return typed(bytesClass, "%s::bytea", literal(`\x`+e.Val))
	case e.Type == sqlparser.DateVal:
		return typed(dateClass, "%s::date", literal(e.Val))
	case !numberPattern.MatchString(e.Val):
	case e.Type == sqlparser.IntVal:
		return typed(integerClass, "%s", e.Val)
	case e.Type == sqlparser.DecimalVal:
		_, fraction, _ := strings.Cut(e.Val, ".")
		return term{sql: e.Val, class: decimalClass, scale: len(fraction)}
	case e.Type == sqlparser.FloatVal:
		return typed(floatClass, "(%s)::float8", e.Val)
	}
	return tr.unknown(e)
}

func (tr *translator) column(e *sqlparser.ColName) term {
	c := tr.table.column(e.Name.String())
	if c == nil {
		return tr.unknown(e)
	}
	t := term{sql: quote(c.name), class: c.class, collation: c.textCollation(), scale: c.scale, ragged: c.zerofill}
	t.labels = c.labels
	outer := tr.generating
	if outer == nil {
		return t
	}
	tr.assumes.columns = append(tr.assumes.columns, c)
	if c.generation != nil {
		// PostgreSQL lets no generated column read another.
		tr.generating = c
		t.sql = "(" + tr.assign(c, tr.parse(c.generation.source)) + ")::" + c.sqlType
		tr.generating = outer
	}
	switch {
	case c.class == floatClass:
		t.sql += "::float8"
	case c.class == timestampClass && !slices.Contains([]string{"", "+00:00", "+0:00", "UTC"}, tr.dump.timeZone):
		return tr.fail(errors.New("it depends on the time zone"))
	case c.class == timestampClass:
		// MySQL too computes it in the dump's time zone, when it loads the dump.
		return typed(datetimeClass, "(%s AT TIME ZONE 'UTC')", t)
	}
	return t
}

// exclude makes the translation of a generated column depend on there being no row that meets a condition.
func (tr *translator) exclude(condition, reason string) {
	tr.assumes.exclusions = append(tr.assumes.exclusions, exclusion{condition, reason})
}

// alike gives terms one class, which it returns.
func (tr *translator) alike(terms []term) term {
	common := term{class: nullClass}
	for _, t := range terms {
		if !t.untyped && t.class != nullClass && (common.class == nullClass ||
			(t.class.isNumber() && (!common.class.isNumber() || t.class > common.class))) {
			common.class = t.class
		}
		if !t.untyped && t.class == textClass && common.class == enumClass {
			common.class = textClass
		}
		common.scale = max(common.scale, t.scale)
	}
	common.collation = tr.collationOf(terms)
	if common.class == nullClass {
		common.class = textClass
	}
	for i, t := range terms {
		common.ragged = common.ragged || t.ragged || (t.class != nullClass && t.scale != common.scale)
		switch {
		case t.untyped && tr.generating != nil &&
			common.class != textClass && common.class != enumClass && !common.class.hasDate():
			tr.mixed()
		case t.untyped && common.class == dateClass && strings.Contains(t.sql, ":"):
			// As a date it would lose its time of day.
			terms[i].sql += "::timestamp"
		case t.untyped, t.class == nullClass, t.class == common.class, t.class.hasDate() && common.class.hasDate():
		case common.class.isNumber():
			terms[i] = tr.number(t)
		case common.class == textClass && t.class == enumClass:
			terms[i] = tr.text(t)
		default:
			tr.mixed()
		}
	}
	return common
}

// equatable makes the first of some terms equal to each other one where MySQL finds it so.
func (tr *translator) equatable(terms []term) []term {
	switch common := tr.alike(terms); common.class {
	case enumClass, textClass:
	case jsonClass, jsonbClass:
		tr.fail(errors.New("MySQL compares JSON in another way"))
		return terms
	default:
		return terms
	}
	under, keys := tr.comparedUnder(terms), make([]term, len(terms))
	for i := range terms {
		terms[i] = tr.text(terms[i])
		keys[i] = typed(textClass, "%s", under.key(terms[i]))
		if i > 0 && !under.isBinary() {
			tr.assumes.comparisons = append(tr.assumes.comparisons, textComparison{
				left: terms[0].sql, right: terms[i].sql, under: under,
				holds: fmt.Sprintf("(%s = %s)", keys[0], keys[i]),
			})
		}
	}
	return keys
}

func (tr *translator) ordered(terms []term) []term {
	switch common := tr.alike(terms); {
	case common.class == jsonClass, common.class == jsonbClass:
		tr.fail(errors.New("MySQL compares JSON in another way"))
	case common.class == enumClass, common.class == textClass && !tr.comparedUnder(terms).isBinary():
		tr.fail(errors.New("it orders text by a collation"))
	case common.class == textClass:
		for _, t := range terms {
			tr.exclude(fmt.Sprintf("%s ~ %s", t, literal(`[^ -~]| $`)), "it orders text that is not plain ASCII")
		}
	}
	return terms
}

func joined(terms []term, separator string) string {
	return strings.Join(lists.Map(terms, func(t term) string { return t.sql }), separator)
}

func (tr *translator) comparison(e *sqlparser.ComparisonExpr) term {
	if list, isList := e.Right.(sqlparser.ValTuple); isList &&
		(e.Operator == sqlparser.InOp || e.Operator == sqlparser.NotInOp) {
		operands := tr.equatable(tr.terms(slices.Concat([]sqlparser.Expr{e.Left}, list)...))
		return typed(booleanClass, "(%s %sIN (%s))", operands[0],
			notIf(e.Operator == sqlparser.NotInOp), joined(operands[1:], ", "))
	}
	operands := tr.terms(e.Left, e.Right)
	switch e.Operator {
	case sqlparser.EqualOp, sqlparser.NotEqualOp:
		return typed(booleanClass, "(%s)", joined(tr.equatable(operands), " "+e.Operator.ToString()+" "))
	case sqlparser.NullSafeEqualOp:
		return typed(booleanClass, "(%s)", joined(tr.equatable(operands), " IS NOT DISTINCT FROM "))
	case sqlparser.LessThanOp, sqlparser.LessEqualOp, sqlparser.GreaterThanOp, sqlparser.GreaterEqualOp:
		return typed(booleanClass, "(%s)", joined(tr.ordered(operands), " "+e.Operator.ToString()+" "))
	case sqlparser.LikeOp, sqlparser.NotLikeOp:
		if e.Escape == nil {
			return tr.like(operands, e.Operator == sqlparser.NotLikeOp)
		}
	case sqlparser.RegexpOp, sqlparser.NotRegexpOp:
		return tr.regexp(operands, e.Operator == sqlparser.NotRegexpOp)
	default:
	}
	return tr.unknown(e)
}

func (tr *translator) regexp(operands []term, negated bool) term {
	if !operands[1].untyped || strings.Contains(operands[1].sql, "(?") ||
		strings.Contains(strings.ToLower(operands[1].sql), `\b`) {
		return tr.fail(errors.New("its regular expression may mean something else"))
	}
	operator, text := "~", tr.text(operands[0])
	if tr.comparedUnder(operands).ignoresCase() {
		operator = "~*"
	}
	tr.exclude(fmt.Sprintf("%s ~ %s", text, literal(`[^ -~]`)),
		"its regular expression may treat line ends and letters outside ASCII in another way")
	return typed(booleanClass, "(%s%s %s %s)", notIf(negated), text, operator, operands[1])
}

func (tr *translator) like(operands []term, negated bool) term {
	text, pattern := tr.text(operands[0]), tr.text(operands[1])
	under := tr.comparedUnder([]term{text, pattern})
	holds := fmt.Sprintf("(%s LIKE %s)", under.fold(text.sql), under.fold(pattern.sql))
	if !under.isBinary() {
		tr.assumes.comparisons = append(tr.assumes.comparisons, textComparison{
			left: text.sql, right: pattern.sql, under: under, isLike: true, holds: holds,
		})
	}
	return typed(booleanClass, "(%s%s)", notIf(negated), holds)
}

func (tr *translator) choice(e *sqlparser.CaseExpr) term {
	var conditions []string
	results := []term{typed(nullClass, "NULL")}
	if e.Else != nil {
		results[0] = tr.term(e.Else)
	}
	for _, when := range e.Whens {
		condition := when.Cond
		if e.Expr != nil {
			condition = &sqlparser.ComparisonExpr{Operator: sqlparser.EqualOp, Left: e.Expr, Right: when.Cond}
		}
		conditions, results = append(conditions, tr.condition(tr.term(condition))), append(results, tr.term(when.Val))
	}
	chosen := tr.alike(results)
	var sql strings.Builder
	for i, condition := range conditions {
		fmt.Fprintf(&sql, " WHEN %s THEN %s", condition, results[i+1])
	}
	chosen.sql = fmt.Sprintf("(CASE%s ELSE %s END)", &sql, results[0])
	return chosen
}
