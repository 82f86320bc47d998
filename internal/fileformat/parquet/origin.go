package parquet

import (
	"encoding/json"

	"qserver/internal/types"
)

// OriginKey names the entry of a footer in which an export lists the columns that it was made from.
const OriginKey = "qserver.columns"

// Origin is an exported column. Where Parquet has no equal of its type, the values
// are strings in PostgreSQL's text form under the default settings.
type Origin struct {
	Name string `json:"name"`
	// OID and Mod are those of a built-in type. An OID of 0 leaves the type as Parquet has it.
	OID types.OID `json:"oid"`
	Mod int32     `json:"mod"`
	// Partition marks a column that is in the names of folders, and not in the file.
	Partition bool `json:"partition"`
}

// EncodeOrigins returns the value of the entry for all of an export's columns, in their order.
func EncodeOrigins(columns []Origin) (string, error) {
	encoded, err := json.Marshal(columns)
	return string(encoded), err
}
