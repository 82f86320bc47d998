package load

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// copyOut saves a query's rows as COPY does, which is also how the query command prints CSV.
func (p *place) copyOut(query, name, options string) {
	(&place{p.T, Options{}}).sql(fmt.Sprintf("copy (%s) to '%s' (format csv%s)", query, name, options))
}

func TestCopysCSVMakesTheSameTable(t *testing.T) {
	const rows = `select * from (values (1, ' a ', '+44'), (null, null, null), (3, 'NULL', '+1'), (4, '="007"', null),
		(5, 'Total', '+49')) v (id, s, code)`
	bothWays(t, func(p *place) {
		p.copyOut(rows, "t.csv", ", header")
		p.loads("t 5 true", Options{}, "t.csv")
		p.expect("select t::text from t", p.sql("select v::text from ("+rows+") v"))
	})
}

func TestCopysCSVAppendsTheSameRows(t *testing.T) {
	values := []string{
		"null", "null", "null", "''", "' '", "' a'", "'b '", "'NA'", "'NULL'", `'\N'`, "'-'", "'+44'", "'1,234'",
		"'007'", `'="007"'`, `'a\"'`, `'\'`, "'''q'''", "'a;b'", "'1;2;3'", "'x|y'", "E'a\\tb'", "E'a\\r\\nb'",
		"'Total'", "'# c'", "'Note:'", "'a, b'", "'12'", "'kg'", "'s'", "'two words'", `'\.'`,
	}
	bothWays(t, func(p *place) {
		random := rand.New(rand.NewPCG(1, 2))
		var tables, files, want, got []string
		for i := range 60 {
			names := []string{"s", "t", "u"}[:1+random.IntN(3)]
			rows := make([]string, 1+random.IntN(5))
			for at := range rows {
				cells := make([]string, len(names))
				for column := range cells {
					cells[column] = values[random.IntN(len(values))] + "::text"
				}
				rows[at] = "(" + strings.Join(cells, ", ") + ")"
			}
			query := fmt.Sprintf("select * from (values %s) v (%s)", strings.Join(rows, ", "), strings.Join(names, ", "))
			options := []string{"", ", force_quote *"}[random.IntN(2)]
			tables = append(tables, fmt.Sprintf("create table t%d (%s text)", i, strings.Join(names, " text, ")))
			files = append(files, fmt.Sprintf("copy (%s) to 't%d.csv' (format csv, header%s)", query, i, options))
			want = append(want, fmt.Sprintf("select %d, v::text from (%s) v", i, query))
			got = append(got, fmt.Sprintf("select %d, v::text from t%[1]d v", i))
		}
		(&place{p.T, Options{}}).sql(strings.Join(files, "; "))
		p.sql(strings.Join(tables, "; "))
		if _, failure, failed := strings.Cut(p.run(p.Context(), Options{}, "t*.csv"), "error: "); failed {
			p.Fatal(failure)
		}
		p.expect(fmt.Sprintf("with want as (%s), got as (%s) (table want except all table got) union all "+
			"(table got except all table want)",
			strings.Join(want, " union all "), strings.Join(got, " union all ")), "")
	})
}

func TestTheTablesNamesDecideTheHeader(t *testing.T) {
	bothWays(t, func(p *place) {
		p.sql("create table t (name text, city text); create table u (id int, s text, b bytea default 'x', j json)")
		p.write("a.csv", "Alice,Paris\nBob,Rome\n")
		p.write("b.csv", "City,Name\nOslo,Cy\n")
		p.loads("t 2 false; t 1 false", Options{Table: "t"}, "a.csv", "b.csv")
		p.expect("table t", "Alice|Paris; Bob|Rome; Cy|Oslo")
		p.write("t.csv", "name,town\nDi,Bern\n")
		p.fails(`no column "town"`, Options{}, "t.csv")

		p.write("u.csv", "1,x\n,\n2,y\n")
		p.loads("u 3 false", Options{}, "u.csv")
		p.write("u.csv", "3,z,\"\", 1 \n4,z,,\n")
		p.loads("u 2 false", Options{}, "u.csv")
		p.expect("select id, b, j from u", `1|\x78|; |\x78|; 2|\x78|; 3|\x| 1 ; 4||`)
	})
}

func TestNoticesNameTheInput(t *testing.T) {
	bothWays(t, func(p *place) {
		var notices []string
		options := p.options
		options.Table, options.Stdin = "t", strings.NewReader("People\n\nAlice,Paris\nBob,Rome\n")
		options.Loaded = func(result Result) {
			for _, notice := range result.Notices {
				notices = append(notices, notice.Message)
			}
		}
		err := Run(p.Context(), options, []string{"-"})
		const want = `file "standard input", line 1: "People" is passed over, as it is above the table
file "standard input", line 2: an empty row is passed over
file "standard input", line 3: "Alice,Paris" is assumed to be the header`
		if got := strings.Join(notices, "\n"); err != nil || got != want {
			p.Errorf("got %s, %v", got, err)
		}
	})
}
