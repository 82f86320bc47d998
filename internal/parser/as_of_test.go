package parser

import (
	"slices"
	"strings"
	"testing"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
)

// asOfTexts has, for each text, whether each of its joins is an ASOF JOIN, parents first.
var asOfTexts = map[string][]bool{
	"select from l asof join r using (t)":                                                 {true},
	"select from l x(a) ASOF left outer join (values (1)) r using (t)":                    {true},
	"select from a join b asof join c using (t) using (t)":                                {false, true},
	"select from a asof join (b join c using (t)) using (t)":                              {true, false},
	"select from a join b on x is null asof join lateral f() c on a.t > c.t":              {true, false},
	"select from a join b on a.x = b.from asof inner join only c using (t)":               {true, false},
	"select from a asof join (select * from b join c using (t)) d using (t)":              {true, false},
	"select from t escape asof join u using (t)":                                          {true},
	"select from asof join s.asof join u on true on true":                                 {false, false},
	"select from t as asof join u on x = asof join v on y::asof join w on z":              {false, false, false},
	"select from t join u on x at time zone asof join v on true":                          {false, false},
	"select from t join u on x like 'a' escape asof join v on true":                       {false, false},
	"select from t join u on x operator(pg_catalog.=) asof join v on true":                {false, false},
	`select from t "asof" join u on true, v asof cross join w, x asof (a) join y on true`: {false, false, false},
}

func TestAsOfFindsItsJoin(t *testing.T) {
	for text, want := range asOfTexts {
		statements, err := parse(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		var got []bool
		statements[0].Walk(func(message proto.Message) {
			if join, ok := message.(*pg.JoinExpr); ok {
				got = append(got, statements[0].AsOf(join) != nil)
			}
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

// FuzzAsOf checks that valid PostgreSQL means the same once its aliases are spelled out, with each location moved.
func FuzzAsOf(f *testing.F) {
	for text := range asOfTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		_, _ = parse(sql)
		if _, unsafe := admit(sql); unsafe != nil || strings.Contains(strings.ToLower(sql), "partition") {
			return
		}
		plain, rejected := runGrammar(sql)
		if rejected != nil {
			return
		}
		spelled, moved := SpellOutAliases(sql)
		statements, err := parse(spelled)
		if err != nil || !slices.EqualFunc(statements, plain, func(s *Statement, raw *pg.RawStmt) bool {
			relocate(raw.Stmt, moved)
			return len(s.asOfs) == 0 && proto.Equal(s.Node, raw.Stmt)
		}) {
			t.Fatalf("%q changed its meaning: %v", spelled, err)
		}
	})
}
