package mysqldump

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"
)

// function is one of MySQL's that has an equal in PostgreSQL.
type function struct {
	// takes has a letter for each argument: t for text, n for a number, x for an exact one,
	// d for a date or time, and c for a count that is written out and not negative.
	takes string
	gives class
	sql   string
}

// sameClass says that a function gives the class of its first argument.
const sameClass = nullClass

var functions = map[string][]function{
	"upper": {{"t", textClass, "upper(%s)"}}, "lower": {{"t", textClass, "lower(%s)"}},
	"char_length": {{"t", integerClass, "char_length(%s)"}}, "length": {{"t", integerClass, "octet_length(%s)"}},
	"left": {{"tc", textClass, "left(%s, %s)"}}, "right": {{"tc", textClass, "right(%s, %s)"}},
	"substr":  {{"tc", textClass, "substr(%s, %s)"}, {"tcc", textClass, "substr(%s, %s, %s)"}},
	"replace": {{"ttt", textClass, "replace(%s, %s, %s)"}}, "reverse": {{"t", textClass, "reverse(%s)"}},
	"trim": {{"t", textClass, "btrim(%s)"}}, "ltrim": {{"t", textClass, "ltrim(%s)"}},
	"rtrim": {{"t", textClass, "rtrim(%s)"}},
	"md5":   {{"t", textClass, "md5(%s)"}},

	"abs": {{"n", sameClass, "abs(%s)"}}, "sign": {{"n", integerClass, "sign(%s)::integer"}},
	"floor": {{"x", integerClass, "floor(%s::numeric)"}}, "ceil": {{"x", integerClass, "ceil(%s::numeric)"}},
	"round":    {{"x", integerClass, "round(%s::numeric)"}, {"xc", decimalClass, "round(%s::numeric, %s)"}},
	"truncate": {{"xc", decimalClass, "trunc(%s::numeric, %s)"}},
	"mod":      {{"xx", decimalClass, "mod(%s::numeric, nullif(%s, 0))"}},
	"sqrt":     {{"n", floatClass, "(CASE WHEN %s >= 0 THEN sqrt(%[1]s::float8) END)"}},
	"pow":      {{"nn", floatClass, "power(%s::float8, %s::float8)"}},
	"pi":       {{"", floatClass, "pi()"}}, "rand": {{"", floatClass, "random()"}},

	"uuid": {{"", uuidClass, "gen_random_uuid()"}}, "curdate": {{"", dateClass, "CURRENT_DATE"}},
	"utc_date": {{"", dateClass, "(now() AT TIME ZONE 'UTC')::date"}},
	"date":     {{"d", dateClass, "%s::date"}}, "datediff": {{"dd", integerClass, "(%s::date - %s::date)"}},
	"to_days": {{"d", integerClass, "(%s::date - DATE '1970-01-01' + " + strconv.Itoa(unixDay) + ")"}},
	"to_seconds": {
		{"d", integerClass, "(floor(extract(epoch FROM %s)) + " + strconv.Itoa(unixDay*daySeconds) + ")"},
	},
	"unix_timestamp": {{"", integerClass, "floor(extract(epoch FROM now()))"}},
	"year":           field("year"), "quarter": field("quarter"),
	"month": field("month"), "day": field("day"), "dayofyear": field("doy"),
	"hour": field("hour"), "minute": field("minute"),
	"dayofweek": {{"d", integerClass, "(extract(dow FROM %s)::integer + 1)"}},
	"weekday":   {{"d", integerClass, "(extract(isodow FROM %s)::integer - 1)"}},
}

var aliases = map[string]string{
	"ucase": "upper", "lcase": "lower", "character_length": "char_length",
	"octet_length": "length", "ceiling": "ceil", "power": "pow",
	"current_date": "curdate", "dayofmonth": "day", "ifnull": "coalesce", "substring": "substr", "mid": "substr",
}

func field(name string) []function {
	return []function{{"d", integerClass, "extract(" + name + " FROM %s)::integer"}}
}

