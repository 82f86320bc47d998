package mysqldump

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"qserver/internal/pgerr"
	"qserver/internal/tools/local"
)

type loadCase struct {
	before, dump string
	options      Options
	notes, then  []string
}

var loadCases = map[string]loadCase{
	"escapes": {
		dump:  `create table t (s text) collate utf8mb4_bin; insert t values ('a''b\'c\"d\\e\q\%\_'), ("x""y'"), (N'n'), (_latin1 x'e9'), (0x41), (12), ('a\0b');`,
		notes: []string{"U+2400: t.s (line 1)"},
		then:  []string{"table t", `a'b'c"d\eq\%\_; x"y'; n; é; A; 12; a␀b`},
	},
	"no backslash escapes": {
		dump: `set sql_mode = 'NO_BACKSLASH_ESCAPES'; create table t (b blob); insert into t values ('\'), ('\n');`,
		then: []string{"table t", `\x5c; \x5c6e`},
	},
	"numbers": {
		dump: `create table t (n double precision, b bit(4), f bool default true); insert into t values (- 1e+3, b'101', TRUE), (.5, 0b11, false), ('7', 9, '1');`,
		then: []string{"table t", "-1000|5|1; 0.5|3|0; 7|9|1", "insert into t (b) values (16)", "23514", "insert into t default values returning f", "1"},
	},
	"NUL in JSON": {
		dump:  `create table t (j json); insert into t values ('["\\u0000", "\\\\u0000"]');`,
		notes: []string{"U+2400"},
		then:  []string{"table t", `["␀", "\\u0000"]`},
	},
	"time zones": {
		dump: `create table t (a timestamp null, b datetime); set time_zone = '-05:30'; insert into t values ('2024-01-01 00:00:00', '2024-01-01 00:00:00');
			set @z = @@time_zone, time_zone = 'Europe/Oslo'; insert into t values ('2024-07-01', '2024/7/1');
			set time_zone = @z; insert into t values ('2024-01-01T01:00', null); set time_zone = system; insert into t values ('2024-01-01 02:00:00', null);`,
		notes: []string{"read as UTC: t"},
		then: []string{"table t", "2024-01-01 05:30:00+00|2024-01-01 00:00:00; 2024-06-30 22:00:00+00|2024-07-01 00:00:00; " +
			"2024-01-01 06:30:00+00|<null>; 2024-01-01 02:00:00+00|<null>"},
	},
	"dates that the calendar lacks": {
		dump: "create table t (k date primary key, a date not null, b datetime not null);\ninsert into t values ('2024-01-01', '2024-02-29', '2024-01-01 00:00:00'),\n" +
			"('0000-00-00', '2023-02-29', '2024-01-01 00:00:00'),\n('2024-01-02', '1985-00-00', '0000-00-00 00:00:00');",
		notes: []string{"t.b (line 4)", "t.a (2 values, from line 3)", "-infinity: t.k (line 3)", "NOT NULL was dropped, for zero dates: t.a, t.b"},
		then:  []string{"table t", "2024-01-01|2024-02-29|2024-01-01 00:00:00; -infinity|<null>|2024-01-01 00:00:00; 2024-01-02|<null>|<null>"},
	},
	"enums": {
		dump: "create table t (e enum('z','a') not null default 'a', long_ enum('" + strings.Repeat("x", 70) + "') collate utf8mb4_bin);" +
			"create table t_e (n int); insert into t (e) values ('a'), (''), (1);",
		then: []string{"select e from t order by e", "; z; a", "insert into t values ('z', 'y')", "23514"},
	},
	"AUTO_INCREMENT": {
		dump: `create table t (id int auto_increment primary key, n int) auto_increment = 5; insert into t (n) values (1), (2);
			insert into t values (20, 3), (null, 4); create table u (id serial); create table v (id bigint unsigned auto_increment key); insert into v values (18446744073709551615);`,
		then: []string{"insert into t (n) values (5); select id from t order by n", "5; 6; 20; 21; 22", "insert into u default values returning id", "1", "insert into v default values", "2200H"},
	},
	"INSERT IGNORE and REPLACE": {
		dump: `create table t (id int primary key, a int, b int default 9); insert ignore into t values (1, 1, 1), (1, 2, 2), (2, 2, 2);
			replace into t (id, a) values (2, 3), (3, 4), (3, 5); create table u (k int unique); replace into u values (null), (null), (1);`,
		notes: []string{"INSERT IGNORE left out rows whose keys were taken: t (1)", "REPLACE left out rows whose keys came again: t (1)"},
		then:  []string{"table t order by id", "1|1|1; 2|3|9; 3|5|9", "select count(*) from u", "3"},
	},
	"names": {
		dump:  "create table T (xmin int, `a\"; drop table x; --` int); create table t (n int); create table " + strings.Repeat("é", 40) + " (n int); insert into t values (1); insert into T (XMIN) values (2);",
		notes: []string{"t.xmin is xmin_2, t is t_2, éé"},
		then:  []string{`select xmin_2, "a""; drop table x; --" from t`, "2|<null>", "table t_2", "1"},
	},
	"text stays text": {
		before: "create table x (n int)",
		dump:   `create table t (s varchar(50) default '\'); drop table x; --' comment '\\\'; drop table x; --', check (s <> '\')); drop table x; --')) collate utf8mb4_bin;`,
		then:   []string{"table x", "", "insert into t default values returning s", "'); drop table x; --"},
	},
	"foreign keys": {
		dump: `create table c (a int, b int, c int, constraint orphan foreign key (a) references p (id), constraint loose foreign key (b) references p (n),
			constraint absent foreign key (c) references other.q (id)); create table p (id int primary key, n int, key (n)); insert into c values (1, 1, 1);`,
		notes: []string{"c.loose (there is no unique constraint", "NOT VALID: c.orphan"},
		then:  []string{"insert into c values (2, 2, 2)", "23503", "table c", "1|1|1"},
	},
	"a key counts for more than partitions": {
		dump: `create table t (d date primary key, n int default 3) partition by list (month(d)) (partition a values in (1));
			create table u (a int, b int) partition by list columns (a, b) (partition a values in ((1, 2))); insert into t values ('2024-01-01', 1);`,
		notes: []string{"u (they list values of several columns)"},
		then:  []string{"insert into t values ('2024-01-01')", "23505", "insert into t values ('2024-01-02') returning n", "3"},
	},
	"ranges of an expression": {
		dump: `create table t (d date) partition by range (year(d) * 100 + month(d)) (partition a values less than (202402), partition b values less than (202403));
			insert into t values (null), ('2024-01-31'), ('2024-02-01');
			create table u (d datetime primary key) partition by range (to_seconds(d)) (partition a values less than (63426721412), partition b values less than maxvalue);
			insert into u values ('2009-11-29 13:43:31'), ('2009-11-29 13:43:32');`,
		then: []string{"select tableoid::regclass from u order by d", "u_a; u_b",
			"select tableoid::regclass from t order by d nulls first", "t_a; t_a; t_b", "insert into t values ('2024-03-01')", "23514"},
	},
	"expressions": {
		dump: `create table t (a tinyint, s varchar(9), d date, q int as (a div 0), w int as (a * a * a), m int as (greatest(a, null)), odd int as (a % 2 = 1),
			c varchar(20) as (concat_ws('-', s, null, a)), k varchar(9) as (case s when 'AB' then 'hit' else substr(s, 2) end), y int as (to_days(d)),
			i int as (if(a > 1 and not a between 2 and 3, ifnull(q, 8), 0)), third double as (a / 3), check (s like 'a%' and s regexp '^[a-z]+$')) collate utf8mb4_general_ci;
			insert into t (a, s, d, third) values (101, 'Ab', '2007-10-07', 33.666666666);`,
		notes: []string{"t.third (the dump has other values", "utf8mb4_general_ci"},
		then:  []string{"select q, w, m, odd, c, k, y, i, third from t", "<null>|1030301|<null>|1|Ab-101|hit|733321|8|33.666666666", "insert into t (s) values ('b')", "23514"},
	},
	"generated values of the dump count": {
		dump: `create table t (n int primary key, same int as (n * 2) stored, other decimal(9,4) as (n / 3 * 3) stored, held int as (n + 1),
			alien int as (crc32(n)) stored); insert into t values (7, 14, 7.0000, null, 5); replace into t values (3, 6, 3.0000, null, 9);`,
		notes: []string{"t.other (the dump has other values than its translation gives), t.alien (crc32()"},
		then:  []string{"insert into t (n) values (1); table t order by n", "1|2|<null>|2|<null>; 3|6|3.0000|4|9; 7|14|7.0000|8|5"},
	},
	"a virtual column that cannot be computed": {
		dump: `create table t (s varchar(9), a int as (s = 'ss') virtual, b text as (soundex(s)), unique key (a)) collate utf8mb4_0900_ai_ci;
			insert into t (s) values ('ß');`,
		notes: []string{`t.a (utf8mb4_0900_ai_ci compares "ß" with "ss" in another way), t.b (soundex()`, "keys were left out: t.a", "collations"},
		then:  []string{"table t", "ß"},
	},
	"options in ALTER TABLE": {
		dump: `create table t (n int, s text) engine = MyISAM collate latin1_bin; /*!50610 alter table t engine=InnoDB */; insert into t values (1, 'é');
			alter table t row_format = dynamic comment 'kept', default character set utf8mb4, algorithm = copy, lock = shared, force;
			alter table t convert to character set utf8mb4 collate utf8mb4_bin; alter table t order by n desc, s;
			alter table t tablespace x storage disk, page_compressed = 1, add primary key (n);`,
		then: []string{"select *, obj_description('t'::regclass) from t", "1|é|kept", "insert into t values (1)", "23505"},
	},
	"partitions in ALTER TABLE": {
		dump: `create table t (n int); alter table t engine = InnoDB partition by range columns (n) (partition a values less than (5), partition b values less than (maxvalue));
			create table u (n int) partition by range (n) (partition a values less than (5)); alter table u add partition (partition b values less than (9));
			create table v (n int) partition by list (n) (partition a values in (1), partition b values in (2));
			alter table v reorganize partition a, b into (partition c values in (1, 2, 7)); alter table v analyze partition c; alter table v remove partitioning;
			insert into t values (7); insert into u values (7); insert into v values (7);`,
		notes: []string{"partitions were left out, and their rows kept: t", "other partitions than in MySQL: u, v"},
		then:  []string{"select * from t, u, v", "7|7|7"},
	},
	"a check that rows break": {
		dump:  "create table t (n int, constraint small check (n < 5)); insert into t values (7);",
		notes: []string{"t.small (check constraint"},
		then:  []string{"table t", "7"},
	},
	"deep expressions": {
		dump:  "create table t (n int, check (" + strings.Repeat("(", 5000) + "n" + strings.Repeat(")", 5000) + "), constraint chain check (n" + strings.Repeat("+n", 50_000) + "));",
		notes: []string{"t.chain (it is too complex)"},
	},
	"keys after the rows, as phpMyAdmin has them": {
		dump: "START TRANSACTION; CREATE TABLE `t` (`id` int(11) NOT NULL, `p` int(11)); INSERT INTO `t` (`id`, `p`) VALUES\r\n(1, NULL),\r\n(2, 1);" +
			"ALTER TABLE `t` ADD PRIMARY KEY (`id`), ADD KEY `p` (`p`); ALTER TABLE `t` MODIFY `id` int(11) NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=9;" +
			"ALTER TABLE `t` ADD CONSTRAINT `up` FOREIGN KEY (`p`) REFERENCES `t` (`id`) ON DELETE SET NULL; CREATE UNIQUE INDEX one ON t (p); COMMIT;",
		then: []string{"insert into t (p) values (2) returning id", "9", "insert into t (p) values (2)", "23505", "delete from t where id = 1; select p from t where id = 2", "<null>"},
	},
	"delimiters": {
		dump:  "\xef\xbb\xbfDELIMITER $$\nCREATE PROCEDURE p() BEGIN " + strings.Repeat("DROP TABLE t; ", 50) + "END$$\ncreate table t (n int)$$\ndelimiter ;\n# it's\ninsert into t values (1) /* ; */ -- ;\n;",
		notes: []string{"functions were left out: p"},
		then:  []string{"table t", "1"},
	},
	"DROP TABLE alone drops nothing of the user's": {
		before: "create table t (n int); insert into t values (1)",
		dump:   "drop database if exists public; drop table if exists t; create table u (a int); drop table u; create table u (b int);", options: Options{Replace: true},
		then: []string{"table t", "1", "select b from u", ""},
	},
	"IF NOT EXISTS adds to the user's table": {
		before: `create table t ("N" int, d date not null default '2000-01-01')`,
		dump:   "create table if not exists t (n int); insert into t (n) values (1); insert into t values (2, '0000-00-00');",
		notes:  []string{"-infinity", "got their defaults, or NULL: t.d"},
		then:   []string{"table t", "1|2000-01-01; 2|-infinity"},
	},
	"replacing keeps other tables' keys": {
		before: "create table p (id int primary key); insert into p values (1), (2); create table c (p int references p); insert into c values (1)",
		dump:   "create table p (id int primary key); insert into p values (1), (3);", options: Options{Replace: true},
		then: []string{"table p", "1; 3", "insert into c values (2)", "23503"},
	},
	"a character set by its standard name": {
		dump: "create table t (s text) collate cp1250_bin; insert into t values ('Gda\xf1sk');", options: Options{Charset: "Windows-1250"},
		then: []string{"table t", "Gdańsk"},
	},
	"a character set that the dump does not name": {
		dump: "create table t (s text) collate latin1_bin; insert into t values ('\xe9\x80\x81');", options: Options{Charset: "latin1"},
		then: []string{"table t", "é€\u0081"},
	},
}

