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

// maxBatchBytes bounds the strings that one call makes for one batch, which no memory budget counts.
const maxBatchBytes = 2 * vector.MaxValueBytes

// CheckBatch stops a kernel whose results, each of a legal size, are together too large.
func CheckBatch(out *vector.Vector) error {
	if len(out.Heap) > maxBatchBytes {
		return errBatchTooLarge
	}
	return nil
}

var errBatchTooLarge = pgerr.New(pgerr.OutOfMemory, "out of memory").WithDetail("The results of one function for one batch of rows exceed 2 GB.")

// maxListLength keeps a list of values, which is made at once, to about the size of the largest value.
const maxListLength = 1 << 25

// CheckListLength refuses a list that would be too long.
func CheckListLength(length int) error {
	if length > maxListLength {
		return pgerr.New(pgerr.ProgramLimitExceeded, "number of elements exceeds the maximum allowed (%d)", maxListLength)
	}
	return nil
}
