package mysqldump

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"qserver/internal/pgerr"
)

var paddedFraction = regexp.MustCompile(`(:\d\d)(?:\.0+|(\.\d*[1-9])0*)?(?:\+00)?$`)

// comparableRow rids a row of what the two servers only print in different ways: the zeros that end
// a time, the zone UTC, and the spelling of a float. A zero date is to have become NULL.
func comparableRow(row []string, isFloat func(int) bool) string {
	for i, text := range row {
		if n, err := strconv.ParseFloat(text, 64); err == nil && isFloat(i) {
			row[i] = strconv.FormatFloat(n, 'g', -1, 64)
		} else if strings.HasPrefix(text, "0000-00-00") {
			row[i] = null
		} else {
			row[i] = paddedFraction.ReplaceAllString(text, "$1$2")
		}
	}
	return strings.Join(row, "|")
}

// printedRows returns each table's rows as MariaDB printed them.
func printedRows(t *testing.T) map[string][][]string {
	tables := map[string][][]string{}
	var name string
	for line := range strings.Lines(readFile(t, "mariadb/rows.jsonl")) {
		if json.Unmarshal([]byte(line), &name) == nil {
			tables[name] = nil
			continue
		}
		var values []*string
		if err := json.Unmarshal([]byte(line), &values); err != nil {
			t.Fatal(err)
		}
		row := slices.Repeat([]string{null}, len(values))
		for i, value := range values {
			if value != nil {
				row[i] = *value
			}
		}
		tables[name] = append(tables[name], row)
	}
	return tables
}