func TestLoad(t *testing.T) {
	for name, c := range loadCases {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t)
			db.query(t, c.before)
			expectNotes(t, db.mustLoad(t, c.dump, c.options), c.notes...)
			db.expect(t, c.then...)
		})
	}
}

const oneTable = "create table t (n int primary key, s varchar(2), d date);\n"

var refusals = map[string]string{
	"":                                             "22P04 line 1: the dump has no statements",
	"a,b\n1,2\n":                                   "22P04 line 1: the dump is cut short",
	"--\n-- PostgreSQL database dump\n":            "22P04 line 2: this is a dump of PostgreSQL",
	"set names sjis;":                              "0A000 line 1: a dump in the character set",
	"set time_zone = 'x''; drop';":                 "22023 line 1: invalid time zone",
	"create table t (\na int,\nb innt\n);":         "42601 line 3: syntax error",
	"create table t (a int, A int);":               "42701",
	"create table t like mine;":                    "0A000",
	"insert into t values (1);":                    "42P01 line 1: table t does not exist",
	"drop table mine;\ncreate table mine (n int);": "42P07 line 2: table mine already exists",
	"drop table mine;\ncreate table if not exists mine (n int);":                         "42P07",
	"create or replace table mine (n int);":                                              "42P07",
	"alter table mine add key (n);":                                                      "0A000",
	oneTable + "alter table t truncate partition a;":                                     "0A000 line 2: ALTER TABLE ... TRUNCATE PARTITION",
	oneTable + "alter table t engine = x, drop s;":                                       "0A000 line 2: ALTER TABLE ... DROP",
	"create table t (n int, g int as (crc32(n)) stored);\ninsert into t (n) values (1);": "0A000 line 2: the dump lacks the values of generated column t.g",
	"create table t (d date, g int as (year(d)) stored);\ninsert into t (d) values (0);": "0A000 line 1: the dump lacks the values of generated column t.g",
	"delete from mine;":                                                            "0A000 line 1: DELETE in a dump",
	"insert into mine values (2);\ngarbage;":                                       `42601 line 2: syntax error at or near "garbage"`,
	"lock tables mine write;\ninsert into mine values (2);\n":                      "22P04 line 3: the dump is cut short: it ends before UNLOCK TABLES",
	oneTable + "insert into t values (1, 'a', null),\n(2, 'b');":                   "22P04 line 3: a row of table t does not have 3 values",
	oneTable + "insert into t (n, s) values (1, 'a'),\n(2, 'abc');":                "22001 line 3: value too long",
	oneTable + "insert into t (n) values (1);\ninsert into t (n) values (1);":      "23505 line 3: duplicate key",
	oneTable + "insert into t (n) values\n(1),\n(1.5);":                            "22P02 line 4",
	oneTable + "insert into t (n, d) values (1, 'today');":                         "22P02 line 2: invalid value",
	oneTable + "insert into t (n, d) values (1, now());":                           "0A000 line 2",
	oneTable + "insert into t (n) values (1) on duplicate key update n = 2;":       "0A000 line 2",
	oneTable + "insert into t (n) select 1;":                                       "0A000 line 2",
	oneTable + "insert into t (x) values (1);":                                     "42703 line 2",
	oneTable + "insert into t (n, s) values (1, '\xff');":                          "22021 line 2",
	oneTable + "insert into t (n) values (1)(2);":                                  "42601 line 2",
	oneTable + "insert into t (n) values (1),\n\x00\x00(2);":                       "22P04 line 3: the dump is damaged",
	oneTable + "insert into t (n, s) values (1, 'a\n\n":                            "22P04 line 2: the dump is cut short: it ends inside quotes",
	oneTable + "insert into t (s) values ('" + strings.Repeat("\x00", 512) + "');": "22P04 line 2: the dump is damaged",
}

