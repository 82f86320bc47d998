package catalog

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"qserver/internal/types"
)

func sampleView() *Relation {
	pair := types.RecordOf([]types.Field{{Name: "f1", Type: types.Varchar.WithMod(14)}})
	return &Relation{
		ID: 20000, Schema: PublicSchema, Name: "v", Kind: View,
		Columns: []*Column{{ID: 1, Name: "a", Type: types.ArrayOf(pair)}, {ID: 2, Name: "b", Type: types.Int4, Missing: types.AppendPacked(nil, types.IntValue(7))}},
		Query:   &StoredSQL{Text: "SELECT 1", Relations: map[int32]*PinnedRelation{7: {ID: 19999}}},
	}
}

func TestChangesLeaveOldCatalogAlone(t *testing.T) {
	view := sampleView()
	before := New().With(view)
	renamed := view.Clone()
	renamed.Name = "w"
	renamed.DropColumn(2)
	after := before.With(renamed)
	switch {
	case before.Relation(PublicSchema, "v") != view || len(view.Columns) != 2 || before.Version() == after.Version():
		t.Error("the old catalog changed")
	case after.Relation(PublicSchema, "v") != nil || after.Relation(PublicSchema, "w") != renamed || renamed.NextColumnID() != 3:
		t.Error("the new catalog is wrong")
	case !slices.Equal(after.Dependents(19999), []Object{renamed}):
		t.Error("the view's dependency is missing")
	case len(slices.Collect(All[*Relation](after.Without(view.ID)))) != 0 || after.Without(view.ID).Relation(PublicSchema, "w") != nil:
		t.Error("the view was not removed")
	}
}

func TestEncodingKeepsEverything(t *testing.T) {
	data, err := Encode(sampleView())
	if err != nil {
		t.Fatal(err)
	}
	if decoded, err := Decode(data, nil); err != nil || !reflect.DeepEqual(decoded, sampleView()) {
		t.Fatalf("%s decodes as %+v, %v", data, decoded, err)
	}
	if _, err := Decode(bytes.Replace(data, []byte(`"missing"`), []byte(`"newer"`), 1), nil); err == nil {
		t.Fatal("a field from a newer version was ignored")
	}
}

func FuzzDecode(f *testing.F) {
	data, _ := Encode(sampleView())
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if object, err := Decode(data, nil); err == nil {
			if _, err := Encode(object); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestDefaultsThatHashAlikeHaveIDsOfTheirOwn(t *testing.T) {
	bySlot, second := map[types.OID]types.OID{}, FirstUserOID
	for ; bySlot[defaultSlot(second, 1)] == 0; second++ {
		bySlot[defaultSlot(second, 1)] = second
	}
	first := bySlot[defaultSlot(second, 1)]
	columns := []*Column{{ID: 1, Type: types.Int4, Default: &StoredSQL{}}}
	c := Of(&Relation{ID: first, Name: "a", Columns: columns}, &Relation{ID: second, Name: "b", Columns: columns})
	for _, table := range []types.OID{first, second} {
		if owner := c.OwnerOf(c.DefaultID(table, 1)); owner != c.Object(table) {
			t.Errorf("the default of %d leads to %v", table, owner)
		}
	}
}

func TestRebasedHasBothSidesChanges(t *testing.T) {
	table := func(id types.OID, name string) *Relation { return &Relation{ID: id, Schema: PublicSchema, Name: name} }
	base := Of(table(1, "a"), table(2, "b"), table(3, "c"), table(4, "d"))
	own := base.With(table(5, "e")).Without(4)
	newer := base.With(table(1, "x")).With(table(2, "a")).With(table(1, "b")).Without(3).With(table(6, "f"))
	rebased := own.Rebased(base, newer)
	for name, id := range map[string]types.OID{"a": 2, "b": 1, "c": 0, "d": 0, "e": 5, "f": 6, "x": 0} {
		if got := rebased.Relation(PublicSchema, name); got != rebased.RelationByID(id) || (got == nil) != (id == 0) {
			t.Errorf("%s is %v, want the table %d", name, got, id)
		}
	}
	if own.Rebased(newer, base) != nil || newer.Rebased(own, newer) != nil {
		t.Error("a base that does not follow from the old one was taken")
	}
}
