package parser

import (
	"math"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/pgerr"
)

// AsOfForms is the hint for an ASOF JOIN that is wrongly written.
const AsOfForms = "Write l ASOF [LEFT] JOIN r ON l.k = r.k AND l.t >= r.t, or l ASOF [LEFT] JOIN r USING (k, t)."

// AsOf is the word that makes a join an ASOF JOIN.
type AsOf struct{ Location int32 }

// joinAfterAsOf returns the index of the JOIN that token i qualifies, or -1 if that is no ASOF or is a name.
func (l *tokenList) joinAfterAsOf(i int) int {
	if !l.is(i, "asof") || !l.endsFromItem(i-1) {
		return -1
	}
	c := cursor{tokenList: l, index: i + 1}
	if c.acceptAny("left", "right", "full") {
		c.accept("outer")
	} else {
		c.accept("inner")
	}
	if !c.accept("join") {
		return -1
	}
	return c.index - 1
}

// endsFromItem reports whether token i can be the last of a table, or of a join with its ON. After any other token,
// such as FROM, AS or =, a word is the name of a table, an alias or a column.
func (l *tokenList) endsFromItem(i int) bool {
	switch t := l.at(i); t.key {
	case ")":
		return !l.is(l.before(i), "operator")
	case "]", "true", "false", "null", "end", "isnull", "notnull", "user", "localtime", "localtimestamp",
		"session_user", "system_user":
		return true
	case "zone":
		return !l.is(i-2, "at", "time")
	case "escape":
		// It is the keyword where it follows a pattern.
		return !l.endsFromItem(i-1) || l.isAlias(i)
	default:
		return l.isName(i) || t.kind == tokenString || t.kind == tokenNumber || t.kind == tokenParameter ||
			(t.kind == tokenWord && strings.HasPrefix(t.key, "current_"))
	}
}

// isAlias reports whether token i follows the name of a table in FROM.
func (l *tokenList) isAlias(i int) bool { return precedesFromItem(l.key(l.qualifiedStart(i-1) - 1)) }

// liftAsOf blanks the word, which leaves an ordinary join.
func (l *lifter) liftAsOf(word int) error {
	join := l.joinAfterAsOf(word)
	switch {
	case join < 0:
		return nil
	case l.is(word+1, "right"), l.is(word+1, "full"):
		return pgerr.Unsupported("ASOF %s JOIN", strings.ToUpper(l.key(word+1))).
			WithHint("%s For an alias, write AS asof.", AsOfForms).At(l.at(word).start)
	}
	l.replace(word, word+1, "")
	l.hasAsOf = true
	clause := &AsOf{Location: l.at(word).start}
	l.register(word, anchor{anchorJoin, l.at(join).start}, func(s *Statement, node proto.Message) bool {
		put(&s.asOfs, node.(*pg.JoinExpr), clause)
		return true
	})
	return nil
}

// locationOf returns where a join's keyword stands. The tree does not say, but it is the last JOIN before the right
// side begins.
func (l *lifter) locationOf(join *pg.JoinExpr) int32 {
	start := int32(math.MaxInt32)
	walk(join.Rarg, func(message proto.Message) {
		if node, ok := message.(interface{ GetLocation() int32 }); ok && node.GetLocation() > 0 {
			start = min(start, node.GetLocation())
		}
	})
	if start == math.MaxInt32 {
		return -1
	}
	i := l.indexAt(int(start))
	for i >= 0 && !l.is(i, "join") {
		i--
	}
	return l.at(i).start
}

// malformedAsOf adds a hint to a syntax error at token failed, if that follows the right side of an ASOF JOIN.
func (l *lifter) malformedAsOf(failed int) *pgerr.Error {
	for i := l.before(failed); !l.endsStatement(i) && !l.is(i, "(") && !l.is(i, "on"); i = l.before(i) {
		if l.joinAfterAsOf(i) >= 0 {
			return l.syntaxError(failed).WithHint("%s", AsOfForms)
		}
		if l.is(i, "using") || l.is(i, "from") {
			break
		}
	}
	return nil
}

// SpellOutAliases returns PostgreSQL's own SQL as text that means the same here: "t asof JOIN u" becomes
// "t AS asof JOIN u". moved gives the new place of each location.
func SpellOutAliases(sql string) (spelled string, moved func(int32) int32) {
	const keyword = "AS "
	var places []int32
	if editor, err := NewEditor(sql); err == nil {
		for i, t := range editor.tokens.tokens {
			if editor.tokens.joinAfterAsOf(i) >= 0 {
				editor.Replace(Span{t.start, t.start}, keyword)
				places = append(places, t.start)
			}
		}
		sql = editor.String()
	}
	return sql, func(location int32) int32 {
		shifted := location
		for _, place := range places {
			if place <= location {
				shifted += int32(len(keyword))
			}
		}
		return shifted
	}
}

// QuoteAlias is QuoteIdentifier for a table's alias, which it gives an AS where a join that follows would need one.
func QuoteAlias(name string) string {
	if name == "asof" {
		return "AS asof"
	}
	return QuoteIdentifier(name)
}
