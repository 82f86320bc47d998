package pgimport

import (
	"fmt"
	"strings"

	"qserver/internal/lists"
)

// Report says what an import has made, and what it could not.
type Report struct {
	Tables []Table
	// Notes say what was carried over in another form.
	Notes []string
	// Omitted names each definition that was not carried over, and why.
	Omitted []string
	// Lost names the data that was not carried over, and why.
	Lost []string
}

// Table is a table that an import has created or added to.
type Table struct {
	// Name is as SQL would have it.
	Name    string
	Rows    int64
	Created bool
}

// report gathers a Report, in which no line comes twice.
type report struct {
	Report
	said map[string]bool
	// lacksRows says that some of what is lost belongs to a table.
	lacksRows bool
}

func (r *report) say(lines *[]string, line string) {
	if r.said == nil {
		r.said = map[string]bool{}
	}
	if !r.said[line] {
		r.said[line], *lines = true, append(*lines, line)
	}
}

func (r *report) note(format string, args ...any) { r.say(&r.Notes, fmt.Sprintf(format, args...)) }

func (r *report) omit(what, why string) { r.say(&r.Omitted, what+": "+why) }

func (r *report) lose(format string, args ...any) {
	r.Lost, r.lacksRows = append(r.Lost, fmt.Sprintf(format, args...)), true
}

func (r *report) loseLargeObjects(count int64) {
	if count > 0 {
		r.Lost = append(r.Lost, counted(count, "large object")+": large objects are not supported")
	}
}

func counted(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func joinNames(tables []*table) string {
	return strings.Join(lists.Map(tables, func(t *table) string { return t.name.String() }), ", ")
}

func (r *restorer) reportTables() {
	children := map[*table][]*table{}
	for _, t := range r.inOrder {
		children[t.into] = append(children[t.into], t)
		if t.lost > 0 {
			r.lose("%s of %s: %s", counted(t.lost, "row"), t.name, t.whyLost)
		}
	}
	for _, t := range children[nil] {
		if t.isCreated && !t.isPartitioned || t.rows > 0 {
			r.Tables = append(r.Tables, Table{Name: t.name.String(), Rows: t.rows, Created: t.isCreated})
		}
		switch merged := children[t]; {
		case len(merged) == 0:
		case merged[0].isChunk():
			r.note("%s has the rows of its %s", t.name, counted(int64(len(merged)), "chunk"))
		default:
			r.note("%s has the rows of its children, which are no tables here: %s", t.name, joinNames(merged))
		}
	}
}

// noteTablesWithoutData names what pg_dump --exclude-table-data has left out. It writes a COPY even for an empty table.
func (r *restorer) noteTablesWithoutData() {
	bare := lists.Filter(r.inOrder, func(t *table) bool { return t.isDefined && !t.isPartitioned && !t.hasData })
	if len(bare) > 0 {
		r.note("the dump has no data for %s", joinNames(bare))
	}
}
