package parser

import (
	"math"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/pgerr"
)

var fillMethods = map[string]FillMethod{
	"previous": FillPrevious, "next": FillNext, "linear": FillLinear, "constant": FillConstant,
}

// liftFill turns FILL into a WINDOW entry. That stands at the same place in a
// query, so the grammar finds the query that owns the clause.
func (l *lifter) liftFill(c *cursor) error {
	first := c.index
	method, known := fillMethods[l.key(first+2)]
	if !known || !l.is(first+1, "method") {
		return nil
	}
	c.index += 3
	fill := &Fill{Method: method, Location: l.at(first).start}
	if err := readFillOptions(c, fill); err != nil {
		return err
	}
	placeholder := "WINDOW _ AS()"
	if l.followsWindowClause(first) {
		placeholder = ", _ AS()"
	}
	l.replace(first, c.index, placeholder)
	c.index--

	window := anchor{anchorWindow, fill.Location + int32(strings.Index(placeholder, "("))}
	l.register(first, window, func(s *Statement, node proto.Message) bool {
		query := node.(*pg.SelectStmt)
		query.WindowClause = query.WindowClause[:len(query.WindowClause)-1]
		for range l.setOperationsEndingAt(first) {
			query = l.rightArmOf[query]
		}
		put(&s.fills, query, fill)
		return query != nil
	})
	return nil
}

// followsWindowClause reports whether "WINDOW w AS (...), ..." ends just before token i.
func (l *lifter) followsWindowClause(i int) bool {
	for l.is(i-1, ")") && l.is(l.before(i-1), "as") {
		i = l.before(i-1) - 2
		if !l.is(i, ",") {
			return l.is(i, "window")
		}
	}
	return false
}

// setOperationsEndingAt counts the unparenthesised set operations whose last
// arm ends at token i. The tree cannot tell, as it keeps no parentheses. There
// are two in "a UNION b INTERSECT c", since INTERSECT binds tighter.
func (l *lifter) setOperationsEndingAt(i int) int {
	intersections := 0
	for i--; !l.endsStatement(i) && !l.is(i, "("); i = l.before(i) {
		switch {
		case l.is(i-1, "as"):
		case l.is(i, "union"), l.is(i, "except"):
			return intersections + 1
		case l.is(i, "intersect"):
			intersections = 1
		}
	}
	return intersections
}

func readFillOptions(c *cursor, fill *Fill) (err error) {
	hasOptions := fill.Method != FillConstant
	if !hasOptions {
		if fill.Constant, err = readConstant(c); err != nil {
			return err
		}
	}
	fill.Seeded = hasOptions && c.accept("seeded")
	if hasOptions && c.accept("time_bound") {
		if fill.Bound, err = readBound(c); err != nil {
			return err
		}
	}
	timeColumnAt := c.current().start
	if hasOptions && c.accept("time_column") {
		column, err := readFillColumn(c)
		if err != nil {
			return err
		}
		fill.TimeColumn = &column
	}
	if hasOptions && c.accept("fill_group") {
		if fill.Groups, err = readList(c, readFillColumn); err != nil {
			return err
		}
	}
	if err := checkFillEnd(c, fill); err != nil {
		return err
	}
	if fill.TimeColumn != nil && fill.Method != FillLinear && fill.Bound == nil && fill.Groups == nil {
		return pgerr.New(pgerr.SyntaxError,
			"TIME_COLUMN has no effect on FILL METHOD %s without TIME_BOUND or FILL_GROUP", fill.Method).
			WithHint("To fill in time order, sort in a subquery: SELECT * FROM (SELECT ... ORDER BY ts) AS sorted FILL METHOD %s.", fill.Method).
			At(timeColumnAt)
	}
	return nil
}

// checkFillEnd refuses an option that is left over after the clause.
func checkFillEnd(c *cursor, fill *Fill) error {
	switch option := c.current().key; option {
	case "seeded", "time_bound", "time_column", "fill_group":
		if fill.Method != FillConstant {
			return c.unexpected().
				WithHint("The options of FILL stand in the order SEEDED, TIME_BOUND, TIME_COLUMN, FILL_GROUP, once each.")
		}
		return c.unexpected().WithHint("FILL METHOD %s does not take %s.", fill.Method, strings.ToUpper(option))
	case ",":
		return c.unexpected()
	}
	return nil
}

