package regex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"qserver/internal/types"
)

// characterSet is a bracket expression, or anything else that matches one character.
type characterSet struct {
	ranges              [][2]rune
	classes             []func(rune) bool
	negated, ignoreCase bool
	ctype               types.Ctype
}

func (p *parser) newSet() *characterSet {
	return &characterSet{ignoreCase: p.IgnoreCase, ctype: p.Ctype}
}

func (s *characterSet) add(r rune) { s.ranges = append(s.ranges, [2]rune{r, r}) }

func (s *characterSet) contains(r rune) bool {
	folds := s.ignoreCase && s.ctype.Knows(r)
	found := s.inRanges(r) || (folds && (s.inRanges(unicode.ToLower(r)) || s.inRanges(unicode.ToUpper(r)))) ||
		slices.ContainsFunc(s.classes, func(class func(rune) bool) bool { return class(r) })
	return found != s.negated
}

func (s *characterSet) inRanges(r rune) bool {
	return slices.ContainsFunc(s.ranges, func(bounds [2]rune) bool { return bounds[0] <= r && r <= bounds[1] })
}

// classes are those of the C.UTF-8 locale.
var classes = map[string]func(rune) bool{
	"alnum": types.IsAlphanumeric,
	"alpha": func(r rune) bool { return types.IsAlphanumeric(r) && !isDigit(r) },
	"ascii": func(r rune) bool { return r < utf8.RuneSelf },
	"blank": func(r rune) bool { return r == ' ' || r == '\t' },
	"cntrl": unicode.IsControl,
	"digit": isDigit,
	"graph": isVisible,
	"lower": func(r rune) bool {
		return unicode.In(r, unicode.Lower, unicode.Other_Lowercase) || unicode.ToUpper(r) != r
	},
	"print": isPrintable,
	"punct": func(r rune) bool { return isVisible(r) && !types.IsAlphanumeric(r) },
	"space": isSpace,
	"upper": func(r rune) bool {
		return unicode.In(r, unicode.Upper, unicode.Other_Uppercase) || unicode.ToLower(r) != r
	},
	"word":   isWord,
	"xdigit": func(r rune) bool { return strings.ContainsRune("0123456789abcdefABCDEF", r) },
}

// unicodeClasses are those that differ under types.UnicodeCtype.
var unicodeClasses = map[string]func(rune) bool{
	"alnum": types.UnicodeCtype.IsAlphanumeric,
	"alpha": func(r rune) bool { return types.UnicodeCtype.IsAlphanumeric(r) && !isDigit(r) },
	"graph": func(r rune) bool { return isPrintable(r) && !unicode.IsSpace(r) },
	"lower": func(r rune) bool { return unicode.In(r, unicode.Lower, unicode.Other_Lowercase) },
	"punct": func(r rune) bool { return unicode.In(r, unicode.P, unicode.S) && !types.IsAlphanumeric(r) },
	"space": unicode.IsSpace,
	"upper": func(r rune) bool { return unicode.In(r, unicode.Upper, unicode.Other_Uppercase) },
	"word":  func(r rune) bool { return r == '_' || types.UnicodeCtype.IsAlphanumeric(r) },
}

// icuClasses are those that differ under types.ICUCtype, which goes by Unicode's general categories.
var icuClasses = map[string]func(rune) bool{
	"alnum": isICUAlphanumeric, "alpha": unicode.IsLetter, "digit": unicode.IsDigit, "lower": unicode.IsLower,
	"graph": func(r rune) bool { return isPrintable(r) && !unicode.Is(unicode.Z, r) },
	"print": unicode.IsGraphic, "punct": unicode.IsPunct, "upper": unicode.IsUpper,
	"space": func(r rune) bool { return unicode.IsSpace(r) || ('\x1c' <= r && r <= '\x1f') },
	"word":  func(r rune) bool { return r == '_' || isICUAlphanumeric(r) },
}

func isICUAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (o *Options) classNamed(name string) func(rune) bool {
	class := classes[name]
	switch {
	case o.Ctype == types.ASCIICtype:
		return func(r rune) bool { return r < utf8.RuneSelf && class(r) }
	case o.Ctype == types.UnicodeCtype && unicodeClasses[name] != nil:
		return unicodeClasses[name]
	case o.Ctype >= types.ICUCtype && icuClasses[name] != nil:
		return icuClasses[name]
	}
	return class
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isWord(r rune) bool { return r == '_' || types.IsAlphanumeric(r) }

// isSpace leaves out the spaces that forbid a line break, and the next-line control.
func isSpace(r rune) bool {
	return unicode.IsSpace(r) && !strings.ContainsRune("\u0085\u00A0\u2007\u202F", r)
}

func isPrintable(r rune) bool { return unicode.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Co) }

func isVisible(r rune) bool { return isPrintable(r) && !isSpace(r) }

// characterNames are POSIX's names of the ASCII characters other than letters, for [.name.].
var characterNames = func() map[string]rune {
	names := map[string]rune{}
	for first, run := range map[rune]string{
		0: `NUL SOH STX ETX EOT ENQ ACK BEL,alert BS,backspace HT,tab LF,newline VT,vertical-tab FF,form-feed CR,carriage-return
			SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4,FS IS3,GS IS2,RS IS1,US
			space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe
			left-parenthesis right-parenthesis asterisk plus-sign comma hyphen,hyphen-minus period,full-stop slash,solidus
			zero one two three four five six seven eight nine
			colon semicolon less-than-sign equals-sign greater-than-sign question-mark commercial-at`,
		'[': `left-square-bracket backslash,reverse-solidus right-square-bracket circumflex,circumflex-accent underscore,low-line grave-accent`,
		'{': `left-brace,left-curly-bracket vertical-line right-brace,right-curly-bracket tilde DEL`,
	} {
		for i, synonyms := range strings.Fields(run) {
			for name := range strings.SplitSeq(synonyms, ",") {
				names[name] = first + rune(i)
			}
		}
	}
	return names
}()

// neighbor is what a constraint can tell of the character on one side of it.
type neighbor uint8

const (
	edgeOfText neighbor = iota
	newline
	wordCharacter
	otherCharacter
)

// noCharacter stands for the edge of the text, in which it cannot occur.
const noCharacter rune = 0

func (re *Regexp) neighborOf(r rune) neighbor {
	switch {
	case r == noCharacter:
		return edgeOfText
	case r == '\n':
		return newline
	case r == '_' || re.options.Ctype.IsAlphanumeric(r):
		return wordCharacter
	}
	return otherCharacter
}

// constraints go by their escape letters. ^ and $ are those of a line.
var constraints = map[rune]func(before, after neighbor) bool{
	'A': func(before, _ neighbor) bool { return before == edgeOfText },
	'Z': func(_, after neighbor) bool { return after == edgeOfText },
	'^': func(before, _ neighbor) bool { return before <= newline },
	'$': func(_, after neighbor) bool { return after <= newline },
	'm': func(before, after neighbor) bool { return before != wordCharacter && after == wordCharacter },
	'M': func(before, after neighbor) bool { return before == wordCharacter && after != wordCharacter },
	'y': func(before, after neighbor) bool { return (before == wordCharacter) != (after == wordCharacter) },
	'Y': func(before, after neighbor) bool { return (before == wordCharacter) == (after == wordCharacter) },
}
