package types

import (
	"encoding/binary"
	"testing"
)

// asyncpg refuses a field whose type is not the one in pg_attribute.
func TestBinaryRecordNamesTheDomainOfAField(t *testing.T) {
	const domain = 20000
	record := CompositeOf(20002, 20003, "c", []Field{{Name: "a", Type: DomainOver(Int4, domain, domain+1, "d")}})
	data := recordCodec{}.appendBinary(record, nil, TextValue(string(AppendPacked(nil, IntValue(1)))), nil)
	if oid := binary.BigEndian.Uint32(data[4:]); oid != domain {
		t.Errorf("the field has type %d, and not %d", oid, domain)
	}
}
