package parser

import (
	"math/big"
	"regexp"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
)

// liftBinWidth lifts a duration that is date_bin_gapfill's first argument.
func (l *lifter) liftBinWidth(name int) {
	first := name + 2
	c := &cursor{l.tokenList, first}
	width := readDuration(c)
	if width == nil || !l.is(name+1, "(") || !l.is(c.index, ",") {
		return
	}
	l.replace(first, c.index, "0")
	l.register(first, anchor{anchorFirstArgument, l.at(first).start}, func(_ *Statement, node proto.Message) bool {
		node.(*pg.FuncCall).Args[0] = width
		return true
	})
}

// liftNullTreatment lifts IGNORE NULLS or RESPECT NULLS, from either side of a
// window function's closing parenthesis.
func (l *lifter) liftNullTreatment(first int) {
	var closing int
	switch {
	case l.is(first+1, "nulls", ")", "over") && !l.is(first-1, "("):
		closing = first + 2
	case l.is(first-1, ")") && l.is(first+1, "nulls", "over"):
		closing = first - 1
	default:
		return
	}
	name := l.qualifiedStart(l.before(closing))
	l.replace(first, first+2, "")
	l.register(first, anchor{anchorCall, l.at(name).start}, func(s *Statement, node proto.Message) bool {
		put(&s.ignoreNulls, node.(*pg.FuncCall), l.is(first, "ignore"))
		return true
	})
}

var (
	durationUnits = []struct{ symbol, name string }{
		{"y", "years"}, {"mo", "months"}, {"w", "weeks"}, {"d", "days"}, {"h", "hours"},
		{"m", "minutes"}, {"s", "seconds"}, {"ms", "milliseconds"}, {"us", "microseconds"},
	}
	durationPair  = regexp.MustCompile(`(\d{1,30})(mo|ms|us|[ywdhms])`)
	wholeDuration = regexp.MustCompile(`^(?:` + durationPair.String() + `)+$`)
)

// readDuration reads a literal such as 1h30m as '1 hours 30 minutes'::interval.
// If none comes next, it returns nil and does not move.
func readDuration(c *cursor) *pg.Node {
	literal, sign := c.index, ""
	if c.is(literal, "-") {
		literal, sign = literal+1, "-"
	}
	text := lowerASCII(c.spelling(literal))
	if !wholeDuration.MatchString(text) {
		return nil
	}
	// Interval input takes each unit only once, and it is what reports overflow.
	totals := map[string]*big.Int{}
	for _, pair := range durationPair.FindAllStringSubmatch(text, -1) {
		count, _ := new(big.Int).SetString(pair[1], 10)
		if earlier := totals[pair[2]]; earlier != nil {
			count.Add(count, earlier)
		}
		totals[pair[2]] = count
	}
	var fields []string
	for _, unit := range durationUnits {
		if total := totals[unit.symbol]; total != nil {
			fields = append(fields, sign+total.String()+" "+unit.name)
		}
	}
	location := c.current().start
	c.index = literal + 1
	return castToInterval(pg.MakeAConstStrNode(strings.Join(fields, " "), location))
}

func castToInterval(constant *pg.Node) *pg.Node {
	location := constant.GetAConst().GetLocation()
	names := []*pg.Node{pg.MakeStrNode("pg_catalog"), pg.MakeStrNode("interval")}
	return &pg.Node{Node: &pg.Node_TypeCast{TypeCast: &pg.TypeCast{
		Arg:      constant,
		TypeName: &pg.TypeName{Names: names, Typemod: -1, Location: location},
		Location: location,
	}}}
}
