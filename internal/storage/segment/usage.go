package segment

import (
	"qserver/internal/catalog"
	"qserver/internal/storage/encoding"
)

// Usage is the room that some stored values take, and how they are encoded.
type Usage struct {
	Bytes     int64
	Encodings encoding.Kinds
}

func (u Usage) with(c *Column) Usage {
	return Usage{u.Bytes + int64(c.blockBytes+c.directoryBytes), u.Encodings | c.used}
}

// Footprint is the Usage of each part of some segments.
type Footprint struct {
	Columns         map[catalog.ColumnID]Usage
	RowIDs, Indexes Usage
	Xmin            Usage
}

// Add adds a segment. It reads no file.
func (f *Footprint) Add(s *Segment) {
	if f.Columns == nil {
		f.Columns = map[catalog.ColumnID]Usage{}
	}
	for part := range s.parts() {
		switch c := *part; {
		case c == s.gaps:
			f.RowIDs = f.RowIDs.with(c)
		case c.id == catalog.XminColumn:
			f.Xmin = f.Xmin.with(c)
		// The hidden columns, whose IDs are negative, hold what indexes compute.
		case c.id > 0 && c == s.Column(c.id):
			f.Columns[c.id] = f.Columns[c.id].with(c)
		default:
			f.Indexes = f.Indexes.with(c)
		}
	}
}
