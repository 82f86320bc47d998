package plan

import "qserver/internal/catalog/rowsource"

// SourceScan reads files or a system catalog, in order. A Filter directly above lets it skip rows.
type SourceScan struct {
	// Name is that of the catalog, or of the function that reads Files.
	Name  string
	Files []string
	Table rowsource.Table
	// Output[i] is the table's column Positions[i]. Those ascend.
	Output    []*Column
	Positions []int
}

func (n *SourceScan) Columns() []*Column { return n.Output }

func (n *SourceScan) Traits() Traits { return pure }

func (n SourceScan) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}
