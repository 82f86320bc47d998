package parser

import "testing"

// The wanted texts are those of PostgreSQL's pg_stat_statements.
func TestShapeText(t *testing.T) {
	for sql, want := range map[string]string{
		"select 1, -2, - 3.5, 'a'::text, date '2020-01-01', true, null, 1-2": "select $1, $2, $3, $4::text, date $5, $6, $7, $8-$9",
		"select a from t where a in (1,2) order by 1, a + 2 limit 5":         "select a from t where a in ($1,$2) order by 1, a + $3 limit $4",
		"select $2 + 1, b::numeric(5, 2) from t where b is not null":         "select $2 + $3, b::numeric(5, 2) from t where b is not null",
		"select round(a, 2), 3 from t group by 1, 2 having a = -1":           "select round(a, $1), $2 from t group by 1, 2 having a = $3",
		"select $$a$$, e'\\'' /* 'b' */":                                     "select $1, $2 /* 'b' */",
	} {
		if got := ShapeOf(sql, AllConstants).Text(); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestShapeID(t *testing.T) {
	for _, c := range []struct {
		a, b        string
		normalizing Normalizing
		areAlike    bool
	}{
		{"select 1, 'a' from t", "SELECT  -7,null /* c */ FROM T", AllConstants, true},
		{"select 1", "select 1.5", AllConstants, false},
		{"select 1", "select 10000000000", AllConstants, false},
		{"select a, b from t order by 1", "select a, b from t order by 2", AllConstants, false},
		{`select "A" from t`, `select "a" from t`, AllConstants, false},
		{"select t.a from t", "select t.A from t", AllConstants, true},
		{"set work_mem = '1MB'", "set work_mem = '2MB'", NoConstants, false},
		{"alter role a password 'x'", "alter role a password 'y'", Strings, true},
		{"savepoint a", "savepoint b", LastName, true},
	} {
		if areAlike := ShapeOf(c.a, c.normalizing).ID == ShapeOf(c.b, c.normalizing).ID; areAlike != c.areAlike {
			t.Errorf("%q and %q have one ID: %v", c.a, c.b, areAlike)
		}
	}
}

func FuzzShape(f *testing.F) {
	f.Add("select -1, a[2], 'b' from t order by (1), 2")
	f.Add(")) - $1 -")
	f.Fuzz(func(t *testing.T, sql string) {
		if ShapeOf(sql, NoConstants).Text() != sql {
			t.Error("a text with no constants has changed")
		}
		for _, normalizing := range []Normalizing{AllConstants, Strings, LastName} {
			ShapeOf(sql, normalizing).Text()
		}
	})
}

func BenchmarkShape(b *testing.B) {
	for b.Loop() {
		ShapeOf("select abalance from pgbench_accounts where aid = 12345", AllConstants)
	}
}
