package function

import (
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

// lengthWordBytes is the header that counts toward PostgreSQL's limit on a value.
const lengthWordBytes = 4

// CheckSize refuses a value that would be too large, before it is built.
func CheckSize(bytes int64) error {
	if bytes > vector.MaxValueBytes-lengthWordBytes {
		return pgerr.New(pgerr.ProgramLimitExceeded, "requested length too large")
	}
	return nil
}