// call translates a function, for many of which vitess has a node of its own.
func (tr *translator) call(expr sqlparser.Expr) term {
	switch e := expr.(type) {
	case *sqlparser.FuncExpr:
		return tr.named(expr, cmp.Or(aliases[e.Name.Lowered()], e.Name.Lowered()), e.Exprs...)
	case *sqlparser.CurTimeFuncExpr:
		return tr.clock(e)
	case *sqlparser.SubstrExpr:
		if e.To == nil {
			return tr.named(expr, "substr", e.Name, e.From)
		}
		return tr.named(expr, "substr", e.Name, e.From, e.To)
	case *sqlparser.TrimFuncExpr:
		if e.TrimArg == nil && e.Type == sqlparser.NoTrimType {
			return tr.named(expr, cmp.Or(strings.TrimSpace(e.TrimFuncType.ToString()), "trim"), e.StringArg)
		}
	case *sqlparser.ExtractFuncExpr:
		return tr.named(expr, strings.ToLower(e.IntervalType.ToString()), e.Expr)
	case *sqlparser.IntervalDateExpr:
		return tr.shifted(e)
	case *sqlparser.CastExpr:
		if strings.EqualFold(e.Type.Type, "date") {
			return tr.named(expr, "date", e.Expr)
		}
	case *sqlparser.RegexpLikeExpr:
		if e.MatchType == nil {
			return tr.regexp(tr.terms(e.Expr, e.Pattern), false)
		}
	case *sqlparser.JSONAttributesExpr:
		if e.Type == sqlparser.ValidAttributeType {
			return typed(booleanClass, "(%s IS JSON)", tr.text(tr.term(e.JSONDoc)))
		}
	case *sqlparser.JSONArrayExpr:
		if len(e.Params) == 0 {
			return typed(jsonbClass, "'[]'::jsonb")
		}
	case *sqlparser.JSONObjectExpr:
		if len(e.Params) == 0 {
			return typed(jsonbClass, "'{}'::jsonb")
		}
	case *sqlparser.JSONExtractExpr:
		if document, path, ok := tr.member(e); ok {
			return typed(document.class, "(%s #> %s)", document, path)
		}
	case *sqlparser.JSONUnquoteExpr:
		if extract, ok := e.JSONValue.(*sqlparser.JSONExtractExpr); ok {
			if document, path, ok := tr.member(extract); ok {
				// MySQL gives JSON's null as the text null.
				text := typed(textClass, "coalesce(%s #>> %s, (%[1]s #> %[2]s)::text)", document, path)
				text.collation = jsonCollation
				return text
			}
		}
	}
	return tr.unknown(expr)
}

func (tr *translator) named(expr sqlparser.Expr, name string, exprs ...sqlparser.Expr) term {
	switch {
	case name == "nextval" && len(exprs) == 1:
		return tr.nextValue(exprs[0])
	case (name == "length" || name == "md5") && tr.generating != nil &&
		slices.ContainsFunc(tr.table.columns, (*column).isRecoded):
		return tr.fail(errors.New("it may read the bytes of text that is not UTF-8"))
	case name == "if" && len(exprs) == 3:
		return tr.choice(&sqlparser.CaseExpr{Whens: []*sqlparser.When{{Cond: exprs[0], Val: exprs[1]}}, Else: exprs[2]})
	case name == "nullif" && len(exprs) == 2:
		equal := &sqlparser.ComparisonExpr{Operator: sqlparser.EqualOp, Left: exprs[0], Right: exprs[1]}
		whens := []*sqlparser.When{{Cond: equal, Val: &sqlparser.NullVal{}}}
		return tr.choice(&sqlparser.CaseExpr{Whens: whens, Else: exprs[0]})
	}
	args := tr.terms(exprs...)
	result := tr.variadic(name, args)
	for _, f := range functions[name] {
		if len(f.takes) == len(args) && (name != "substr" || args[1].sql != "0") {
			result = tr.apply(f, args)
		}
	}
	if result.sql == "" {
		return tr.unknown(expr)
	}
	switch {
	case result.class == textClass:
		result.collation = tr.collationOf(args)
		if name == "upper" || name == "lower" {
			tr.checkCase(args[0])
		}
	case name == "round" || name == "truncate":
		if len(args) == 2 {
			// The digits of an exact number never grow.
			digits, _ := strconv.Atoi(args[1].sql)
			result.scale, result.ragged = min(digits, args[0].scale), args[0].ragged || digits > args[0].scale
		}
	case name == "abs" || name == "mod":
		for _, arg := range args {
			result.scale, result.ragged = max(result.scale, arg.scale), result.ragged || arg.ragged
		}
	}
	return result
}

// checkCase excludes the letters whose other case depends on MySQL's character set or its version of Unicode.
func (tr *translator) checkCase(text term) {
	agreed := `[ -~À-Þà-þ]`
	if strings.HasPrefix(string(text.collation), "utf") {
		agreed = `[ -ſΆ-ώЀ-џḀ-ẕẠ-ỹ]`
	}
	if text.collation.has("turkish") || text.collation.has("tr") || text.collation == binaryCollation {
		tr.fail(errors.New("its collation has its own rules for case"))
	}
	rest := fmt.Sprintf("regexp_replace(%s, %s, '', 'g')", text, literal(agreed))
	tr.exclude(fmt.Sprintf("upper(%s) <> lower(%[1]s)", rest),
		"MySQL may change the case of a rare letter in another way")
}

