package parser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/pgerr"
)

// TestFiles runs testdata. "parse" and "type" take one input a line; "split" takes a script.
func TestFiles(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		if strings.Contains(path, "fuzz") {
			return
		}
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			var out strings.Builder
			if d.Cmd == "split" {
				for offset := 0; offset < len(d.Input); {
					cut := CutStatement(d.Input[offset:])
					if cut.Start < cut.End {
						fmt.Fprintf(&out, "%d: %q\n", offset+cut.Start, d.Input[offset:][cut.Start:cut.End])
					}
					offset += cut.Next
				}
				return out.String()
			}
			show := map[string]func(*testing.T, string) []string{"parse": showParse, "type": showType}[d.Cmd]
			for line := range strings.SplitSeq(d.Input, "\n") {
				fmt.Fprintf(&out, "%s\n  %s\n", line, strings.Join(show(t, line), "\n  "))
			}
			return out.String()
		})
	})
}

func showError(err error) []string {
	e := pgerr.From(err)
	lines := []string{fmt.Sprintf("%s at %d: %s", e.Code, e.Position, e.Message)}
	if e.Hint != "" {
		lines = append(lines, "hint: "+e.Hint)
	}
	return lines
}

func showType(t *testing.T, text string) []string {
	name, err := ParseTypeName(text)
	if err != nil {
		return showError(err)
	}
	cast := &pg.TypeCast{Arg: pg.MakeAConstStrNode("", 0), TypeName: name}
	return []string{expressions(t, &pg.Node{Node: &pg.Node_TypeCast{TypeCast: cast}})}
}

func showParse(t *testing.T, sql string) []string {
	statements, err := Parse(sql)
	if err != nil {
		return showError(err)
	}
	var lines []string
	for _, s := range statements {
		switch command := s.Command.(type) {
		case *AddPartition:
			lines = append(lines, fmt.Sprintf("add to %s (missing ok: %t): %s", command.Table.Relname, command.MissingOK, showDefinition(t, command.Partition)))
		case *DropPartition:
			lines = append(lines, fmt.Sprintf("drop from %s: %v", command.Table.Relname, command.Partition))
		case *Backup:
			lines = append(lines, "backup to "+command.Directory)
		default:
			lines = append(lines, showTree(t, s.Node))
			walk(s.Node, func(node proto.Message) { lines = append(lines, showClauses(t, s, node)...) })
		}
	}
	return lines
}

func showClauses(t *testing.T, s *Statement, message proto.Message) (lines []string) {
	switch node := message.(type) {
	case *pg.SelectStmt:
		if fill := s.Fill(node); fill != nil {
			owner := showTree(t, &pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: node}})
			lines = append(lines, showFill(t, fill)+" on: "+owner)
		}
	case *pg.RangeVar:
		if selection := s.Partitions(node); selection != nil {
			lines = append(lines, fmt.Sprintf("partitions of %s: %v", node.Relname, selection.Names))
		}
	case *pg.InsertStmt:
		if overwrite := s.Overwrite(node); overwrite != nil {
			lines = append(lines, fmt.Sprintf("overwrite %v dynamic=%t", overwrite.Partitions, overwrite.Dynamic))
		}
	case *pg.CreateStmt:
		if clauses := s.TableClauses(node); clauses != nil {
			lines = append(lines, fmt.Sprintf("key=%v auto=%t", clauses.UniqueKey, clauses.Auto))
			for _, definition := range clauses.Partitions {
				lines = append(lines, showDefinition(t, definition))
			}
		}
	case *pg.FuncCall:
		if s.IgnoreNulls(node) {
			lines = append(lines, fmt.Sprintf("ignore nulls at %d", node.Location))
		}
	}
	return lines
}

func showFill(t *testing.T, fill *Fill) string {
	text := "fill " + fill.Method.String()
	if fill.Seeded {
		text += " seeded"
	}
	if fill.Constant != nil {
		text += " " + QuoteLiteral(*fill.Constant)
	}
	if fill.Bound != nil {
		text += " bound=" + expressions(t, fill.Bound)
	}
	if fill.TimeColumn != nil {
		text += fmt.Sprintf(" time=%v", *fill.TimeColumn)
	}
	if fill.Groups != nil {
		text += fmt.Sprintf(" groups=%v", fill.Groups)
	}
	return text
}

func showDefinition(t *testing.T, definition PartitionDefinition) string {
	if definition.Default {
		return "default partition"
	}
	return fmt.Sprintf("partition %s in %s (from %d)", definition.Name, expressions(t, definition.Values...),
		definition.Values[0].GetAConst().GetLocation())
}

func expressions(t *testing.T, values ...*pg.Node) string {
	query := &pg.SelectStmt{}
	for _, value := range values {
		query.TargetList = append(query.TargetList, pg.MakeResTargetNodeWithVal(value, 0))
	}
	query.Op, query.LimitOption = pg.SetOperation_SETOP_NONE, pg.LimitOption_LIMIT_OPTION_DEFAULT
	return strings.TrimPrefix(showTree(t, &pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: query}}), "SELECT ")
}

