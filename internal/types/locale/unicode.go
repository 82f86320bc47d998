package locale

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"qserver/internal/pgerr"
)

// unicodeRules are the Unicode Collation Algorithm, as tailored for one language.
type unicodeRules struct {
	// collators has a *collator for each goroutine at work, since one keeps state.
	collators sync.Pool
	moved     scriptMove
}

type collator struct {
	*collate.Collator
	buffer collate.Buffer
}

// CanonicalTag returns the language tag that an ICU locale's name stands for, such as en-US for en_US.UTF-8.
func CanonicalTag(name string) (string, error) {
	bare, _, _ := strings.Cut(name, ".")
	if bare == "" || strings.EqualFold(bare, "root") {
		bare = "und"
	}
	tag, err := language.Raw.Parse(bare)
	if err != nil || strings.Contains(name, "@") || !isMatched(tag) {
		return "", pgerr.Unsupported(`ICU locale "%s"`, name).
			WithHint("pg_collation lists the languages that there are. A locale of the C library may serve instead.")
	}
	return tag.String(), nil
}

// matchedOptions are the options of a tag that package collate follows as ICU does.
var matchedOptions = []string{
	"co-standard", "ka-noignore", "ka-shifted", "kn-false", "ks-level1", "ks-level2", "ks-level3", "va-posix",
}

// isMatched reports whether a tag is known to get ICU's order. Package collate takes any tag, and has older data.
func isMatched(tag language.Tag) bool {
	name, options, _ := strings.Cut(tag.String(), "-u-")
	if options != "" {
		for option := range slices.Chunk(strings.Split(options, "-"), 2) {
			if !slices.Contains(matchedOptions, strings.Join(option, "-")) {
				return false
			}
		}
	}
	return Named(name+ICUSuffix) != nil && (name == "en-US" || !strings.Contains(options, "posix"))
}

func openUnicode(name string) (*unicodeRules, error) {
	name, err := CanonicalTag(name)
	if err != nil {
		return nil, err
	}
	tag := language.Raw.MustParse(name)
	r := &unicodeRules{}
	r.collators.New = func() any { return &collator{Collator: collate.New(tag)} }
	if script, _ := tag.Script(); leadingScripts[script.String()] != nil && slices.Contains(
		languagesWithLeadingScript, Locale{ICU: name}.Language()) {
		r.moved = moveBeforeLatin(r.collators.New().(*collator), leadingScripts[script.String()])
	}
	return r, nil
}

// key is good until the collator's buffer is reset.
func (r *unicodeRules) key(c *collator, text string) []byte {
	key := c.KeyFromString(&c.buffer, text)
	r.moved.apply(key)
	return key
}

// compare goes by keys, since the collator's own comparison knows nothing of moved scripts, and errs under ka-shifted.
func (r *unicodeRules) compare(a, b string) int {
	c := r.collators.Get().(*collator)
	defer r.collators.Put(c)
	c.buffer.Reset()
	return bytes.Compare(r.key(c, a), r.key(c, b))
}

func (r *unicodeRules) appendKey(dst []byte, text string) []byte {
	c := r.collators.Get().(*collator)
	defer r.collators.Put(c)
	c.buffer.Reset()
	return append(append(dst, r.key(c, text)...), 0, 0)
}

// Some languages sort their own script before Latin, which package collate leaves undone.
var (
	languagesWithLeadingScript = strings.Fields("be bg el he ka ru uk")
	leadingScripts             = map[string]*unicode.RangeTable{
		"Cyrl": unicode.Cyrillic, "Geor": unicode.Georgian, "Grek": unicode.Greek, "Hebr": unicode.Hebrew,
	}
)

// scriptMove puts the primary weights from first to last before those from latin on. The zero value moves none.
type scriptMove struct{ latin, first, last uint16 }

// A key starts with its primary weights, of two bytes each or, from longWeight on, of three. A zero weight ends them.
const longWeight = 0x8000

func moveBeforeLatin(c *collator, script *unicode.RangeTable) scriptMove {
	weight := func(r rune) uint16 {
		c.buffer.Reset()
		return binary.BigEndian.Uint16(append(c.KeyFromString(&c.buffer, string(r)), 0, 0))
	}
	move, lastLatin := scriptMove{latin: weight('a'), first: math.MaxUint16}, weight('z')
	for _, run := range script.R16 {
		for r := rune(run.Lo); r <= rune(run.Hi); r += rune(run.Stride) {
			if w := weight(r); unicode.IsLetter(r) && w > lastLatin && w < longWeight {
				move.first, move.last = min(move.first, w), max(move.last, w)
			}
		}
	}
	return move
}

func (m scriptMove) apply(key []byte) {
	for m.last != 0 && len(key) >= 2 {
		switch weight := binary.BigEndian.Uint16(key); {
		case weight == 0:
			return
		case weight >= longWeight:
			key = key[1:]
		case weight >= m.first && weight <= m.last:
			binary.BigEndian.PutUint16(key, weight-m.first+m.latin)
		case weight >= m.latin && weight < m.first:
			binary.BigEndian.PutUint16(key, weight+m.last-m.first+1)
		}
		key = key[2:]
	}
}

// IsLanguage reports whether a tag is of a known language, whether or not its order is matched.
func IsLanguage(tag string) bool {
	_, err := language.Raw.Parse(tag)
	return err == nil
}
