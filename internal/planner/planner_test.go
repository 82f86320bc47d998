package planner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/plan/explain"
	"qserver/internal/types"
)

// commonTables are there in every file.
var commonTables = []string{
	"a 1000: k int4, x int4, n numeric",
	"b 100: k int4, y int4, n numeric",
	"c 10: k int4, z int4, id int4!",
	"r 1000: ts timestamp, device int4, v float8, d date, s varchar",
}

// TestPlans runs the files of testdata, which have these commands:
//
//	tables                 defines a table with each line; see fixture.define
//	indexes                defines an index with each line; see fixture.defineIndex
//	views                  defines a view with each line, which is a CREATE VIEW
//	plan [rules=(a,b)]     prints the plan of a query after just those rules, or all
//	  [verbose] [costs] [json]
func TestPlans(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		f := newFixture()
		for _, line := range commonTables {
			f.define(t, line)
		}
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			define := map[string]func(testing.TB, string){
				"tables": f.define, "indexes": f.defineIndex, "views": f.defineView,
			}[d.Cmd]
			if define == nil {
				return f.explain(t, d)
			}
			for line := range strings.Lines(d.Input) {
				define(t, strings.TrimSpace(line))
			}
			return ""
		})
	})
}

func (f *fixture) explain(t *testing.T, d *datadriven.TestData) string {
	options := f.options()
	if enabled, ok := d.Arg("rules"); ok {
		if err := CheckRuleNames(enabled.Vals); err != nil {
			t.Fatal(err)
		}
		options.Disabled = slices.DeleteFunc(RuleNames(), func(name string) bool { return slices.Contains(enabled.Vals, name) })
	}
	statement, err := Optimize(f.bind(t, d.Input), options)
	if err != nil {
		return "error: " + err.Error()
	}
	shown := explain.Options{Verbose: d.HasArg("verbose"), Costs: d.HasArg("costs"), Env: types.DefaultEnv(), Statistics: f}
	if d.HasArg("json") {
		return explain.JSON(statement, shown)
	}
	return strings.Join(explain.Text(statement, shown), "\n")
}

func TestDisabledRules(t *testing.T) {
	f := newFixture()
	statement, options := f.bind(t, "select 1/0"), f.options()
	options.Disabled = []string{AllRules}
	if optimized, err := Optimize(statement, options); optimized != statement || err != nil {
		t.Errorf("with all rules off, the plan changed or failed: %v", err)
	}
	if err := CheckRuleNames([]string{"all", "push_filter"}); !pgerr.Is(err, pgerr.InvalidParameterValue) {
		t.Errorf("a misspelt rule gave %v", err)
	}
}

func repeated(count int, separator string, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

// chainJoin joins tables of many sizes, whose neighbours in the chain are far apart in FROM.
func chainJoin(t testing.TB, f *fixture, count int) string {
	for i := range count {
		f.define(t, fmt.Sprintf("t%d %d: id int4, next int4, v int4", i, 10+i*i*i%997))
	}
	from := repeated(count, ", ", func(i int) string { return fmt.Sprint("t", i*7%count) })
	return "select t0.v from " + from + " where t5.id = 3 and " +
		repeated(count-1, " and ", func(i int) string { return fmt.Sprintf("t%d.next = t%d.id", i, i+1) })
}

func TestLargeJoinsHaveNoCrossProduct(t *testing.T) {
	for _, count := range []int{9, 60, 200} {
		f := newFixture()
		statement, err := Optimize(f.bind(t, chainJoin(t, f, count)), f.options())
		if err != nil {
			t.Fatal(err)
		}
		hashed := 0
		plan.Walk(statement.Root, func(n plan.Node) {
			if join, ok := n.(*plan.Join); ok {
				keys, _ := join.SplitKeys(join.Condition)
				hashed += min(len(keys), 1)
			}
		})
		if hashed != count-1 {
			t.Errorf("%d tables have %d hash joins", count, hashed)
		}
	}
}

// Each level uses a column twice, so copying definitions without a bound would take 2^60 steps.
func TestNestedProjectionsDoNotBlowUp(t *testing.T) {
	f := newFixture()
	f.define(t, commonTables[0])
	sql := "select l.k, r.x from a l left join a r using (k)"
	for range 60 {
		sql = "select k, x + x as x from (" + sql + ") s"
	}
	statement, err := Optimize(f.bind(t, "select * from ("+sql+") s where x > 0"), f.options())
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(explain.Text(statement, explain.Options{Verbose: true, Costs: true, Env: types.DefaultEnv()}), "\n")
	if !strings.Contains(text, "Hash Join") {
		t.Errorf("the filter did not narrow the join:\n%.500s", text)
	}
}

func BenchmarkOptimize(b *testing.B) {
	f := newFixture()
	for _, line := range commonTables {
		f.define(b, line)
	}
	arm := func(i int) string { return fmt.Sprintf("select k, x from a where x = %d", i) }
	for _, query := range []struct{ name, sql string }{
		{"lookup", "select x from a where k = $1"},
		{"three tables", "select z, sum(x) from a, b, c where a.k = b.k and b.y = c.k and x > 5 group by z order by 2 limit 5"},
		{"60 tables", chainJoin(b, f, 60)},
		{"10 tables on one key", "select 1 from a " + repeated(9, " ", func(i int) string { return fmt.Sprintf("join b b%d using (k)", i) })},
		{"60 tables on one key", "select * from a " + repeated(59, " ", func(i int) string { return fmt.Sprintf("join b b%d using (k)", i) }) + " where k = 1"},
		{"60 full joins", "select * from a " + repeated(59, " ", func(i int) string { return fmt.Sprintf("full join b b%d using (k)", i) }) + " where k > 1"},
		{"1000 arms", "select * from (" + repeated(1000, " union ", arm) + ") s where k > 1"},
		{"10000 rows", "insert into a values " + repeated(10000, ", ", func(i int) string { return fmt.Sprintf("(%d, 1, %[1]d)", i) })},
		{"100000 items", "select x from a join b using (k) where k in (" + repeated(100000, ", ", func(i int) string { return fmt.Sprint(i) }) + ")"},
		{"2000 alternatives", "select x from a, b where " + repeated(2000, " or ", func(i int) string { return fmt.Sprintf("(x = %d and y = %[1]d)", i) })},
		{"200 subqueries", "select " + repeated(200, ", ", func(i int) string { return fmt.Sprintf("(select sum(y + %d) from b where b.k = a.k)", i) }) + " from a"},
	} {
		b.Run(query.name, func(b *testing.B) {
			statement, options := f.bind(b, query.sql), f.options()
			options.Verify = false
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Optimize(statement, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