func showTree(t *testing.T, node *pg.Node) string {
	t.Helper()
	text, err := deparse(node)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestStatementText(t *testing.T) {
	statements, err := Parse(" ;; /* é */ select 1 ; ; select 2 fill method next -- done\n;backup to 'x' ")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, statement := range statements {
		got = append(got, statement.Text())
	}
	if want := []string{"select 1", "select 2 fill method next", "backup to 'x'"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEncoding(t *testing.T) {
	for sql, bytes := range map[string]string{
		"select 1\x00; drop table t": "0x00",
		"select 'é\xff'":             "0xff",
		"select '\xe2\x28\xa1'":      "0xe2 0x28 0xa1",
		"select \xf0\x9f":            "0xf0 0x9f",
	} {
		_, err := Parse(sql)
		if !pgerr.Is(err, pgerr.CharacterNotInRepertoire) || !strings.HasSuffix(err.Error(), `"UTF8": `+bytes) {
			t.Errorf("%q: got %v, want the bytes %s", sql, err, bytes)
		}
	}
}

func TestQuoting(t *testing.T) {
	for name, want := range map[string]string{
		"a_1": "a_1", "fill": "fill", "partition": "partition", "time": `"time"`, "left": `"left"`, "user": `"user"`,
		"A": `"A"`, "1a": `"1a"`, "a$": `"a$"`, "é": `"é"`, `a"b`: `"a""b"`, "": `""`,
	} {
		if got := QuoteIdentifier(name); got != want {
			t.Errorf("QuoteIdentifier(%q) = %s, want %s", name, got, want)
		}
	}
	for text, want := range map[string]string{"": "''", "it's": "'it''s'", `a\'`: `E'a\\'''`} {
		if got := QuoteLiteral(text); got != want {
			t.Errorf("QuoteLiteral(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestKeywordsMatchTheGrammar(t *testing.T) {
	kinds := map[KeywordCategory]pg.KeywordKind{
		Unreserved: pg.KeywordKind_UNRESERVED_KEYWORD, ColumnName: pg.KeywordKind_COL_NAME_KEYWORD,
		TypeOrFunctionName: pg.KeywordKind_TYPE_FUNC_NAME_KEYWORD, Reserved: pg.KeywordKind_RESERVED_KEYWORD,
	}
	for _, keyword := range Keywords() {
		scanned, err := pg.Scan(keyword.Word)
		if err != nil || scanned.Tokens[0].KeywordKind != kinds[keyword.Category] {
			t.Errorf("%s is not of category %c: %v, %v", keyword.Word, keyword.Category, scanned, err)
		}
	}
}

func TestCacheKeepsWhatIsUsedWithinItsBound(t *testing.T) {
	var cache statementCache
	cache.put("used", nil)
	cache.put("unused", nil)
	for i := range 50_000 {
		cache.put(fmt.Sprint("select ", i), nil)
		if _, found := cache.get("used"); !found {
			t.Fatalf("a text in use was dropped after %d others", i)
		}
	}
	if _, found := cache.get("unused"); found || len(cache.young)+len(cache.old) > 2*generationBytes/entryOverhead {
		t.Errorf("the cache holds %d and %d texts", len(cache.young), len(cache.old))
	}
}

// FuzzParse checks that any text gets a tree or a clear error, and that what
// PostgreSQL accepts keeps its meaning.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"select a, 'x' from t union select 1 window w as () fill method next time_bound 1h time_column 1 fill_group a, 2",
		"select date_bin_gapfill(5m, ts), lag(x) ignore nulls over () from t partition p fill method constant -1.5e+3",
		"create table t (a int) unique key (a) auto partition by list (a) (partition p values in (1), partition default)",
		"alter table t add partition p values in (E'\\'', $a$;$a$); alter table t drop partition p; backup to 'x'",
		"insert overwrite table s.t partition (*) (a) values ($1) /* /* */ */ -- x",
		"select fill method from fill partition, \"x\" as partition (y) order by ignore nulls first",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		statements, err := parse(sql)
		if pgerr.Is(err, pgerr.InternalError) {
			t.Fatal(err)
		}
		CutStatement(sql)
		_, _ = ParseColumnDefinitions(sql)
		if _, unsafe := admit(sql); unsafe != nil || strings.Contains(strings.ToLower(sql), "partition") {
			return
		}
		if spelled, _ := SpellOutAliases(sql); spelled != sql {
			return
		}
		plain, rejected := runGrammar(sql)
		same := func(s *Statement, raw *pg.RawStmt) bool { return s.Text() != "" && proto.Equal(s.Node, raw.Stmt) }
		if rejected == nil && (err != nil || !slices.EqualFunc(statements, plain, same)) {
			t.Fatalf("valid PostgreSQL changed its meaning: %v", err)
		}
	})
}