func compareRows(t *testing.T, db *database, schema string, tables map[string][][]string) {
	t.Helper()
	for source, printed := range tables {
		name := schema + "." + quote(foldCase(source))
		floats := db.query(t, "SELECT attnum - 1 FROM pg_attribute WHERE atttypid IN (700, 701) AND attrelid = "+literal(name)+"::regclass")
		sorted := func(rows [][]string) (lines []string) {
			for _, row := range rows {
				lines = append(lines, comparableRow(row, func(i int) bool { return slices.Contains(slices.Concat(floats...), strconv.Itoa(i)) }))
			}
			slices.Sort(lines)
			return lines
		}
		if got, want := sorted(db.query(t, "TABLE "+name)), sorted(printed); !slices.Equal(got, want) {
			t.Errorf("%s\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestRowsAreMariaDBs(t *testing.T) {
	for name, schema := range map[string]string{"default": "public", "databases": "shop", "compact-ansi": "public"} {
		t.Run(name, func(t *testing.T) {
			db, printed := newDatabase(t), printedRows(t)
			// With a byte at a time, each token lies across the end of the scanner's window.
			report, err := db.load(t, iotest.OneByteReader(strings.NewReader(readFile(t, "mariadb/"+name+".sql"))), Options{}, "COMMIT")
			if err != nil || len(report.Tables) != len(printed) {
				t.Fatalf("got %v, %v; want %d tables", report, err, len(printed))
			}
			compareRows(t, db, schema, printed)
		})
	}
}

func TestOtherCharacterSets(t *testing.T) {
	db, printed := newDatabase(t), printedRows(t)["strings"]
	db.mustLoad(t, readFile(t, "mariadb/binary.sql"), Options{Schema: "b"})
	compareRows(t, db, "b", map[string][][]string{"strings": printed})
	// MariaDB itself writes a question mark for what latin1 lacks.
	printed[0][3], printed[0][5] = strings.ReplaceAll(printed[0][3], "😀", "?"), "??????"
	db.mustLoad(t, readFile(t, "mariadb/latin1.sql"), Options{Schema: "l"})
	compareRows(t, db, "l", map[string][][]string{"strings": printed})
}

func TestDefinitionsAndThenRows(t *testing.T) {
	db, printed := newDatabase(t), printedRows(t)
	db.mustLoad(t, readFile(t, "mariadb/no-data.sql"), Options{})
	// One row is in a partition's list only by MySQL's collation, and the user's table is not changed for it.
	db.query(t, "CREATE TABLE others PARTITION OF by_region DEFAULT; ALTER SEQUENCE customers_customerid_seq RESTART 1")
	db.mustLoad(t, readFile(t, "mariadb/no-create-info.sql"), Options{})
	compareRows(t, db, "public", printed)
	db.expect(t, "select nextval('customers_customerid_seq')", "8", "delete from a_orders where id = 2", "23503")
}

func TestMariaDBsDefinitions(t *testing.T) {
	db := newDatabase(t)
	report := db.mustLoad(t, readFile(t, "mariadb/default.sql"), Options{})
	expectNotes(t, report, "zero_dates.d (line ", "NOT NULL was dropped", "a_orders.hashed (crc32()", "big_orders", "stamp", "twice, tidy", "nightly",
		"customers.changed", "a_orders.odd", "customers.words", "customers.bio", "by_hash, by_key, by_region", "utf8mb4_general_ci", "numbers.z", "strings.place", "a_orders.secret")
	partitions := func(table string) string { return "select tableoid::regclass from " + table + " order by id" }
	db.expect(t,
		"select string_agg(format_type(atttypid, atttypmod), ',' order by attnum) from pg_attribute where attrelid = 'numbers'::regclass and attnum > 0",
		"integer,smallint,smallint,smallint,smallint,integer,integer,integer,integer,bigint,bigint,numeric(20,0),bigint,numeric(10,2),numeric(65,30),"+
			"real,real,double precision,boolean,bigint,numeric(20,0),smallint",
		`insert into Customers (email) values ('new') returning CustomerID, "first name", "order", length(token), total, born = current_date, active, now() - created between '0' and '1s'`,
		"42|n/a|-1|36|3.00|t|t|t",
		"insert into customers (email) values ('new')", "23505",
		"insert into customers (email) values (null)", "23502",
		"insert into a_orders (customer, price, quantity, note) values (42, 2.25, 3, 'ink') returning id, total, label, half, secret", "3|6.75|INK-3|1.5000|5",
		"insert into a_orders (customer) values (99)", "23503",
		"insert into a_orders (customer, price) values (7, -1)", "23514",
		"insert into a_orders (customer, note) values (7, 'BAD')", "23514",
		"delete from customers where customerid = 42; select count(*) from a_orders", "2",
		"select id from strings order by size", "1; 2; 3",
		"select obj_description('customers'::regclass), col_description('customers'::regclass, 1)", "People; who buy|the customer's number",
		"select indexdef from pg_indexes where indexname = 'customers_name_idx'", `CREATE INDEX customers_name_idx ON public.customers USING btree ("first name", "order" DESC)`,
		"select nextval('tickets'), nextval('tickets')", "105|110",
		partitions("by_year"), "by_year_old; by_year_old; by_year_p2020; by_year_rest",
		partitions("by_days"), "by_days_jan; by_days_feb",
		partitions("by_epoch"), "by_epoch_early; by_epoch_late",
		partitions("by_range"), "by_range_low; by_range_low; by_range_high",
		partitions("by_pair"), "by_pair_p0; by_pair_p1; by_pair_p2",
		partitions("by_list"), "by_list_few; by_list_few; by_list_other",
		partitions("by_region"), "by_region_north; by_region_south; by_region_default",
		partitions("by_month"), "by_month_winter; by_month_spring",
		"select id from by_year partition (old) order by 1", "1; 2",
		"insert into by_range values (4, 10)", "23514",
		"select count(*) from pg_inherits where inhparent = 'by_hash'::regclass", "3",
	)
}

func TestMySQL8(t *testing.T) {
	db := newDatabase(t)
	report := db.mustLoad(t, readFile(t, "mysql8.sql"), Options{})
	expectNotes(t, report, "lacks their values: app.items.sound (soundex()", "mysql", "cheap", "CHANGE REPLICATION", "app.items.made",
		"app.items.key (uuid_to_bin()", "items_chk_2 (NOT ENFORCED)", "by_lower", "app.log", "utf8mb4_0900_ai_ci", "app.items.area", "my_row_id")
	db.expect(t,
		"select my_row_id, colour, worth, doubled, sold, mask, key, raw, made from App.items order by 1",
		`1|red|3.00|6.00|f|49|\x6162|\x|2024-05-01 10:00:00.12+00; 2|null|0.00|0.00|t|256|\x0001|\xff|<null>`,
		"insert into app.items default values returning my_row_id, price, stock, state, doc, sold, due > current_date", "10|0.00|7|new|{}|f|t",
		"insert into app.items (state) values ('used')", "23514",
		"select tableoid::regclass from app.log order by id", "app.log_p0; app.log_p1",
		"select tableoid::regclass from app.days", "app.days_future",
		"select count(*) from pg_namespace where nspname = 'mysql'", "0",
	)
}

func TestGeneratedValuesAreMySQLs(t *testing.T) {
	db := newDatabase(t)
	db.mustLoad(t, readFile(t, "mysql/generated.sql"), Options{})
	var columns []string
	var table string
	for line := range strings.Lines(readFile(t, "mysql/generated.tsv")) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if fields[1] == "id" {
			columns = fields
			continue
		}
		table = fields[0]
		got := db.query(t, "SELECT '', * FROM "+table+" WHERE id = "+fields[1])[0]
		for i := 1; i < len(fields); i++ {
			if want := strings.Replace(fields[i], "NULL", null, 1); got[i] != want {
				t.Errorf("%s.%s of row %s is %q, want %q", table, columns[i], fields[1], got[i], want)
			}
		}
	}
	if table == "" {
		t.Error("no rows were compared")
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	db := newDatabase(t)
	for name, step := range map[string]int{"mariadb/latin1.sql": 7, "mariadb/default.sql": 2503, "mariadb/databases.sql": 2503} {
		dump := readFile(t, name)
		// Past the first setting that is restored, nothing of the database is missing.
		for cut := range strings.Index(dump, "SET TIME_ZONE=@OLD_TIME_ZONE") {
			if cut%step != 0 || (cut < strings.Index(dump, "@OLD_") && !strings.Contains(dump[:cut], "Distrib")) {
				continue
			}
			_, err := db.load(t, strings.NewReader(dump[:cut]), Options{}, "ROLLBACK")
			if err == nil || !regexp.MustCompile(`^line \d+: the dump (is cut short|has no statements)`).MatchString(err.Error()) || !pgerr.Is(err, pgerr.BadCopyFileFormat) {
				t.Errorf("%s cut after %q: %v", name, dump[max(0, cut-30):cut], err)
			}
		}
	}
}