func readFillColumn(c *cursor) (FillColumn, error) {
	column := FillColumn{Location: c.current().start}
	if c.isName(c.index) {
		column.Name = c.name(c.index)
	} else if digits := c.spelling(c.index); digits != "" && strings.Trim(digits, "0123456789") == "" {
		position, err := strconv.ParseInt(digits, 10, 32)
		if err != nil {
			position = math.MaxInt32
		}
		column.Position = int(position)
	} else {
		return column, c.unexpected().WithHint("%s", fillColumnHint)
	}
	c.index++
	if c.is(c.index, ".") || c.is(c.index, "(") {
		return column, c.unexpected().WithHint("%s", fillColumnHint)
	}
	return column, nil
}

const fillColumnHint = "FILL refers to an output column by its name or its position."

// readConstant returns the text of a literal, or nil for NULL.
func readConstant(c *cursor) (*string, error) {
	first := c.index
	if c.accept("null") {
		return nil, nil
	}
	if c.acceptAny("true", "false") {
		return new(c.key(first)), nil
	}
	signed := c.acceptAny("-", "+")
	if c.acceptKind(tokenNumber) {
		text := c.spelling(c.index - 1)
		if signed && c.is(first, "-") {
			text = "-" + text
		}
		_, err := c.parseExpression(first, c.index)
		return &text, err
	}
	// The type of a literal such as DATE '2024-05-01' is only checked for syntax.
	for typed := !signed; typed; {
		typed = c.acceptAny("date", "time", "timestamp", "timestamptz", "interval", "with", "without", "zone")
	}
	if !signed && c.acceptKind(tokenString) {
		literal, err := c.parseExpression(first, c.index)
		if err != nil {
			return nil, err
		}
		if cast := literal.GetTypeCast(); cast != nil {
			literal = cast.Arg
		}
		if text := literal.GetAConst().GetSval(); text != nil {
			return &text.Sval, nil
		}
	}
	return nil, c.syntaxError(first).WithHint("FILL METHOD CONSTANT takes a number, a string, TRUE, FALSE or NULL.")
}

// readBound reads a duration, an INTERVAL literal or a parameter. It also takes
// '...' and '...'::interval, which drivers write in place of a parameter.
func readBound(c *cursor) (*pg.Node, error) {
	first := c.index
	if duration := readDuration(c); duration != nil {
		return duration, nil
	}
	switch {
	case c.accept("interval"):
		if !c.acceptKind(tokenString) {
			return nil, c.unexpected()
		}
		for c.acceptAny("year", "month", "day", "hour", "minute", "second", "to") {
			if c.is(c.index-1, "second", "(") {
				c.index = c.after(c.index)
			}
		}
	case c.acceptKind(tokenParameter), c.acceptKind(tokenString):
		c.accept("::", "interval")
	default:
		return nil, c.unexpected().
			WithHint("TIME_BOUND takes a duration such as 90s or 1h30m, an INTERVAL literal or a parameter. The units are y, mo, w, d, h, m, s, ms and us.")
	}
	bound, err := c.parseExpression(first, c.index)
	if bound.GetAConst() != nil {
		bound = castToInterval(bound)
	}
	return bound, err
}

// malformedFill returns a better error for one that the grammar raised at
// token failed, if token i looks like the start of a FILL clause.
func (l *lifter) malformedFill(i, failed int) *pgerr.Error {
	const hint = "Write FILL METHOD and then PREVIOUS, NEXT, LINEAR or CONSTANT."
	_, methodFollows := fillMethods[l.key(i+1)]
	_, wellFormed := fillMethods[l.key(i+2)]
	switch {
	case l.is(i, "fill", "method") && !wellFormed:
		return l.syntaxError(i + 2).WithHint(hint)
	case l.is(i, "fill") && (methodFollows || l.is(i+1, "(")) && failed <= i+1:
		return l.syntaxError(failed).WithHint(hint)
	}
	return nil
}

func (l *lifter) misplacedFillHint(fill int) string {
	for i := fill - 1; !l.endsStatement(i) && !l.is(i, "(") && !l.is(i, "select"); i = l.before(i) {
		switch l.key(i) {
		case "order", "limit", "offset", "fetch":
			return "FILL stands before ORDER BY and LIMIT. To fill sorted rows, sort in a subquery: " +
				"SELECT * FROM (SELECT ... ORDER BY ts) AS sorted FILL METHOD ..."
		}
	}
	return "FILL stands once in a SELECT, just before any ORDER BY. To fill VALUES, TABLE or a query in parentheses, " +
		"write SELECT * FROM (...) AS input FILL METHOD ..."
}
