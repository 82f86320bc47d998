package plan

import "qserver/internal/fileformat"

// FileScan reads files, in order. A Filter directly above lets it skip parts of them.
type FileScan struct {
	Function string
	Names    []string
	Table    fileformat.Table
	// Output[i] is the table's column Positions[i]. Those ascend.
	Output    []*Column
	Positions []int
}

func (n *FileScan) Columns() []*Column { return n.Output }

func (n *FileScan) Traits() Traits { return pure }

func (n FileScan) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}
