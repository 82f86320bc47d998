package load

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/engine"
	"qserver/internal/fileformat"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/tools/mysqldump"
	"qserver/internal/types"
)

// tableLoad is the loading of one input into one table.
type tableLoad struct {
	*loader
	in *input
	// table is as SQL has it.
	table   string
	options map[string]string
}

// tableColumn is a column of a table that exists.
type tableColumn struct {
	name      string
	generated bool
	columnType
}

// columnType is how a column's values are read.
type columnType struct {
	// sqlType has the column's limits, as in varchar(5), and baseType lacks them.
	sqlType, baseType string
	// builtIn says that every engine knows the type.
	builtIn bool
}

func (l *loader) loadTable(in *input) (*mysqldump.Report, error) {
	table, err := l.tableFor(in)
	if err != nil {
		return nil, err
	}
	t := &tableLoad{loader: l, in: in, table: table, options: l.readerOptions(in)}
	if err := t.prepare(); err != nil {
		return nil, err
	}
	found, err := l.target.Query("SELECT to_regclass(" + literal(table) + ")")
	if err != nil {
		return nil, err
	}
	loaded := mysqldump.Table{Name: table, Existed: found[0][0] != ""}
	loaded.Created = !loaded.Existed || (l.Replace && !l.made[table])
	if loaded.Existed && loaded.Created {
		if err := l.target.Exec("DROP TABLE " + table); err != nil {
			refusal := *pgerr.From(err)
			refusal.Hint = "" // It would be to use CASCADE.
			return nil, &refusal
		}
	}
	if loaded.Created {
		l.made[table] = true
		loaded.Rows, err = t.create()
	} else {
		loaded.Rows, err = t.append()
	}
	return &mysqldump.Report{Tables: []mysqldump.Table{loaded}}, err
}

func (t *tableLoad) prepare() error {
	if err := t.openReader(); err != nil {
		return err
	}
	if t.Schema != "" {
		found, err := t.target.Query("SELECT 1 FROM pg_namespace WHERE nspname = " + literal(t.schema()))
		if err == nil && len(found) == 0 {
			err = t.target.Exec("CREATE SCHEMA " + quote(t.schema()))
		}
		if err != nil {
			return err
		}
	}
	if !t.in.needsSpool() {
		return nil
	}
	if err := t.in.open(t.ctx); err != nil {
		return err
	}
	defer t.watch(t.in.name, t.in.size, t.in.read.Load)()
	return t.in.spool()
}

// source returns the call that reads the input.
func (t *tableLoad) source(options map[string]string) string {
	arguments := []string{literal(t.in.path)}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		arguments = append(arguments, name+" => "+literal(options[name]))
	}
	return fmt.Sprintf("pg_catalog.%s(%s)", functionOf[t.in.format], strings.Join(arguments, ", "))
}

func (t *tableLoad) watchReader() (end func()) {
	before := t.files.BytesRead()
	return t.watch(t.in.name, t.in.size, func() int64 { return t.files.BytesRead() - before })
}

func (t *tableLoad) create() (int64, error) {
	query := "SELECT * FROM " + t.source(t.options)
	if t.server == nil {
		defer t.watchReader()()
		return t.reader.count("CREATE TABLE " + t.table + " AS " + query)
	}
	columns, err := t.reader.describe(query)
	if err != nil {
		return 0, err
	}
	definitions := lists.Map(columns, func(column engine.Column) string {
		return quote(column.Name) + " " + column.Type.Format()
	})
	if err := t.server.Exec(fmt.Sprintf("CREATE TABLE %s (%s)", t.table, strings.Join(definitions, ", "))); err != nil {
		return 0, err
	}
	return t.send(query, t.table, true)
}

var copyLine = regexp.MustCompile(`(?s)^COPY .*?, line (\d+)(, column [^:]*)?`)

// send copies a query's rows to the server. In binary, their types must be just the table's.
func (t *tableLoad) send(query, target string, binary bool) (int64, error) {
	defer t.watchReader()()
	options := ""
	if binary {
		options = " (FORMAT binary)"
	}
	rows, err := t.server.relay(t.reader, "COPY ("+query+") TO STDOUT"+options, "COPY "+target+" FROM STDIN"+options)
	if err == nil {
		return rows, nil
	}
	// What is a line to COPY is a row of the file, whose lines also hold its header and the breaks in its fields.
	refusal := *pgerr.From(err)
	if parts := copyLine.FindStringSubmatch(refusal.Context); parts != nil {
		refusal.Context = "row " + parts[1] + " of the data" + parts[2]
	}
	return 0, &refusal
}

func (t *tableLoad) append() (int64, error) {
	fields, columns, err := t.match()
	if err != nil {
		return 0, err
	}
	chosen, err := t.chosenTypes(fields)
	if err != nil {
		return 0, err
	}
	var names, values, definitions []string
	if given := t.options[fileformat.TypesOption]; given != "" {
		definitions = append(definitions, given)
	}
	binary := true
	for i, column := range columns {
		value := quote(fields[i].Name)
		if t.server != nil && !column.builtIn {
			// Only the server knows an enum, and reads it from text.
			column.sqlType, column.baseType, binary = "text", "text", false
		}
		if !chosen[i] {
			definitions = append(definitions, value+" "+column.sqlType)
		}
		names, values = append(names, quote(column.name)), append(values, value+"::"+column.baseType)
	}
	t.options[fileformat.TypesOption] = strings.Join(definitions, ", ")
	query := "SELECT " + strings.Join(values, ", ") + " FROM " + t.source(t.options)
	target := t.table + " (" + strings.Join(names, ", ") + ")"
	if t.server != nil {
		return t.send(query, target, binary)
	}
	defer t.watchReader()()
	return t.reader.count("INSERT INTO " + target + " OVERRIDING SYSTEM VALUE " + query)
}

