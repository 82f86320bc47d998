package conformance

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/tools/launch"
	"qserver/internal/tools/sqldiff"
	"qserver/internal/types/locale"
)

const (
	libcEnglish = "locale 'en_US.UTF-8'"
	icuEnglish  = "locale_provider icu icu_locale 'en-US' locale 'C.UTF-8'"
)

// localized is a scratch database of some locale, beside the one that its target made.
type localized struct {
	database
	name string
}

// inLocale takes options of CREATE DATABASE.
func inLocale(ctx context.Context, beside database, options string) (database, error) {
	made := localized{beside, sqldiff.ScratchName()}
	create := "create database " + made.name + " template template0 " + options
	if err := (Oracle{beside.address()}).administer(ctx, create); err != nil {
		return nil, errors.Join(err, beside.remove())
	}
	return made, nil
}

func (d localized) address() *pgconn.Config {
	config := d.database.address().Copy()
	config.Database = d.name
	return config
}

func (d localized) remove() error {
	drop := "drop database " + d.name + " with (force)"
	return errors.Join(Oracle{d.database.address()}.administer(context.Background(), drop), d.database.remove())
}

// agreeIn requires that both servers give the same answers, and no errors, in a database of some locale.
func agreeIn(t *testing.T, options string, statements ...string) {
	t.Helper()
	oracle, ok := liveOracle(t)
	if !ok {
		return
	}
	configuration := Configuration{Mode: sqldiff.Simple, Locale: options}
	if err := WithPair(interruptible, oracle, qserver(t), configuration, func(pair sqldiff.Pair) error {
		for _, sql := range statements {
			want, err := sqldiff.Execute(interruptible, pair.Oracle, sql)
			got, gotErr := sqldiff.Execute(interruptible, pair.Subject, sql)
			if err := errors.Join(err, gotErr); err != nil {
				return fmt.Errorf("%.200s: %w", sql, err)
			}
			if len(got.Rows) != len(want.Rows) {
				return fmt.Errorf("%.200s: %d rows, want %d", sql, len(got.Rows), len(want.Rows))
			}
			for i, row := range want.Rows {
				if fmt.Sprint(got.Rows[i]) != fmt.Sprint(row) {
					t.Errorf("%.200s: row %d is %v, want %v", sql, i, got.Rows[i], row)
					break
				}
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

// randomWords fills a table with short texts of few characters, so that many differ only in case, accents or signs.
func randomWords(t *testing.T, count int, alphabets ...string) string {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(setting(t, "QSERVER_RANDOM_SEED", 1)), 0))
	rows := make([]string, count)
	for i := range rows {
		alphabet, word := []rune(alphabets[i%len(alphabets)]), make([]rune, random.IntN(7))
		for j := range word {
			word[j] = alphabet[random.IntN(len(alphabet))]
		}
		rows[i] = fmt.Sprintf("(%d, '%s')", i, strings.ReplaceAll(string(word), "'", "''"))
	}
	return "create table words as select * from (values " + strings.Join(rows, ", ") + ") v (id, w)"
}

func TestRandomTextsSortAlike(t *testing.T) {
	words := randomWords(t, 6000, "aAbBeEsSzZ éÉèäÄßñøåçœ0129 -_.,'/@#$%()+жЖΩ中", "aAé1 -.$中", "aA1 ")
	for _, options := range []string{libcEnglish, icuEnglish} {
		agreeIn(t, options, words,
			"select w from words order by w",
			"select w from words order by w desc limit 50",
			"select a.w < b.w from words a join words b on b.id = a.id + 3 order by a.id",
			"select min(w), max(w) from words group by id % 500 order by id % 500",
			"select id from words order by w::char(4), id",
			"select id from words order by array[left(w, 1), right(w, 2)], id",
			"select id from words order by jsonb_build_object(left(w, 1), w), id",
			"select upper(w), lower(w), w ilike '%é%', w ~ '^\\w+$' from words order by id",
			`select w from words order by w collate "C"`,
			"select n from unnest('{a,B,_c}'::name[]) n order by n",
			"select 'a' < 'B', '\"a\"'::jsonb < '\"B\"', greatest('a', 'B'), collation for (w) from words limit 1",
			"create function before(a text, b text) returns bool language plpgsql as 'begin return a < b; end'",
			`select before('a', 'B'), before('a', 'B' collate "C")`,
			"create table shelves (w text check (w < 'ZZ' or w > 'zz')) partition by range (w)",
			"create table early partition of shelves for values from ('a') to ('E')",
			"create table others partition of shelves default",
			"insert into shelves select w from words",
			"select tableoid::regclass::text, count(*) from shelves where w > 'B' group by 1 order by 1",
			"select datlocprovider, datcollate, datctype, datlocale from pg_database where datname = current_database()",
		)
	}
}

// TestICULanguages tries each language once. Its regions have no rules of their own.
func TestICULanguages(t *testing.T) {
	statements := []string{`create table letters as
		select chr(c) || after as w from unnest('{"",b}'::text[]) after, unnest(array[[32, 126], [192, 382]]::int[]) with
		ordinality u (bound, n), generate_series(bound, case bound when 32 then 126 when 192 then 382 end) c
		union select chr(c) from generate_series(1040, 1103) c union select chr(c) from generate_series(945, 969) c
		union select chr(a) || chr(b) from generate_series(97, 122) a, generate_series(97, 122) b
		union select unnest('{dzs,Ch,CH,Aa,côte,coté,côté,中,あ,한,א,ב,ب,क,ก,ა,ბ,ա,բ,ș,ț,ə,і,ї,є,ґ,ђ,љ,ў}'::text[])`}
	for _, collation := range locale.Installed() {
		if tag := collation.Locale.ICU; tag != "" && tag == collation.Locale.Language() {
			statements = append(statements, fmt.Sprintf(`select w from letters order by w collate "%s"`, collation.Name))
		}
	}
	agreeIn(t, "", statements...)
}

func TestDatabaseWhoseLocaleHasGone(t *testing.T) {
	if err := launch.ProvideLocale(); err != nil {
		t.Fatal(err)
	}
	if os.Getenv("LOCPATH") == "" {
		t.Skip("the locale is the machine's own, and cannot be taken away")
	}
	c, err := open(interruptible, qserver(t), Configuration{Mode: sqldiff.Simple, Locale: libcEnglish})
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("LOCPATH", t.TempDir())
	const want = "database locale is incompatible with operating system"
	if err := c.Restart(interruptible); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("connecting gave %v, want %q", err, want)
	}
	if err := c.database.remove(); err != nil {
		t.Error(err)
	}
}
