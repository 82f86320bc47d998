// Package template writes and reads dates and times by the patterns of to_char,
// to_timestamp and to_date, such as 'FMDay, DD Mon YYYY HH24:MI'. Names are English.
package template

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"qserver/internal/types/datetime"
)

// Template is a compiled template. It never changes, so goroutines share it.
type Template []node

// node is a pattern with its modifiers or, if the pattern is nil, one literal character.
type node struct {
	*pattern
	// text is the pattern or the character as it was written.
	text string
	// isQuoted marks a character that is literal even if it is a space or a separator.
	isQuoted bool
	// isUnpadded is FM. isTranslated is TM, which only drops the padding of names.
	isUnpadded, isTranslated bool
	// ordinal is TH, th or empty.
	ordinal string
}

// field is what a pattern stands for.
type field uint8

const (
	hour12 field = iota
	hour24
	minute
	second
	secondOfDay
	millisecond
	microsecond
	// fraction is FF1 to FF6, which also round what is read.
	fraction
	meridiem
	year
	yearWithComma
	isoYear
	century
	era
	quarter
	month
	romanMonth
	weekOfYear
	isoWeek
	weekOfMonth
	dayOfYear
	isoDayOfYear
	day
	weekday
	isoWeekday
	julianDay
	zoneName
	zoneOffset
	zoneHour
	zoneMinute
	// fixedFormat is FX, after which reading no longer skips spaces.
	fixedFormat
	fieldCount
)

// pattern describes one of the patterns.
type pattern struct {
	field field
	// width is the number of digits, or the length that names are padded to.
	width int
	// names is set where the values are words. The first stands for firstValue.
	names      []string
	firstValue int64
}

// isNumeric reports whether the pattern's text starts with a digit.
func (p *pattern) isNumeric() bool {
	return p.names == nil && (p.field < zoneName || p.field == zoneMinute)
}

// patterns has each spelling: in upper case, in lower case and, for names, capitalised.
var patterns = func() map[string]*pattern {
	var months, shortMonths, days, shortDays []string
	for m := time.January; m <= time.December; m++ {
		months, shortMonths = append(months, m.String()), append(shortMonths, m.String()[:3])
	}
	for d := time.Sunday; d <= time.Saturday; d++ {
		days, shortDays = append(days, d.String()), append(shortDays, d.String()[:3])
	}
	plain := func(f field, width int) pattern { return pattern{field: f, width: width} }
	named := func(f field, words string) pattern { return pattern{field: f, names: strings.Fields(words)} }
	all := map[string]*pattern{}
	for spellings, p := range map[string]pattern{
		"HH HH12": plain(hour12, 2), "HH24": plain(hour24, 2), "MI": plain(minute, 2), "SS": plain(second, 2),
		"SSSS": plain(secondOfDay, 4), "SSSSS": plain(secondOfDay, 5),
		"MS": plain(millisecond, 3), "US": plain(microsecond, 6),
		"FF1": plain(fraction, 1), "FF2": plain(fraction, 2), "FF3": plain(fraction, 3),
		"FF4": plain(fraction, 4), "FF5": plain(fraction, 5), "FF6": plain(fraction, 6),
		"AM PM": named(meridiem, "AM PM"), "A.M. P.M.": named(meridiem, "A.M. P.M."),
		"AD BC": named(era, "AD BC"), "A.D. B.C.": named(era, "A.D. B.C."),
		"Y,YYY": plain(yearWithComma, 4), "YYYY": plain(year, 4),
		"YYY": plain(year, 3), "YY": plain(year, 2), "Y": plain(year, 1),
		"IYYY": plain(isoYear, 4), "IYY": plain(isoYear, 3), "IY": plain(isoYear, 2), "I": plain(isoYear, 1),
		"CC": plain(century, 2), "Q": plain(quarter, 1), "MM": plain(month, 2),
		"Month": {month, 9, months, 1}, "Mon": {month, 3, shortMonths, 1},
		"RM":  {romanMonth, 4, strings.Fields("I II III IV V VI VII VIII IX X XI XII"), 1},
		"Day": {weekday, 9, days, 1}, "Dy": {weekday, 3, shortDays, 1},
		"WW": plain(weekOfYear, 2), "IW": plain(isoWeek, 2), "W": plain(weekOfMonth, 1),
		"DDD": plain(dayOfYear, 3), "IDDD": plain(isoDayOfYear, 3), "DD": plain(day, 2),
		"D": plain(weekday, 1), "ID": plain(isoWeekday, 1), "J": plain(julianDay, 1),
		"TZ": plain(zoneName, 2), "OF": plain(zoneOffset, 2), "TZH": plain(zoneHour, 2), "TZM": plain(zoneMinute, 2),
		"FX": plain(fixedFormat, 0),
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			all[spelling] = &p
			all[strings.ToUpper(spelling)], all[strings.ToLower(spelling)] = p.inCase(strings.ToUpper),
				p.inCase(strings.ToLower)
		}
	}
	return all
}()

