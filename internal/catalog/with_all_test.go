package catalog

import (
	"fmt"
	"testing"

	"qserver/internal/types"
)

func TestWithAllLeavesOtherCatalogsAsTheyAre(t *testing.T) {
	var tables []Object
	for i := range types.OID(200) {
		tables = append(tables, &Relation{ID: FirstUserOID + i, Schema: PublicSchema, Name: fmt.Sprint("t", i), Kind: Table})
	}
	half := New().WithAll(tables[:100])
	whole := half.WithAll(tables[100:])
	fewer := whole.Without(FirstUserOID)
	for want, c := range map[int]*Catalog{100: half, 200: whole, 199: fewer} {
		named := 0
		for _, table := range tables {
			if c.Named(table.Identity().Name) == table {
				named++
			}
		}
		if linked := len(c.NamedWithin("t", "u")); named != want || linked != want {
			t.Errorf("%d tables are named and %d linked, want %d", named, linked, want)
		}
	}
}
