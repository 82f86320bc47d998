package pattern

import (
	"strings"
	"unicode/utf8"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func registerSimilar(r *function.Registry) {
	t := types.Text
	r.Func("similar_to_escape", t, function.Row1(func(source string) (string, error) {
		return translateSimilar(source, `\`)
	}), t)
	r.Func("similar_to_escape", t, function.Row2(translateSimilar), t, t)
	r.Func("similar_escape", t, function.PerRow(similarEscape), t, t).OnNulls()
	r.Func("substring", t, similarSubstring, t, t, t).ByCollation()
}

// similarEscape is the older similar_to_escape, for which a NULL escape is the default one.
func similarEscape(_ *function.Call, args []types.Value) (types.Value, error) {
	escape := args[1].Bytes
	switch {
	case args[0].Null:
		return types.Null(), nil
	case args[1].Null:
		escape = `\`
	}
	translated, err := translateSimilar(args[0].Bytes, escape)
	return types.TextValue(translated), err
}

func similarSubstring(call *function.Call) function.Kernel {
	c := newCompiler(call)
	return function.PerRow(func(_ *function.Call, args []types.Value) (types.Value, error) {
		source, err := translateSimilar(args[1].Bytes, args[2].Bytes)
		if err != nil {
			return types.Value{}, err
		}
		q, err := signature{}.prepare(c, []types.Value{args[0], types.TextValue(source)})
		if err != nil {
			return types.Value{}, err
		}
		return firstGroup(&q)
	})(call)
}

var (
	similarOperators = map[rune]string{'%': ".*", '_': ".", '(': "(?:", '\\': `\\`, '.': `\.`, '^': `\^`, '$': `\$`}
	// Two escaped quotes mark the part that substring returns. What is before them takes as little as it can.
	similarSeparators = []string{"){1,1}?(", "){1,1}(?:"}
)

// translateSimilar turns the pattern of SIMILAR TO into a regular expression.
func translateSimilar(source, escape string) (string, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return "", errEscapeString
	}
	var translated strings.Builder
	var brackets bracketTracker
	separators, escaped := similarSeparators, false
	for _, r := range source {
		text := string(r)
		switch {
		case escaped && r == '"' && brackets.depth == 0:
			if len(separators) == 0 {
				return "", pgerr.New(pgerr.InvalidUseOfEscapeCharacter,
					"SQL regular expression may not contain more than two escape-double-quote separators")
			}
			text, separators = separators[0], separators[1:]
		case escaped:
			text, brackets.canClose = `\`+text, true
		case text == escape:
			escaped = true
			continue
		case brackets.depth > 0 && r != '\\', r == '[':
			brackets.read(r)
		case similarOperators[r] != "":
			text, brackets.canClose = similarOperators[r], true
		}
		translated.WriteString(text)
		escaped = false
	}
	return "^(?:" + translated.String() + ")$", nil
}

// bracketTracker follows a bracket expression, in which a ] that comes first, or just after the ^, is plain.
type bracketTracker struct {
	depth               int
	canNegate, canClose bool
}

func (b *bracketTracker) read(r rune) {
	switch {
	case b.depth == 0:
		*b = bracketTracker{depth: 1, canNegate: true}
		return
	case r == '[':
		b.depth++
	case r == ']' && b.canClose:
		b.depth--
	}
	b.canClose, b.canNegate = b.canClose || r != '^' || !b.canNegate, false
}
