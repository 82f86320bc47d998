package system

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

//go:embed facts/*.txt
var factFiles embed.FS

// readFacts returns the names of a file's fields, and its lines cut into them. Only an operator's name may hold a bar.
func readFacts(name string) (fields []string, lines [][]string) {
	text := strings.Split(strings.TrimSpace(string(recorded(factFiles.ReadFile("facts/"+name+".txt")))), "\n")
	fields = strings.Split(text[0], "|")
	for _, line := range text[1:] {
		cells := strings.Split(line, "|")
		rest := len(cells) - len(fields) + 2
		lines = append(lines, append([]string{cells[0], strings.Join(cells[1:rest], "|")}, cells[rest:]...))
	}
	return fields, lines
}

// recorded returns what was read from data in the binary, where a failure is a fault of the build.
func recorded[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("reading the recorded catalog facts: %w", err))
	}
	return value
}

func recordedID(text string) types.OID { return types.OID(recorded(strconv.ParseUint(text, 10, 32))) }

// recordedRows returns the rows that are recorded for a relation of pg_catalog.
func recordedRows(name string) []row {
	relation := Objects().Relation(Schema.ID, name)
	fields, lines := readFacts(name)
	rows := make([]row, len(lines))
	for i, cells := range lines {
		rows[i] = row{}
		for j, cell := range cells {
			if cell != `\N` {
				rows[i][fields[j]] = recorded(relation.Column(fields[j]).Type.ParseText(cell, nil))
			}
		}
	}
	return rows
}

// builtinRelation is a relation of pg_catalog or information_schema.
type builtinRelation struct {
	*catalog.Relation
	rowType  types.OID
	isShared bool
}

var builtinRelations = sync.OnceValue(func() map[types.OID]builtinRelation {
	relations := map[types.OID]builtinRelation{}
	for _, own := range []builtinRelation{footprintView(), jobsView(), subscriptionsView()} {
		relations[own.ID] = own
	}
	_, lines := readFacts("relations")
	for _, cells := range lines {
		relation := &catalog.Relation{
			ID: recordedID(cells[0]), Schema: recordedID(cells[1]),
			Name: cells[2], Kind: catalog.RelationKind(cells[3][0]),
		}
		for i, column := range strings.Fields(cells[6]) {
			relation.Columns = append(relation.Columns, readColumn(catalog.ColumnID(i+1), column))
		}
		relations[relation.ID] = builtinRelation{relation, recordedID(cells[4]), cells[5] == "t"}
	}
	return relations
})

func readColumn(id catalog.ColumnID, text string) *catalog.Column {
	text, notNull := strings.CutSuffix(text, "!")
	parts := strings.Split(text, ":")
	t := types.ByOID(recordedID(parts[1]))
	switch {
	// The columns of PostgreSQL's planner statistics, which are never filled, have types of their own.
	case t == nil:
		t = types.Text
	case t.IsPolymorphic():
		t = types.ArrayOf(types.Text)
	case len(parts) > 2:
		t = t.WithMod(int32(recordedID(parts[2])))
	}
	return &catalog.Column{ID: id, Name: parts[0], Type: t, NotNull: notNull}
}

// The IDs of the catalogs that others refer to.
const (
	typeCatalog       types.OID = 1247
	functionCatalog   types.OID = 1255
	classCatalog      types.OID = 1259
	defaultCatalog    types.OID = 2604
	constraintCatalog types.OID = 2606
	namespaceCatalog  types.OID = 2615
	ruleCatalog       types.OID = 2618
)

// Other IDs that PostgreSQL fixes.
const (
	heapMethod        types.OID = 2
	cstringType       types.OID = 2275
	btreeMethod       types.OID = 403
	hashMethod        types.OID = 405
	internalLanguage  types.OID = 12
	sqlLanguage       types.OID = 14
	plpgsqlLanguage   types.OID = 13672
	defaultTablespace types.OID = 1663
)

// ownView returns a view of qserver's own. It takes two IDs, among the last below those of users, which PostgreSQL does
// not reach.
func ownView(id types.OID, name string, columns []types.Field) builtinRelation {
	view := &catalog.Relation{ID: id, Schema: Schema.ID, Name: name, Kind: catalog.View}
	for i, column := range columns {
		view.Columns = append(view.Columns,
			&catalog.Column{ID: catalog.ColumnID(i + 1), Name: column.Name, Type: column.Type})
	}
	return builtinRelation{Relation: view, rowType: id + 1}
}