func (p pattern) inCase(change func(string) string) *pattern {
	names := p.names
	p.names = nil
	for _, name := range names {
		p.names = append(p.names, change(name))
	}
	return &p
}

const longestPattern = len("MONTH")

// CompiledBytes returns the most memory that Compile keeps for a text.
func CompiledBytes(text string) int { return len(text) * int(unsafe.Sizeof(node{})) }

// Compile reads a template. Whatever is no pattern is literal, so every text is one.
func Compile(text string) Template {
	var nodes Template
	for text != "" {
		var next node
		if prefix, rest, ok := cutAny(text, "FM", "fm", "TM", "tm"); ok {
			next.isUnpadded, text = strings.EqualFold(prefix, "FM"), rest
			next.isTranslated = !next.isUnpadded
		}
		for length := min(longestPattern, len(text)); length > 0 && next.pattern == nil; length-- {
			next.pattern, next.text = patterns[text[:length]], text[:length]
		}
		switch {
		case next.pattern != nil:
			var suffix string
			suffix, text, _ = cutAny(text[len(next.text):], "TH", "th", "SP")
			if suffix != "SP" {
				next.ordinal = suffix
			}
			nodes = append(nodes, next)
		case strings.HasPrefix(text, `"`):
			nodes, text = appendQuoted(nodes, text[1:])
		case text != "":
			if strings.HasPrefix(text, `\"`) {
				text = text[1:]
			}
			next.text, text = cutCharacter(text)
			nodes = append(nodes, next)
		}
	}
	return nodes
}

// appendQuoted appends the characters up to a closing quote, and returns what follows it.
// HasZone reports whether the template has a pattern for a time zone.
func (t Template) HasZone() bool {
	return slices.ContainsFunc(t, func(n node) bool {
		return n.pattern != nil && n.field >= zoneName && n.field <= zoneMinute
	})
}

func appendQuoted(nodes Template, text string) (_ Template, rest string) {
	for text != "" && text[0] != '"' {
		if text[0] == '\\' && len(text) > 1 {
			text = text[1:]
		}
		next := node{isQuoted: true}
		next.text, text = cutCharacter(text)
		nodes = append(nodes, next)
	}
	return nodes, strings.TrimPrefix(text, `"`)
}

func cutAny(text string, prefixes ...string) (prefix, rest string, ok bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return prefix, rest, true
		}
	}
	return "", text, false
}

func cutCharacter(text string) (character, rest string) {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size], text[size:]
}

// startsWithGap reports whether a text starts with white space or ASCII punctuation.
func startsWithGap(text string) bool {
	return text != "" && (datetime.IsSpace(text[0]) ||
		(' ' < text[0] && text[0] <= '~' && !datetime.IsLetter(text[0]) && !datetime.IsDigit(text[0])))
}
