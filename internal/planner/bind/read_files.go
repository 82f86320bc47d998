package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/fileargs"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

var inFileArgument = &clause{name: "the arguments of a function that reads files", standalone: true}

// fileSource binds read_csv or its like. Their columns come from the files, so those are opened now.
func (b *Binder) fileSource(format *fileformat.Format, call *pg.FuncCall, from *pg.RangeFunction) (*source, error) {
	switch {
	case from.IsRowsfrom || from.Ordinality:
		return nil, pgerr.Unsupported("%s in ROWS FROM or WITH ORDINALITY", format.Function).
			WithHint("Number the rows with row_number() OVER ().").At(call.Location)
	case tree.Decoration(call, format.Function) != "":
		return nil, tree.NotAggregate(call, format.Function)
	}
	scan, promised := &plan.SourceScan{Name: format.Function}, b.names().PinnedFields(call.Location)
	fields := promised
	if b.Files != nil {
		if err := b.fileArgs().Open(scan, format, call, from.Coldeflist); err != nil {
			return nil, err
		}
		fields = scan.Table.Columns()
	}
	if promised == nil {
		promised = fields
		b.names().PinFields(call.Location, fields)
	}
	it := &item{name: format.Function, attributes: make([]attribute, len(promised))}
	for position, field := range fields {
		if i := slices.IndexFunc(promised, func(f types.Field) bool {
			return f.Name == field.Name && f.Type.Equal(field.Type)
		}); i >= 0 {
			it.attributes[i] = attribute{name: field.Name, column: b.columns.New(field.Name, field.Type)}
			scan.Output, scan.Positions = append(scan.Output, it.attributes[i].column), append(scan.Positions, position)
		}
	}
	if i := slices.IndexFunc(it.attributes, func(attr attribute) bool { return attr.column == nil }); i >= 0 {
		return nil, pgerr.New(pgerr.DatatypeMismatch, `file "%s" no longer has a column "%s" of type %s`,
			scan.Files[0], promised[i].Name, promised[i].Type.Format())
	}
	b.readsFiles = true
	return &source{node: scan, items: []*item{it}, order: givenOrder}, it.nameColumns(from.Alias)
}

func (b *Binder) fileArgs() fileargs.Binder {
	argument := func(node *pg.Node) (operand, error) { return b.operand(node, NewScope(nil, inFileArgument)) }
	return fileargs.Binder{Resolver: b.resolver(), Files: b.Files, Argument: argument}
}
