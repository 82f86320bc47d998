package engine

import (
	"testing"

	"qserver/internal/pgerr"
)

func TestUpdatableViewsAreRestoredUpdatable(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	for _, view := range []struct{ written, restated string }{
		{
			"(p, q) as select a, b lbl from t order by lbl, a",
			"select a AS p, b AS q from t t(a, b, unused_1, c) order by 2, 1",
		},
		{"(b, a) as select * from t", "select a AS b, b AS a from t t(a, b, unused_1, c)"},
		{"(x, y) as table t", "SELECT a AS x, b AS y FROM t t(a, b, unused_1, c)"},
		{
			`(b) as select a + 1 as "A", a from t order by b`,
			"select a + 1 AS b, a from t t(a, b, unused_1, c) order by t.b",
		},
		{"as select a, b as c from t", "select a, b as c from t t(a, b, unused_1, unused_2)"},
	} {
		c.run("begin; create table t (a int, b int); insert into t values (1, 2); create view v " + view.written)
		c.run("alter table t rename a to z; alter table t add a int, add c int")
		c.run("select pg_get_viewdef('v')", " "+view.restated+";", "SELECT 1")
		c.run("create view restored as " + view.restated + " with check option")
		c.run("select to_json(v)::text = to_json(restored)::text from v, restored", "t", "SELECT 1")
		c.run("delete from restored", "DELETE 1")
		c.run("rollback")
	}
}

func TestStaleStatementsNameTheRoutinesThatDriversRetryOn(t *testing.T) {
	c := connect(t, openEngine(t, Config{}))
	c.run("create table t (a int); prepare add as insert into t values ($1); prepare read as table t")
	c.run("alter table t alter a type uuid using null")
	for sql, want := range map[string]string{
		"execute add(1)": "transformAssignedExpr", "execute read": "RevalidateCachedQuery",
		"execute gone": "FetchPreparedStatement",
	} {
		if err := c.Query(sql); err == nil || pgerr.From(err).Routine != want {
			t.Errorf("%s: got %#v, want an error of %s", sql, err, want)
		}
	}
}
