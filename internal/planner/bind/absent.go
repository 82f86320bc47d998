package bind

import (
	"slices"
	"strings"

	"qserver/internal/pgerr"
)

var absentSystemColumns = strings.Fields("ctid xmin xmax cmin cmax")

// orAbsentColumn returns the error for a column that none of some items has: missing, unless PostgreSQL's tables have
// it.
func orAbsentColumn(missing *pgerr.Error, name string, items ...*item) *pgerr.Error {
	if slices.Contains(absentSystemColumns, name) &&
		slices.ContainsFunc(items, func(it *item) bool { return it.tableID != nil }) {
		return pgerr.Unsupported("the system column %s", name)
	}
	return missing
}
