package mysqldump

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"vitess.io/vitess/go/mysql/collations"
	mysqlcharset "vitess.io/vitess/go/mysql/collations/charset"
	"vitess.io/vitess/go/mysql/collations/colldata"
)

// collation is the name of one of MySQL's collations, in lower case.
//
// No expression of PostgreSQL's is exactly such a collation. So text is compared in a folded form, which is right for
// all but rare letters such as ß and ø, and a generated column's comparisons are then checked, for the rows that were
// loaded, against MySQL's own tables of weights as vitess has them.
type collation string

const (
	binaryCollation collation = "binary"
	// literalCollation stands for the connection's, which counts only between two literals.
	literalCollation collation = "utf8mb4_general_ci"
	jsonCollation    collation = "utf8mb4_bin"
)

// textCollation returns the collation by which a column's values compare, or none if they are no text.
func (c *column) textCollation() collation {
	switch {
	case c.class != textClass && c.class != enumClass:
		return ""
	case c.collation != "":
		return collation(c.collation)
	case c.charset == latin1:
		return "latin1_swedish_ci"
	case c.charset == binaryCharset:
		return binaryCollation
	}
	// MySQL 8, whose default is another, always names it.
	return collation(c.charset + "_general_ci")
}

func (c collation) has(part string) bool { return strings.Contains(string(c)+"_", "_"+part+"_") }

func (c collation) isBinary() bool    { return c == binaryCollation || c.has("bin") }
func (c collation) ignoresCase() bool { return c.has("ci") }

func (c collation) ignoresAccents() bool {
	return c.has("ai") || (c.ignoresCase() && !c.has("as") && strings.HasPrefix(string(c), "utf"))
}

// padsSpaces reports whether trailing spaces do not count.
func (c collation) padsSpaces() bool {
	return c != binaryCollation && !c.has("0900") && !c.has("nopad")
}

// fold returns SQL for a text without what the collation ignores, but for trailing spaces.
func (c collation) fold(sql string) string {
	if c.ignoresAccents() {
		sql = fmt.Sprintf(`regexp_replace(normalize(%s, NFD), %s, '', 'g')`, sql, literal(`[\u0300-\u036f]`))
	}
	if c.ignoresCase() {
		sql = "lower(" + sql + ")"
	}
	return sql
}

// key returns SQL that is equal for texts that the collation finds equal.
func (c collation) key(t term) string {
	sql := t.sql
	if t.untyped && isASCII(sql) && strings.HasPrefix(sql, "'") && !strings.HasSuffix(sql, " '") {
		if c.ignoresCase() {
			return strings.ToLower(sql)
		}
		return sql
	}
	if c.padsSpaces() {
		sql = "rtrim(" + sql + ")"
	}
	return c.fold(sql)
}

// collationOf returns the collation under which some terms meet, or none if all are literals.
func (tr *translator) collationOf(terms []term) (common collation) {
	for _, t := range terms {
		switch own := t.collation; {
		case own == "", own == common:
		case common == "", own.isBinary() && !common.isBinary():
			common = own
		case common.isBinary() && !own.isBinary():
		default:
			// MySQL's choice depends on their character sets, and matters only if the result is compared.
			common = mixedCollations
		}
	}
	return common
}

const mixedCollations collation = "several collations"

// comparedUnder returns the collation of a comparison.
func (tr *translator) comparedUnder(terms []term) collation {
	under := cmp.Or(tr.collationOf(terms), literalCollation)
	if under == mixedCollations {
		tr.fail(errors.New("it compares text of different collations"))
	}
	return under
}

// textComparison is an = or a LIKE in a generated column.
type textComparison struct {
	left, right string
	under       collation
	isLike      bool
	// holds is the translation.
	holds string
}

// judge returns a function that says whether the comparison holds in MySQL.
func (tc textComparison) judge() (func(left, right string) bool, error) {
	name := strings.Replace(string(tc.under), "utf8_", "utf8mb3_", 1)
	weights := colldata.Lookup(collations.MySQL8().LookupByName(name))
	if weights == nil {
		return nil, fmt.Errorf("the collation %s is not known", tc.under)
	}
	encode := func(text string) []byte {
		if !tc.isLike && tc.under.padsSpaces() {
			text = strings.TrimRight(text, " ")
		}
		// What the character set lacks becomes a question mark, as in MySQL.
		encoded, _ := mysqlcharset.ConvertFromUTF8(nil, weights.Charset(), []byte(text))
		return encoded
	}
	return func(left, right string) bool {
		if tc.isLike {
			return weights.Wildcard(encode(right), 0, 0, 0).Match(encode(left))
		}
		return weights.Collate(encode(left), encode(right), false) == 0
	}, nil
}
