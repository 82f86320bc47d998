package export

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/decimal"
	"qserver/internal/vector"
)

const (
	// nullFolder is the value in the name of the folder for NULL.
	nullFolder = "__HIVE_DEFAULT_PARTITION__"
	// emptyFolder is that for the empty string, which only the folders of a key that the files have too can stand for.
	emptyFolder = "__EMPTY__"
	// maxNameBytes is the limit of most file systems. maxPathBytes leaves half of a path to the export's own name.
	maxNameBytes = 255
	maxPathBytes = 2048
)

// checkKeyType admits the types whose equal values can share one text, and which readers can take from it.
func checkKeyType(column types.Field) error {
	t := column.Type
	if t.Rep == types.RepInterval || t.IsObjectID() || t.Is(types.Citext) ||
		(t.Rep == types.RepBytes && t.Category != types.CategoryString && !t.Is(types.UUID)) {
		return pgerr.New(pgerr.FeatureNotSupported, `cannot partition by column "%s" of type %s`, column.Name, t).
			WithHint("Export a query that casts it to text.")
	}
	return nil
}

// surveyKey looks for an empty string, for which no folder can stand: Spark refuses "key=", and Hive's way is to write
// it as NULL, which no reader could undo. Such a key stays in the files. Readers believe a folder before a file, so
// its folders get a key that no column has.
func (l *Layout) surveyKey(key *node, values *vector.Vector, env *types.Env) {
	if key.folderKey != "" || !mayBeEmpty(key.t) {
		return
	}
	for row := range values.Len() {
		if value := values.Value(row); !value.Null && key.isEmpty(value, env) {
			name := "_" + key.name
			for slices.ContainsFunc(l.columns, func(other *node) bool {
				return strings.EqualFold(other.name, name) || strings.EqualFold(other.folderKey, name)
			}) {
				name = "_" + name
			}
			key.folderKey = name
			return
		}
	}
}

func mayBeEmpty(t *types.Type) bool {
	return t.Category == types.CategoryString || t.Category == types.CategoryEnum || t.Is(types.Char)
}

func (n *node) isEmpty(value types.Value, env *types.Env) bool {
	// Few strings need their text made to tell.
	return (value.Bytes == "" || value.Bytes[0] == ' ') && n.keyText(value, env) == ""
}

// folderName returns key=value, which is one name for equal values and another for any other.
func folderName(key *node, value types.Value, env *types.Env) (string, error) {
	name := cmp.Or(key.folderKey, key.name)
	name = escape(name, name[0] == '.') + "="
	if value.Null {
		return name + nullFolder, nil
	}
	text := key.keyText(value, env)
	if text == "" {
		return name + emptyFolder, nil
	}
	name += escape(text, wouldBeMisread(key.t, text))
	if len(name) > maxNameBytes {
		return "", pgerr.New(pgerr.ProgramLimitExceeded,
			`a value of column "%s" is too long to partition by`, key.name).
			WithDetail("Its folder's name would have %d bytes, and may have at most %d.", len(name), maxNameBytes)
	}
	return name, nil
}

func (n *node) keyText(value types.Value, env *types.Env) string {
	switch t := n.t; {
	case t.Rep == types.RepNumeric && t.Mod == types.NoMod:
		value = types.NumericValue(value.Decimal().Trim())
	case t.Rep == types.RepFloat && value.Float() == 0:
		value = types.FloatValue(0)
	case t.Is(types.Bpchar):
		if padded, padding, err := t.FitText(types.Unpad(value.Bytes), false); err == nil {
			return padded + strings.Repeat(" ", padding)
		}
	case t.Is(types.Bool):
		return fmt.Sprint(value.Bool())
	}
	return n.t.FormatText(value, env)
}

// Spark and DuckDB guess a key's type from its values before they unescape them.
var (
	// guessedText matches what either may take for NULL, a number or a date.
	guessedText = regexp.MustCompile(`(?i)^ *[+-]?(null|` + nullFolder + `|` + emptyFolder + `|` +
		`nan|inf|infinity|epoch|0[xb][0-9a-f_.p+-]+|` +
		`[\p{Nd}._]*\p{Nd}[\p{Nd}._]*(e[+-]?\p{Nd}+)?[df]?|\d+[-/ ]\d+[-/ ]\d+( *\(bc\)|[ t]\d*)?) *$`)
	// harmlessGuess matches the integers and dates that print as they were written.
	harmlessGuess = regexp.MustCompile(`^(0|-?[1-9]\d{0,17}|[1-9]\d{3}-\d\d-\d\d)$`)
)

// wouldBeMisread reports whether a guess could change a value: 007 to 7, or a long numeric to a float.
func wouldBeMisread(t *types.Type, text string) bool {
	switch {
	case t.Rep == types.RepNumeric:
		digits := strings.Trim(strings.Replace(text, ".", "", 1), "-0")
		return !harmlessGuess.MatchString(text) && (len(digits) > decimal.Float8Digits || len(text) > maxPrecision)
	case t.Category == types.CategoryNumeric, t.Category == types.CategoryDateTime:
		return false
	}
	return guessedText.MatchString(text) && !harmlessGuess.MatchString(text)
}

// escape writes as %XX the characters that Hive does, and those that some systems refuse in a name.
// With disguise it escapes the first character too, so that readers take the text as it is.
// What is not ASCII stays, since Spark would unescape each byte as a character.
func escape(text string, disguise bool) string {
	var escaped strings.Builder
	for i := range len(text) {
		b := text[i]
		special := b < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^<>|", b) >= 0 ||
			(i == len(text)-1 && (b == ' ' || b == '.')) ||
			// Spark passes over such a name, as that of a file that Hadoop is still copying.
			text[i:] == "._COPYING_"
		if special || (disguise && b < utf8.RuneSelf) {
			fmt.Fprintf(&escaped, "%%%02X", b)
			disguise = false
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
