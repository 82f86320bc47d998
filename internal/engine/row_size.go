package engine

import (
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// checkPrintable refuses rows whose text would by itself pass the memory limit. A row is printed whole, and
// can be far longer than what the statement was charged for: its columns may all show one value, or be deeply nested.
func (s *Session) checkPrintable(batch *vector.Batch) error {
	limit := s.engine.memoryLimit
	if limit == 0 {
		return nil
	}
	var bytes int64
	// Only a batch of one row is wider than vector.BatchBytes.
	if batch.Rows == 1 {
		bytes = int64(batch.Width())
	}
	for _, column := range batch.Columns {
		if !column.Type.MayHaveLongText() {
			continue
		}
		env, longest := s.Env(), int64(0)
		for row := range batch.Rows {
			longest = max(longest, column.Type.NestedTextBytes(column.Value(row), env, vector.BatchBytes))
		}
		bytes += longest
	}
	if bytes <= limit {
		return nil
	}
	return pgerr.New(pgerr.OutOfMemory, "out of memory").
		WithDetail("A row of %d bytes would pass the limit of %d bytes for all statements.", bytes, limit).
		WithHint("Raise --memory-limit.")
}
