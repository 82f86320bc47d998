package formats

import (
	"testing"

	"qserver/internal/parser"
)

func TestEachOptionCanBeWrittenInSQL(t *testing.T) {
	for _, format := range All {
		for _, option := range format.Options {
			if _, err := parser.Parse("select * from " + format.Function + "('x', " + option.Name + " => 1)"); err != nil {
				t.Errorf("%s of %s: %v", option.Name, format.Function, err)
			}
		}
	}
}
