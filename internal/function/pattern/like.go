package pattern

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"qserver/internal/function"
	"qserver/internal/function/text"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

func registerLike(r *function.Registry) {
	for operator, mode := range map[string]matchMode{
		"~~": {}, "!~~": {negated: true}, "~~*": {foldsCase: true}, "!~~*": {foldsCase: true, negated: true},
	} {
		for _, t := range subjectTypes {
			if f := r.Operator(operator, types.Bool, mode.likeKernel, t, types.Text).Cheap(); mode.foldsCase {
				f.ByCollation()
			}
		}
		if !mode.foldsCase {
			r.Operator(operator, types.Bool, mode.likeKernel, types.Bytea, types.Bytea).Cheap()
		}
	}
	for name, mode := range map[string]matchMode{"like": {}, "notlike": {negated: true}} {
		r.Func(name, types.Bool, mode.likeKernel, types.Text, types.Text)
		r.Func(name, types.Bool, mode.likeKernel, types.Name, types.Text)
		r.Func(name, types.Bool, mode.likeKernel, types.Bytea, types.Bytea)
	}
	r.Func("like_escape", types.Text, function.Row2(likeEscape(utf8.RuneCountInString)), types.Text, types.Text)
	r.Func("like_escape", types.Bytea,
		function.Row2(likeEscape(func(s string) int { return len(s) })), types.Bytea, types.Bytea)
}

func (mode matchMode) likeKernel(call *function.Call) function.Kernel {
	isBinary := call.Args[0].Is(types.Bytea)
	source, pattern := "", compileLike("", isBinary)
	letters, watch := text.LettersOf(call), call.NewWatch()
	var folded []byte
	return func(args []*vector.Vector, out *vector.Vector) error {
		varies := !args[1].IsConstant()
		for row := range out.Words {
			if (row == 0 || varies) && args[1].Text(row) != source {
				if err := call.Reserve(compiledLikeBytes(args[1].Text(row))); err != nil {
					return err
				}
				source = strings.Clone(args[1].Text(row))
				pattern = compileLike(mode.fold(letters, new([]byte), source), isBinary)
			}
			matches := pattern.match(mode.fold(letters, &folded, args[0].Text(row)), watch)
			if err := watch.EndRow(); err != nil {
				return err
			}
			if matches && pattern.endsInEscape {
				return pgerr.New(pgerr.InvalidEscapeSequence, "LIKE pattern must not end with escape character")
			}
			out.Words[row] = function.Bit(matches != mode.negated)
		}
		return nil
	}
}

// fold returns the text that is compared. It is good until the buffer is used again.
func (mode matchMode) fold(letters *text.Letters, buffer *[]byte, subject string) string {
	if !mode.foldsCase {
		return subject
	}
	*buffer = letters.AppendLower((*buffer)[:0], subject)
	return types.AsText(*buffer)
}

// likePattern is the pieces between a pattern's percent signs. Each has a fixed number
// of characters, so the earliest place for each is the best, and nothing is tried twice.
// Without underscores that is a prefix test, some substring searches and a suffix test.
type likePattern struct {
	pieces   []likePiece
	isBinary bool
	// endsInEscape marks a faulty pattern. PostgreSQL complains only if matching
	// gets as far as the fault, which is when the pieces match.
	endsInEscape bool
}

// likePiece is literal strings, with any one character between each two.
type likePiece []string

// compiledLikeBytes returns about how much memory compileLike takes: each wildcard starts a string, or a piece too.
func compiledLikeBytes(source string) int {
	const wildcardBytes = int(unsafe.Sizeof("") + unsafe.Sizeof(likePiece{}))
	if len(source)*wildcardBytes <= vector.BatchBytes {
		return 0
	}
	return len(source) + wildcardBytes*(strings.Count(source, "%")+strings.Count(source, "_"))
}

func compileLike(source string, isBinary bool) *likePattern {
	p := &likePattern{isBinary: isBinary}
	if trailing := len(source) - len(strings.TrimRight(source, `\`)); trailing%2 == 1 {
		source, p.endsInEscape = source[:len(source)-1]+"_%", true
	}
	var piece likePiece
	var literal []byte
	for i := 0; i <= len(source); i++ {
		switch {
		case i == len(source) || source[i] == '%':
			p.pieces, piece, literal = append(p.pieces, append(piece, string(literal))), nil, literal[:0]
		case source[i] == '_':
			piece, literal = append(piece, string(literal)), literal[:0]
		case source[i] == '\\':
			i++
			fallthrough
		default:
			literal = append(literal, source[i])
		}
	}
	return p
}

func (p *likePattern) match(text string, watch *function.Watch) bool {
	text, ok := p.cutPrefix(text, p.pieces[0])
	last := len(p.pieces) - 1
	if !ok || last == 0 {
		return ok && text == ""
	}
	text, ok = p.cutSuffix(text, p.pieces[last])
	for i := 1; ok && i < last; i++ {
		text, ok = p.cutThrough(text, p.pieces[i], watch)
	}
	return ok
}

// dropFirst removes the first character of text, which is not empty.
func (p *likePattern) dropFirst(text string) string {
	if p.isBinary || text[0] < utf8.RuneSelf {
		return text[1:]
	}
	_, size := utf8.DecodeRuneInString(text)
	return text[size:]
}

func (p *likePattern) cutPrefix(text string, piece likePiece) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, piece[0])
	for _, literal := range piece[1:] {
		if !ok || rest == "" {
			return "", false
		}
		rest, ok = strings.CutPrefix(p.dropFirst(rest), literal)
	}
	return rest, ok
}

func (p *likePattern) cutSuffix(text string, piece likePiece) (rest string, ok bool) {
	rest, ok = strings.CutSuffix(text, piece[len(piece)-1])
	for i := len(piece) - 2; i >= 0; i-- {
		if !ok || rest == "" {
			return "", false
		}
		size := 1
		if !p.isBinary {
			_, size = utf8.DecodeLastRuneInString(rest)
		}
		rest, ok = strings.CutSuffix(rest[:len(rest)-size], piece[i])
	}
	return rest, ok
}

// cutThrough returns what follows the first place where a piece matches.
func (p *likePattern) cutThrough(text string, piece likePiece, watch *function.Watch) (rest string, ok bool) {
	for {
		start := strings.Index(text, piece[0])
		if start < 0 {
			return "", false
		}
		if rest, ok = p.cutPrefix(text[start:], piece); ok || start == len(text) || watch.Stops(len(piece)) {
			return rest, ok
		}
		text = p.dropFirst(text[start:])
	}
}

var errEscapeString = pgerr.New(pgerr.InvalidEscapeSequence, "invalid escape string").
	WithHint("Escape string must be empty or one character.")

// likeEscape rewrites a pattern so that its escape character is the backslash.
func likeEscape(length func(string) int) func(source, escape string) (string, error) {
	return func(source, escape string) (string, error) {
		switch {
		case length(escape) > 1:
			return "", errEscapeString
		case escape == `\`:
			return source, nil
		}
		var rewritten strings.Builder
		for escaped := false; source != ""; {
			size, isEscape := 1, !escaped && escape != "" && strings.HasPrefix(source, escape)
			if isEscape || (!escaped && source[0] == '\\') {
				rewritten.WriteByte('\\')
			}
			if isEscape {
				size = len(escape)
			} else {
				rewritten.WriteByte(source[0])
			}
			source, escaped = source[size:], isEscape
		}
		return rewritten.String(), nil
	}
}
