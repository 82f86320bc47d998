package locale

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"qserver/internal/pgerr"
)

// libcRules make keys that order as strcoll does, which is what PostgreSQL sorts by.
//
// That is what strxfrm is for, but glibc's two functions disagree. Its second level, that of accents, reads each run
// of digits, punctuation and marks backward, and strcoll passes over some of the characters before a run's last: one
// if a letter follows the run, and one for each silent letter just before it. So "1 A" comes before "1a" by strcoll,
// and after it by strxfrm. Where a locale is found to do that, a key takes its second level from the text without
// those characters.
type libcRules struct {
	libc
	// hasRuns says that some characters are read backward, and skips that strcoll passes over some of them.
	hasRuns, skips bool
	// ascii and others, from rune to reading, remember what probe found.
	ascii  [utf8.RuneSelf]reading
	others sync.Map
}

// reading is how the second level reads a character.
type reading uint8

const (
	forward reading = iota
	// silently is forward, with no weight, as Han is read.
	silently
	backward
)

// Two marks that differ only at the second level, and that combine with nothing.
const firstMark, secondMark = "\u0301", "\u0338"

// levelEnd follows each level of a key from glibc's strxfrm but the last.
const levelEnd = 1

// longestRun bounds the work on one text, since strxfrm takes quadratic time over a long run and cannot be cancelled.
const longestRun = 1 << 14

func openLibcRules(name string) (*libcRules, error) {
	locale, err := openLibc(name)
	if err != nil {
		return nil, err
	}
	r := &libcRules{libc: locale}
	if r.hasRuns = r.probe("") == backward; r.hasRuns {
		for c := 1; c < utf8.RuneSelf; c++ {
			r.ascii[c] = r.probe(string(rune(c)))
		}
	}
	samples := sampleTexts()
	for _, r.skips = range []bool{false, true} {
		if r.keysAgree(samples) {
			return r, nil
		}
	}
	return nil, pgerr.Unsupported(`locale "%s" of this C library`, name).
		WithDetail("Its strxfrm() and strcoll() disagree.")
}

// sampleTexts returns every short text of a few characters of different kinds.
func sampleTexts() []string {
	texts := []string{""}
	for i := 0; utf8.RuneCountInString(texts[i]) < 4; i++ {
		for _, r := range "aAéж中1 " {
			texts = append(texts, texts[i]+string(r))
		}
	}
	return texts
}

func (r *libcRules) keysAgree(texts []string) bool {
	slices.SortFunc(texts, r.compare)
	var last []byte
	for i, text := range texts {
		key := r.appendKey(nil, text)
		if i > 0 && bytes.Compare(last, key) != r.compare(texts[i-1], text) {
			return false
		}
		last = key
	}
	return true
}

// secondLevel returns where that lies in a key. It is empty if the key has no such level.
func secondLevel(key []byte) (start, end int) {
	start = bytes.IndexByte(key, levelEnd) + 1
	return start, start + max(bytes.IndexByte(key[start:], levelEnd), 0)
}

// probe tells how a character is read, by whether the marks on either side of it change places.
func (r *libcRules) probe(character string) reading {
	accents := func(text string) []byte {
		key := r.transform(nil, text)
		start, end := secondLevel(key)
		return key[start:end]
	}
	first, second, both := accents(firstMark), accents(secondMark), accents(firstMark+character+secondMark)
	switch {
	case !bytes.Equal(first, second) && bytes.HasPrefix(both, second) && bytes.HasSuffix(both, first):
		return backward
	case len(both) == len(first)+len(second):
		return silently
	}
	return forward
}

func (r *libcRules) readingOf(c rune) reading {
	if c < utf8.RuneSelf {
		return r.ascii[c]
	}
	known, isKnown := r.others.Load(c)
	if !isKnown {
		known = r.probe(string(c))
		r.others.Store(c, known)
	}
	return known.(reading)
}

// withoutSkipped returns a text less the characters that strcoll may pass over, or nil if it has none.
func (r *libcRules) withoutSkipped(text string) (kept []byte) {
	var run, silent, copied int
	endRun := func(end, skipped int) {
		if skipped = min(skipped, run-1); skipped > 0 {
			last := backUp(text, end, 1)
			kept, copied = append(kept, text[copied:backUp(text, last, skipped)]...), last
		}
		run, silent = 0, 0
	}
	for at, c := range text {
		switch read := r.readingOf(c); {
		case read == backward && run == longestRun:
			// A key is made where nothing can return an error. This ends just the statement.
			panic(pgerr.New(pgerr.ProgramLimitExceeded,
				"text has more than %d digits or signs in a row, which is too many to sort by a locale", longestRun).
				WithHint(`Sort it with COLLATE "C".`))
		case read == backward:
			run++
		case run > 0:
			endRun(at, silent+1)
		case read == silently:
			silent++
		default:
			silent = 0
		}
	}
	if endRun(len(text), silent); copied == 0 {
		return nil
	}
	return append(kept, text[copied:]...)
}

// backUp returns the offset that lies some characters before another.
func backUp(text string, offset, characters int) int {
	for range characters {
		_, size := utf8.DecodeLastRuneInString(text[:offset])
		offset -= size
	}
	return offset
}

func (r *libcRules) appendKey(dst []byte, text string) []byte {
	var kept []byte
	if r.hasRuns {
		kept = r.withoutSkipped(text)
	}
	before := len(dst)
	if dst = r.transform(dst, text); kept == nil || !r.skips {
		return dst
	}
	after := len(dst)
	dst = r.transform(dst, string(kept))
	key, other := dst[before:after], dst[after:]
	start, end := secondLevel(key)
	otherStart, otherEnd := secondLevel(other)
	return slices.Replace(dst[:after], before+start, before+end, slices.Clone(other[otherStart:otherEnd])...)
}
