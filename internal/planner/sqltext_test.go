package planner

import (
	"testing"

	"qserver/internal/plan"
	"qserver/internal/plan/sqltext"
	"qserver/internal/types"
)

// Each text is what PostgreSQL 17's pg_get_viewdef gives, on one line.
func TestBoundExpressionsPrintAsInPostgreSQL(t *testing.T) {
	f := newFixture()
	f.define(t, "t 1: k int4, s text, b bool, n numeric, d date, list _int4, Mixed int4")
	for sql, want := range map[string]string{
		`1 + k * -2`:                          `(1 + (k * '-2'::integer))`,
		`k <> 1 and (s = 'it''s' or not b)`:   `((k <> 1) AND ((s = 'it''s'::text) OR (NOT b)))`,
		`k is not null`:                       `(k IS NOT NULL)`,
		`k is not distinct from 2`:            `(NOT (k IS DISTINCT FROM 2))`,
		`b is not true`:                       `(b IS NOT TRUE)`,
		`k in (1, 2)`:                         `(k = ANY (ARRAY[1, 2]))`,
		`s not in ('a b', 'c')`:               `(s <> ALL (ARRAY['a b'::text, 'c'::text]))`,
		`case when b then 1.50 else -1.5 end`: `CASE WHEN b THEN 1.50 ELSE '-1.5'::numeric END`,
		`coalesce(s, 'x')`:                    `COALESCE(s, 'x'::text)`,
		`k::bigint + 3000000000`:              `((k)::bigint + '3000000000'::bigint)`,
		`n::numeric(6,2)`:                     `(n)::numeric(6,2)`,
		`lower(s) || E'a\\b'`:                 `(lower(s) || 'a\b'::text)`,
		`d > date '2024-01-02'`:               `(d > '2024-01-02'::date)`,
		`- k`:                                 `(- k)`,
		`k < all (array[k, 2])`:               `(k < ALL (ARRAY[k, 2]))`,
		`k = any (list[:2])`:                  `(k = ANY (list[:2]))`,
		`greatest(list[1], null::int)`:        `GREATEST(list[1], NULL::integer)`,
		`"Mixed" between 1 and 2`:             `(("Mixed" >= 1) AND ("Mixed" <= 2))`,
	} {
		e := f.bind(t, "select "+sql+" from t").Root.(*plan.Project).Assignments[0].Value
		if got := (&sqltext.Printer{Env: types.DefaultEnv()}).Expr(e); got != want {
			t.Errorf("%s prints as %s, want %s", sql, got, want)
		}
	}
}