func TestRefusals(t *testing.T) {
	db := newDatabase(t)
	db.query(t, "create table mine (n int); insert into mine values (1)")
	for dump, want := range refusals {
		_, err := db.load(t, strings.NewReader(dump), Options{}, "ROLLBACK")
		if err == nil || !strings.HasPrefix(string(pgerr.From(err).Code)+" "+err.Error(), want) {
			t.Errorf("%.200q\n got %v\nwant %s", dump, err, want)
		}
	}
}

func TestReplaceItself(t *testing.T) {
	db, dump := newDatabase(t), readFile(t, "mariadb/default.sql")
	const objects = "select relname from pg_class union all select typname from pg_type union all select conname from pg_constraint order by 1"
	db.mustLoad(t, dump, Options{})
	before := fmt.Sprint(db.query(t, objects))
	db.mustLoad(t, dump, Options{Replace: true})
	if after := fmt.Sprint(db.query(t, objects)); after != before {
		t.Errorf("got %s\nwant %s", after, before)
	}
	compareRows(t, db, "public", printedRows(t))
	if _, err := db.load(t, strings.NewReader("insert into empty values (1);"), Options{Replace: true}, "COMMIT"); !pgerr.Is(err, pgerr.InvalidParameterValue) {
		t.Errorf("rows with no definition replaced a table: %v", err)
	}
}

