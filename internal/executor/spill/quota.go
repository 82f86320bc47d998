package spill

import (
	"sync/atomic"

	"qserver/internal/pgerr"
)

// Quota is temp_file_limit: it bounds the files that one connection has at a time, in all of its statements.
// Its zero value sets no bound, and neither does a nil one.
type Quota struct {
	used atomic.Int64
	// limit is the setting plus one.
	limit atomic.Int64
	// files and written are what TakeTotals has yet to report.
	files, written atomic.Int64
}

// SetLimit sets the bound in kilobytes, or none for -1, and returns the quota.
func (q *Quota) SetLimit(kilobytes int) *Quota {
	q.limit.Store(int64(kilobytes) + 1)
	return q
}

func (q *Quota) take(bytes int64) error {
	if q == nil {
		return nil
	}
	used, kilobytes := q.used.Add(bytes), q.limit.Load()-1
	if kilobytes >= 0 && used > kilobytes<<10 {
		q.used.Add(-bytes)
		return pgerr.New(pgerr.ConfigurationLimitExceeded,
			"temporary file size exceeds temp_file_limit (%dkB)", kilobytes)
	}
	q.written.Add(bytes)
	return nil
}

func (q *Quota) countFile() {
	if q != nil {
		q.files.Add(1)
	}
}

// TakeTotals returns the files that have been made since the last call, and the bytes written.
func (q *Quota) TakeTotals() (files, bytes int64) { return q.files.Swap(0), q.written.Swap(0) }

func (q *Quota) giveBack(bytes int64) {
	if q != nil {
		q.used.Add(-bytes)
	}
}
