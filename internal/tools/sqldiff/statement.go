package sqldiff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/lists"
)

// Statement is one request, with what may differ between right answers to it.
type Statement struct {
	SQL string
	// Line is where the statement starts, if it was read from a file.
	Line int
	// Twin is plain SQL with the same answer, which the oracle gets when SQL
	// uses an extension.
	Twin       string
	Parameters Row
	CopyData   string // the input of COPY FROM STDIN

	Restart    bool // restart the server first
	SimpleOnly bool // use the simple protocol in every mode
	TextOnly   bool // never use the binary format

	Leeway
}

// Leeway names what PostgreSQL leaves undefined in an answer. With the zero
// value, row order and float rounding are worked out from the statement's text
// and nothing else is excused.
type Leeway struct {
	Order Order
	// FloatRounding lets floats differ in their last digits. A float aggregate
	// implies it.
	FloatRounding bool
	// EqualValues lets a value stand for its equal, as 1.0 may for 1.00 in a group.
	EqualValues bool
	// EvaluationOrder excuses a data exception that only some plans reach.
	EvaluationOrder bool
	// AnyViolation lets one fault of a written row stand for another, where
	// several rows are at fault and the plan decides which is met first.
	AnyViolation bool
}

// leewaySwitches are the words that scripts have for the parts of a Leeway.
var leewaySwitches = []struct {
	word string
	of   func(*Leeway) *bool
}{
	{"rounding", func(l *Leeway) *bool { return &l.FloatRounding }},
	{"equal-values", func(l *Leeway) *bool { return &l.EqualValues }},
	{"evaluation-order", func(l *Leeway) *bool { return &l.EvaluationOrder }},
	{"any-violation", func(l *Leeway) *bool { return &l.AnyViolation }},
}

var orderWords = map[string]Order{"ordered": Ordered, "unordered": Unordered}

// Allow grants the leeway that the word of a directive names, if it names any.
func (l *Leeway) Allow(word string) bool {
	for _, each := range leewaySwitches {
		if each.word == word {
			*each.of(l) = true
			return true
		}
	}
	order, found := orderWords[word]
	if found {
		l.Order = order
	}
	return found
}

// directives lists the words that say how the statement is run and compared.
func (s Statement) directives() (words []string) {
	if s.Restart {
		words = append(words, "restart")
	}
	for _, each := range leewaySwitches {
		if *each.of(&s.Leeway) {
			words = append(words, each.word)
		}
	}
	for word, order := range orderWords {
		if order == s.Order {
			words = append(words, word)
		}
	}
	return words
}

// Order says whether the order of rows counts.
type Order int

const (
	// AsWritten follows the statement's ORDER BY. Rows that tie on its keys may
	// swap places, provided that the keys are all in the output.
	AsWritten Order = iota
	Ordered
	Unordered
)

// ForOracle returns the statement as PostgreSQL must get it.
func (s Statement) ForOracle() Statement {
	s.SQL, s.Twin = cmp.Or(s.Twin, s.SQL), ""
	return s
}

// Brief gives the start of the SQL on one line.
func (s Statement) Brief() string {
	const shown = 240
	sql := []rune(strings.Join(strings.Fields(s.SQL), " "))
	if len(sql) > shown {
		sql = append(sql[:shown], '…')
	}
	return string(sql)
}

// ReadsCopyData reports whether the statement is a COPY FROM STDIN.
func (s Statement) ReadsCopyData() bool { return isCopy(topLevel(scan(s.SQL)), "stdin") }

func isCopy(terms []string, stream string) bool {
	return len(terms) > 0 && terms[0] == "copy" && slices.Contains(terms, stream)
}

func hasSeveralStatements(terms []string) bool {
	end := slices.Index(terms, ";")
	return end >= 0 && slices.ContainsFunc(terms[end:], func(term string) bool { return term != ";" })
}

var floatAggregatePrefixes = []string{"sum", "avg", "stddev", "var_", "variance", "corr", "covar_", "regr_"}

func callsFloatAggregate(tokens []string) bool {
	for i := 1; i < len(tokens); i++ {
		named := func(prefix string) bool { return strings.HasPrefix(tokens[i-1], prefix) }
		if tokens[i] == "(" && slices.ContainsFunc(floatAggregatePrefixes, named) {
			return true
		}
	}
	return false
}

// orderedColumns returns the output columns whose sequence of values is defined.
func (s Statement) orderedColumns(tokens []string, columns []Column, width int) []int {
	all := lists.Indexes(width)
	terms := topLevel(tokens)
	switch {
	case s.Order == Unordered || len(terms) == 0:
		return nil
	case s.Order == Ordered || terms[0] == "explain" || terms[0] == "fetch":
		return all
	case terms[0] == "copy" && len(terms) > 1 && strings.Contains(terms[1], " order by "):
		return all
	case slices.Contains(terms, "returning"):
		return nil
	}
	var keys []int
	for _, key := range listAfter(terms, "order by", "limit", "offset", "fetch", "for", ";") {
		column := outputColumn(withoutDirection(key), terms, columns)
		if column < 0 || column >= width {
			return all
		}
		keys = append(keys, column)
	}
	return keys
}

// listAfter returns the comma-separated items between an opening phrase and
// the first of the closing words.
func listAfter(terms []string, opening string, closing ...string) []string {
	phrase := strings.Fields(opening)
	for len(terms) >= len(phrase) && !slices.Equal(terms[:len(phrase)], phrase) {
		terms = terms[1:]
	}
	if len(terms) <= len(phrase) {
		return nil
	}
	items := []string{""}
	for _, term := range terms[len(phrase):] {
		switch last := &items[len(items)-1]; {
		case slices.Contains(closing, term):
			return items
		case term == ",":
			items = append(items, "")
		default:
			*last = strings.TrimSpace(*last + " " + term)
		}
	}
	return items
}

func withoutDirection(key string) string {
	for _, suffix := range []string{" nulls first", " nulls last", " asc", " desc"} {
		key = strings.TrimSuffix(key, suffix)
	}
	return key
}

// outputColumn finds the column that a sort key stands for, or returns -1.
func outputColumn(key string, terms []string, columns []Column) int {
	if position, err := strconv.Atoi(key); err == nil {
		return position - 1
	}
	named := func(column Column) bool { return column.Name == key || `"`+column.Name+`"` == key }
	if index := slices.IndexFunc(columns, named); index >= 0 {
		return index
	}
	outputs := listAfter(terms, "select", "from", "order")
	if len(outputs) != len(columns) {
		return -1 // a star hides the positions
	}
	return slices.IndexFunc(outputs, func(output string) bool {
		return output == key || strings.HasPrefix(output, key+" as ")
	})
}
