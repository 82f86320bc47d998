package catalog_test

import (
	"strings"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/parser"
)

func TestAnOldViewKeepsItsAliasAndItsPins(t *testing.T) {
	const stored = `{"version": VERSION, "kind": "relation", "object": {"query": {
		"text": "select from t asof join u using (k)", "relations": {"12": {"id": 1}, "24": {"id": 2}}}}}`
	for version, want := range map[string]string{
		"1": "select from t AS asof join u using (k)", "2": "select from t asof join u using (k)",
	} {
		object, err := catalog.Decode([]byte(strings.Replace(stored, "VERSION", version, 1)), parser.SpellOutAliases)
		if err != nil {
			t.Fatal(err)
		}
		query := object.(*catalog.Relation).Query
		left, right := query.Relations[12], query.Relations[int32(strings.Index(want, "u using"))]
		if query.Text != want || left == nil || left.ID != 1 || right == nil || right.ID != 2 {
			t.Errorf("version %s gives %q with the pins %v", version, query.Text, query.Relations)
		}
	}
}
