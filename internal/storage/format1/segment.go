package format1

import (
	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// IDs returns the IDs of the rows. Damage is XX001, and names the file.
func (s *Segment) IDs(folder *disk.Folder) ([]int64, error) {
	ids := make([]int64, s.Rows)
	if s.gaps != nil {
		gaps, err := s.gaps.decode(folder, types.Int8)
		if err != nil {
			return nil, err
		}
		ids = gaps.Words
	}
	for row, before := 0, s.First-1; row < s.Rows; row, before = row+1, ids[row] {
		if ids[row] += s.First + int64(row); ids[row] <= before || ids[row] > s.Last {
			return nil, disk.Damaged(folder.RecordsPath(), "the IDs of some rows are out of order")
		}
	}
	return ids, nil
}

// Values returns the segment's columns, but for those that the table has dropped. Damage is as for IDs.
func (s *Segment) Values(folder *disk.Folder, table *catalog.Relation) ([]catalog.ColumnID, *vector.Batch, error) {
	var ids []catalog.ColumnID
	values := &vector.Batch{Rows: s.Rows}
	for _, c := range s.columns {
		described := table.ColumnByID(c.id)
		if described == nil {
			continue
		}
		decoded, err := c.decode(folder, described.Type)
		if err != nil {
			return nil, nil, err
		}
		ids, values.Columns = append(ids, c.id), append(values.Columns, decoded)
	}
	return ids, values, nil
}

// Size returns the bytes that the values take.
func (s *Segment) Size() (bytes int) {
	for _, c := range s.columns {
		for _, b := range c.buffers() {
			bytes += b.size
		}
	}
	return bytes
}