// variadic returns the zero term for a function that is not among those with any number of arguments.
func (tr *translator) variadic(name string, args []term) term {
	switch {
	case len(args) == 0:
	case name == "concat" || (name == "concat_ws" && len(args) > 1):
		for i, arg := range args {
			args[i] = tr.text(arg)
		}
		if name == "concat" {
			// Unlike PostgreSQL's concat, it is NULL if any argument is.
			return typed(textClass, "(%s)", joined(args, " || "))
		}
		for i, arg := range args[1:] {
			args[i+1] = typed(textClass, "coalesce(%s || %s, '')", args[0], arg)
		}
		return typed(textClass, "substr(%s, char_length(%s) + 1)", joined(args[1:], " || "), args[0])
	case name == "coalesce":
		common := tr.alike(args)
		common.sql = fmt.Sprintf("coalesce(%s)", joined(args, ", "))
		return common
	case name == "greatest", name == "least":
		common := tr.alike(tr.ordered(args))
		common.sql = fmt.Sprintf("(CASE WHEN num_nulls(%s) = 0 THEN %s(%[1]s) END)", joined(args, ", "), name)
		return common
	}
	return term{}
}

func (tr *translator) apply(f function, args []term) term {
	sql := make([]any, len(args))
	for i, arg := range args {
		switch f.takes[i] {
		case 't':
			arg = tr.text(arg)
		case 'n', 'x':
			arg = tr.number(arg)
			if arg.class == floatClass && f.takes[i] == 'x' {
				tr.fail(errors.New("MySQL rounds floats in another way"))
			}
		case 'd':
			if arg.untyped {
				arg = typed(datetimeClass, "%s::timestamp", arg)
			} else if !arg.class.hasDate() {
				tr.mixed()
			}
		case 'c':
			if _, err := strconv.ParseUint(arg.sql, 10, 31); err != nil {
				tr.fail(errors.New("a count in it may be negative"))
			}
		}
		args[i] = arg
		sql[i] = arg
		if f.gives == sameClass {
			f.gives = arg.class
		}
	}
	return typed(f.gives, f.sql, sql...)
}

// clock gives the present time with the digits that MySQL keeps, which cuts where a cast would round.
func (tr *translator) clock(e *sqlparser.CurTimeFuncExpr) term {
	now := "CURRENT_TIMESTAMP"
	if e.Fsp == 0 {
		now = "date_trunc('second', CURRENT_TIMESTAMP)"
	}
	switch e.Name.Lowered() {
	case "current_timestamp", "now", "localtime", "localtimestamp", "sysdate":
		return typed(timestampClass, "%s", now)
	case "utc_timestamp":
		return typed(datetimeClass, "(%s AT TIME ZONE 'UTC')", now)
	case "curtime", "current_time":
		return typed(timeClass, "%s::time::interval", now)
	}
	return tr.unknown(e)
}

func (tr *translator) shifted(e *sqlparser.IntervalDateExpr) term {
	start, count, unit := tr.term(e.Date), tr.term(e.Interval), strings.ToLower(e.Unit.ToString())
	if !start.class.hasDate() || count.class != integerClass ||
		!slices.Contains([]string{"year", "month", "week", "day", "hour", "minute", "second"}, unit) {
		return tr.unknown(e)
	}
	operator := "+"
	if e.Syntax == sqlparser.IntervalDateExprBinarySub ||
		e.Syntax == sqlparser.IntervalDateExprDateSub || e.Syntax == sqlparser.IntervalDateExprSubdate {
		operator = "-"
	}
	return typed(max(start.class, datetimeClass), "(%s %s %s * INTERVAL '1 %s')", start, operator, count, unit)
}

var memberPath = regexp.MustCompile(`^\$(\.[A-Za-z_]\w*)+$`)

// member returns the operands of #> for a path that only names members.
func (tr *translator) member(e *sqlparser.JSONExtractExpr) (document term, path string, ok bool) {
	if len(e.PathList) != 1 {
		return document, "", false
	}
	text, ok := e.PathList[0].(*sqlparser.Literal)
	document = tr.term(e.JSONDoc)
	if !ok || !memberPath.MatchString(text.Val) || (document.class != jsonClass && document.class != jsonbClass) {
		return document, "", false
	}
	path = fmt.Sprintf(`'{"%s"}'`, strings.ReplaceAll(text.Val[len("$."):], ".", `","`))
	if c := tr.generating; c != nil && c.class == textClass {
		const farFromOne = `strict $.** ? (@.type() == "number" && @ != 0 && (@.abs() < 1e-15 || @.abs() >= 1e19))`
		tr.exclude(fmt.Sprintf("(%s #> %s)::jsonb @? %s", document, path, literal(farFromOne)),
			"MySQL prints a number in it with an exponent")
	}
	return document, path, true
}

func (tr *translator) nextValue(expr sqlparser.Expr) term {
	if name, ok := expr.(*sqlparser.ColName); ok {
		// MariaDB names the sequence's database even in a dump that has no USE.
		for _, database := range []string{name.Qualifier.Name.String(), tr.table.source.database} {
			if sequence := tr.dump.sequences[sourceName{database, name.Name.String()}]; sequence != "" {
				return typed(integerClass, "nextval(%s)", literal(sequence))
			}
		}
	}
	return tr.fail(errors.New("the dump lacks its sequence"))
}