func TestNotesDoNotFlood(t *testing.T) {
	var dump strings.Builder
	for i := range 100 {
		fmt.Fprintf(&dump, "create view v%d as select 1; create view v%[1]d as select 2;", i)
	}
	expectNotes(t, newDatabase(t).mustLoad(t, dump.String(), Options{}), "v19 and 80 more")
}

func FuzzScanner(f *testing.F) {
	f.Add(readFile(f, "mariadb/latin1.sql"))
	for dump := range refusals {
		f.Add(dump)
	}
	f.Add(strings.Repeat("x", 2*maxWordBytes))
	f.Add(strings.Repeat("4", 2*maxWordBytes))
	f.Add("1e+ 1.e5x 0x 0b2 x'a' b'' /*!1 /* */ */ `a``b` \"\\\" @@a.b --\n#")
	f.Fuzz(func(t *testing.T, dump string) {
		scanAll := func(in io.Reader) string {
			var all strings.Builder
			s := newScanner(in)
			for kind := s.next(); kind != endOfFile; kind = s.next() {
				fmt.Fprintf(&all, "%d %d %q\n", s.line, kind, s.value)
			}
			return fmt.Sprint(&all, s.err)
		}
		if whole, piecemeal := scanAll(strings.NewReader(dump)), scanAll(iotest.OneByteReader(strings.NewReader(dump))); whole != piecemeal {
			t.Errorf("read whole:\n%s\nread a byte at a time:\n%s", whole, piecemeal)
		}
	})
}