// chosenTypes marks the fields for which the user has given a type.
func (t *tableLoad) chosenTypes(fields []types.Field) ([]bool, error) {
	chosen := make([]bool, len(fields))
	given, found := t.options[fileformat.TypesOption]
	if !found {
		return chosen, nil
	}
	definitions, err := parser.ParseColumnDefinitions(given)
	for _, definition := range definitions {
		if at := fileformat.FindColumn(fields, definition.GetColumnDef().GetColname()); at >= 0 {
			chosen[at] = true
		}
	}
	return chosen, err
}

func (t *tableLoad) tableColumns() ([]tableColumn, error) {
	rows, err := t.target.Query(`SELECT attname, attgenerated <> '', atttypid, atttypmod
		FROM pg_attribute WHERE attrelid = ` + literal(t.table) +
		`::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum`)
	if err != nil {
		return nil, err
	}
	columns, known := make([]tableColumn, len(rows)), map[[2]string]columnType{}
	for i, row := range rows {
		key := [2]string(row[2:])
		if _, found := known[key]; !found {
			if known[key], err = t.columnType(row[2], row[3]); err != nil {
				return nil, err
			}
		}
		columns[i] = tableColumn{name: row[0], generated: row[1] == "t", columnType: known[key]}
	}
	return columns, nil
}

// columnType looks through a domain, whose values are read as its base type's and checked as they are stored.
func (t *tableLoad) columnType(oid, mod string) (columnType, error) {
	rows, err := t.target.Query(
		fmt.Sprintf(`SELECT format_type(t.oid, %s), format_type(t.oid, -1), t.typtype, t.typbasetype, t.typtypmod, e.typtype
		FROM pg_type t LEFT JOIN pg_type e ON e.oid = t.typelem WHERE t.oid = %s`, literal(mod), literal(oid)))
	if err != nil || len(rows) == 0 {
		return columnType{}, cmp.Or[error](err,
			pgerr.New(pgerr.UndefinedObject, "a type of table %s has been dropped", t.table))
	}
	const domain = "d"
	switch row := rows[0]; domain {
	case row[2]:
		return t.columnType(row[3], row[4])
	case row[5]:
		return columnType{sqlType: "text", baseType: row[1]}, nil
	default:
		number, _ := strconv.ParseUint(oid, 10, 32)
		return columnType{sqlType: row[0], baseType: row[1], builtIn: types.ByOID(types.OID(number)) != nil}, nil
	}
}

// fileFields returns the input's columns. Their types are no concern yet, so none is guessed where that could fail.
func (t *tableLoad) fileFields() ([]engine.Column, error) {
	options := maps.Clone(t.options)
	if t.in.takes(allTextOption) {
		options[allTextOption] = "true"
	}
	return t.reader.describe("SELECT * FROM " + t.source(options))
}

// match returns the input's fields, and the table's column for each.
func (t *tableLoad) match() (fields []types.Field, matched []tableColumn, _ error) {
	columns, err := t.tableColumns()
	if err != nil {
		return nil, nil, err
	}
	if _, given := t.options[namesOption]; !given && t.in.takes(namesOption) {
		t.options[namesOption] = storedNames(columns)
	}
	described, err := t.fileFields()
	if err != nil {
		return nil, nil, err
	}
	names := make([]types.Field, len(columns))
	for i, column := range columns {
		names[i].Name = column.name
	}
	for _, field := range described {
		var column tableColumn
		switch at := fileformat.FindColumn(names, field.Name); {
		case at < 0:
			return nil, nil, t.lacks(field.Name, columns, slices.ContainsFunc(described,
				func(other engine.Column) bool { return fileformat.FindColumn(names, other.Name) >= 0 }))
		case columns[at].generated:
			return nil, nil, pgerr.New(pgerr.GeneratedAlways,
				`column "%s" of table %s is generated, and takes no values`, columns[at].name, t.table)
		default:
			column = columns[at]
		}
		if other := slices.Index(matched, column); other >= 0 {
			return nil, nil, pgerr.New(pgerr.DuplicateColumn,
				`its columns "%s" and "%s" both stand for column "%s" of table %s`,
				fields[other].Name, field.Name, column.name, t.table)
		}
		fields, matched = append(fields, types.Field{Name: field.Name, Type: field.Type}), append(matched, column)
	}
	return fields, matched, nil
}

// storedNames lists the columns that take values. By them the CSV reader tells a header from a first row of data.
func storedNames(columns []tableColumn) string {
	var names []string
	for _, column := range columns {
		if !column.generated {
			names = append(names, `"`+strings.ReplaceAll(column.name, `"`, `""`)+`"`)
		}
	}
	return strings.Join(names, ",")
}

func (t *tableLoad) lacks(field string, columns []tableColumn, hasOthers bool) error {
	names := lists.Map(columns, func(column tableColumn) string { return quote(column.name) })
	err := pgerr.New(pgerr.UndefinedColumn, `table %s has no column "%s"`, t.table, field).
		WithDetail("Its columns are %s.", strings.Join(names, ", "))
	var hints []string
	if hasOthers {
		const format = "Add the column to the table, or choose columns with INSERT ... SELECT from %s."
		hints = append(hints, fmt.Sprintf(format, functionOf[t.in.format]))
	}
	if _, given := t.options[headerOption]; !given && t.in.takes(headerOption) {
		const format = "If the file's first line is data, give %s to match columns by position."
		hints = append(hints, fmt.Sprintf(format, spellFlag(headerOption, "false")))
	}
	return err.WithHint("%s", strings.Join(hints, " "))
}