// FuzzLoad checks that a dump neither causes an internal error, nor SQL that does not parse, nor harm to another table.
func FuzzLoad(f *testing.F) {
	f.Add(readFile(f, "mysql8.sql"))
	for _, c := range loadCases {
		f.Add(c.dump[:min(len(c.dump), 1000)])
	}
	db := newDatabase(f)
	db.query(f, "create table untouched as select 1 as n")
	f.Fuzz(func(t *testing.T, dump string) {
		db.query(t, "BEGIN")
		defer db.query(t, "ROLLBACK")
		if _, err := Load(wellFormed{db, t}, strings.NewReader(dump), Options{}); pgerr.Is(err, pgerr.InternalError) {
			t.Fatal(local.Describe(err))
		} else if err == nil {
			db.expect(t, "select n from untouched limit 1", "1")
		}
	})
}

type wellFormed struct {
	*database
	t *testing.T
}

func (w wellFormed) Exec(sql string) error {
	err := w.database.Exec(sql)
	if pgerr.Is(err, pgerr.SyntaxError) {
		w.t.Errorf("%s: %v", sql, err)
	}
	return err
}

type discarding struct{ *database }

func (discarding) Copy(_ string, data io.Reader) error {
	_, err := io.Copy(io.Discard, data)
	return err
}

// BenchmarkRows measures the turning of rows into COPY's text.
func BenchmarkRows(b *testing.B) {
	db := discarding{newDatabase(b)}
	db.query(b, "create table t (id int, name text, price numeric, at timestamp)")
	const row = `(123456,'O\'Neil and Sons',1234.50,'2024-05-01 10:00:00')`
	for name, between := range map[string]string{"extended": ",", "single": ";\nINSERT INTO `t` VALUES "} {
		dump := "INSERT INTO `t` VALUES " + strings.Repeat(row+between, 100_000) + row + ";"
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(dump)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Load(db, strings.NewReader(dump), Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
