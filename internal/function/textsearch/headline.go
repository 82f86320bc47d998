package textsearch

import (
	"iter"
	"math"
	"slices"
	"strings"

	"qserver/internal/function"
	"qserver/internal/function/textsearch/token"
	"qserver/internal/types"
	"qserver/internal/types/lexeme"
	"qserver/internal/vector"
)

func registerHeadlines(r *function.Registry) {
	for _, t := range []*types.Type{types.Text, types.JSON, types.JSONB} {
		configured(r, "ts_headline", t, headlineOf, t, tsQuery)
		configured(r, "ts_headline", t, headlineOf, t, tsQuery, types.Text)
	}
}

func headlineOf(r *reader, args []types.Value) (types.Value, error) {
	var list string
	if len(args) > 2 {
		list = args[2].Bytes
	}
	options, err := readHeadlineOptions(list)
	if err != nil {
		return types.Value{}, err
	}
	query := queryIn(args[1])
	highlight := func(text string) (string, error) {
		h := headline{reader: r, headlineOptions: options, query: query}
		return h.of(text)
	}
	if r.Result.IsJSON() {
		return r.mapStrings(args[0], highlight)
	}
	text, err := highlight(args[0].Bytes)
	return types.TextValue(text), err
}

// headline picks the parts of one text that show a query best, and marks the query's words in them.
type headline struct {
	*reader
	headlineOptions
	query *lexeme.Query
	words []headlineWord
	// matched has the numbers of the words that match an operand.
	matched []int
}

// headlineWord is a token. One that matches several operands is there once for each, and counts that often toward a
// headline's length, as in PostgreSQL.
type headlineWord struct {
	word
	operand           *lexeme.Query
	isRepeat, isShown bool
}

// span is the words from first to last.
type span struct{ first, last int }

func (h *headline) of(text string) (string, error) {
	if err := h.readWords(text); err != nil {
		return "", err
	}
	switch {
	case h.maxFragments != 0:
		h.showFragments()
	case h.highlightsAll:
		h.show(span{0, len(h.words) - 1})
	default:
		h.show(h.bestPassage())
	}
	if err := h.watch.EndRow(); err != nil {
		return "", err
	}
	marks := int64(len(h.start) + len(h.stop) + len(h.delimiter))
	if err := h.ReserveValue(int64(bytesPerTextByte*len(text)) + marks*int64(len(h.matched))); err != nil {
		return "", err
	}
	return h.String(), nil
}

func (h *headline) readWords(text string) error {
	const wordBytes = 128
	operands := h.query.Operands()
	var failure error
	_, err := h.read(text, 0, func(w word) {
		start := len(h.words)
		for i := 0; i < len(operands) && w.lexeme != "" && failure == nil; i++ {
			if o := operands[i]; w.lexeme == o.Text || (o.IsPrefix && strings.HasPrefix(w.lexeme, o.Text)) {
				h.matched = append(h.matched, len(h.words))
				h.words = append(h.words, headlineWord{word: w, operand: o, isRepeat: len(h.words) > start})
			}
		}
		h.watch.Stops(len(operands))
		if len(h.words) == start && failure == nil {
			h.words = append(h.words, headlineWord{word: w})
			failure = h.Reserve(wordBytes * len(h.words))
		}
	})
	if failure != nil {
		return failure
	}
	return err
}

// counts returns 1 for a word that adds to a headline's length, and otherwise 0.
func (h *headline) counts(i int) int {
	kind := h.words[i].kind
	return vector.Bit(kind != token.Blank && kind != token.Tag && !kind.HasParts())
}

func (h *headline) isHit(i int) bool { return h.words[i].operand != nil && !h.words[i].isRepeat }

// isPoorEnd reports whether a headline had better not start or end with a word.
func (h *headline) isPoorEnd(i int) bool {
	switch w := &h.words[i]; w.kind {
	case token.Scientific, token.Version, token.Decimal, token.Signed, token.Unsigned, token.Protocol, token.Entity:
		return !h.isHit(i)
	default:
		return !h.isHit(i) && (h.counts(i) == 0 || len(w.text) <= h.shortWord)
	}
}

func (h *headline) stretchOf(numbers []int) stretch {
	s := stretch{}
	for _, i := range numbers {
		s.add(h.words[i].place, []*lexeme.Query{h.words[i].operand})
	}
	return s
}

// needs returns some lists of occurrences, such that a stretch which matches a query has one from each list.
func needs(s subject, q *lexeme.Query) (lists []occurrences, isMatched bool) {
	switch q.Op {
	case lexeme.Not:
		_, isMatched = needs(s, q.Right)
		return nil, !isMatched
	case lexeme.Operand, lexeme.Phrase:
		found := locate(s, q)
		if found.verdict == yes && !found.isNegated {
			lists = append(lists, found)
		}
		return lists, found.verdict == yes
	}
	left, leftMatches := needs(s, q.Left)
	right, rightMatches := needs(s, q.Right)
	switch {
	case q.Op == lexeme.And && (!leftMatches || !rightMatches):
		return nil, false
	case q.Op == lexeme.And || left == nil || right == nil:
		return slices.Concat(left, right), leftMatches || rightMatches
	}
	// An OR of ANDs multiplies its lists. Leaving some out only makes more stretches to be tried.
	const mostLists = 1 << 10
	for i := range min(len(left)*len(right), mostLists) {
		a, b := left[i/len(right)], right[i%len(right)]
		either := mergePlaces(a.ends, b.ends, 0, 0, func(_, _ bool) bool { return true })
		lists = append(lists, occurrences{ends: either, width: max(a.width, b.width)})
	}
	return lists, true
}

// covers gives the shortest spans that match the query, from the start of the text on.
func (h *headline) covers() iter.Seq[span] {
	return func(yield func(span) bool) {
		if h.query == nil {
			return
		}
		lists, _ := needs(h.stretchOf(h.matched), h.query)
		for from := 0; len(lists) > 0 && !h.watch.Stops(len(h.matched)); {
			start, end, found := nextRange(lists, from)
			if !found {
				return
			}
			byPlace := func(i, place int) int { return h.words[i].place - place }
			first, _ := slices.BinarySearchFunc(h.matched, start, byPlace)
			next, _ := slices.BinarySearchFunc(h.matched, end+1, byPlace)
			if first < next && matches(h.stretchOf(h.matched[first:next]), h.query) &&
				!yield(span{h.matched[first], h.matched[next-1]}) {
				return
			}
			from = start + 1
		}
	}
}

// nextRange returns the places that end as soon as they can with an occurrence from each list, and then start as late.
func nextRange(lists []occurrences, from int) (start, end int, found bool) {
	for _, list := range lists {
		next, _ := slices.BinarySearch(list.ends, from)
		if next == len(list.ends) {
			return 0, 0, false
		}
		end = max(end, list.ends[next])
	}
	start = math.MaxInt
	for _, list := range lists {
		next, _ := slices.BinarySearch(list.ends, end+list.width+1)
		start = min(start, list.ends[next-1]-list.width)
	}
	return max(start, from), end, true
}

// passage is a span with how many words and hits it has.
type passage struct {
	span
	words, hits int
}

// take adds a word to the counts, or with a sign of -1 takes it from them.
func (h *headline) take(p *passage, i, sign int) {
	p.words += sign * h.counts(i)
	p.hits += sign * vector.Bit(h.isHit(i))
}

// leading returns as much of the start of a span as has at most so many words.
func (h *headline) leading(s span, words int) passage {
	p := passage{span: span{s.first, s.first - 1}}
	for p.last < s.last && p.words < words {
		p.last++
		h.take(&p, p.last, 1)
	}
	return p
}

// opening is what is shown of a text that does not match.
func (h *headline) opening() span { return h.leading(span{0, len(h.words) - 1}, h.minWords).span }

// bestPassage prefers one that has all of a cover, then one with more hits, and then one that ends well.
func (h *headline) bestPassage() span {
	best, bestScore := h.opening(), []int(nil)
	for cover := range h.covers() {
		p := h.passageFor(cover)
		h.watch.Stops(p.last - p.first)
		score := []int{vector.Bit(p.last >= cover.last), p.hits, vector.Bit(!h.isPoorEnd(p.last))}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = p.span, score
		}
	}
	return best
}

// passageFor stretches a cover to MinWords and a good end, or cuts it to MaxWords and one.
func (h *headline) passageFor(cover span) passage {
	p := h.leading(cover, h.maxWords)
	if p.words >= h.maxWords {
		for i := min(p.last+1, cover.last); p.words > h.minWords && h.isPoorEnd(i); i-- {
			h.take(&p, i, -1)
			p.last = i - 1
		}
		return p
	}
	endsAt := func(i int) bool { return p.words >= h.maxWords || (p.words >= h.minWords && !h.isPoorEnd(i)) }
	for p.last+1 < len(h.words) && !endsAt(p.last) {
		p.last++
		h.take(&p, p.last, 1)
	}
	for isDone := p.words >= h.minWords; !isDone && p.first > 0; isDone = endsAt(p.first) {
		p.first--
		h.take(&p, p.first, 1)
	}
	return p
}

// showFragments shows those with the most hits, and of those the shortest, that do not overlap.
func (h *headline) showFragments() {
	var fragments []passage
	for cover := range h.covers() {
		for cover.first <= cover.last {
			fragments = append(fragments, h.firstFragment(cover))
			cover.first = fragments[len(fragments)-1].last + 1
		}
	}
	slices.SortStableFunc(fragments, func(a, b passage) int {
		return slices.Compare([]int{b.hits, a.words}, []int{a.hits, b.words})
	})
	if len(fragments) == 0 || h.maxFragments < 0 {
		h.show(h.opening())
	}
	for shown := 0; shown < h.maxFragments && len(fragments) > 0 && !h.watch.Stops(len(fragments)); shown++ {
		s := h.widened(fragments[0])
		h.show(s)
		fragments = slices.DeleteFunc(fragments[1:], func(p passage) bool {
			return p.first <= s.last && p.last >= s.first
		})
	}
}

// firstFragment returns the start of a span, of about MaxWords at most, from one hit to another.
func (h *headline) firstFragment(s span) passage {
	for s.first < s.last && !h.isHit(s.first) {
		s.first++
	}
	p := h.leading(s, h.maxWords)
	p.last++
	if p.last >= s.last {
		p.last = s.last
		return p
	}
	for ; p.last > p.first && !h.isHit(p.last); p.last-- {
		p.words -= h.counts(p.last)
	}
	return p
}

// widened adds words on both sides of a fragment, up to MaxWords, and then drops poor ends.
func (h *headline) widened(fragment passage) span {
	p := fragment
	for half := p.words + (h.maxWords-p.words)/2; p.words < half && p.first > 0 && !h.words[p.first-1].isShown; {
		p.first--
		h.take(&p, p.first, 1)
	}
	for ; p.first < fragment.first && h.isPoorEnd(p.first); p.first++ {
		h.take(&p, p.first, -1)
	}
	for p.words < h.maxWords && p.last+1 < len(h.words) && !h.words[p.last+1].isShown {
		p.last++
		h.take(&p, p.last, 1)
	}
	for p.last > fragment.last && h.isPoorEnd(p.last) {
		p.last--
	}
	return p.span
}

func (h *headline) show(s span) {
	for i := s.first; i <= s.last; i++ {
		h.words[i].isShown = !h.words[i].isRepeat
	}
}

func (h *headline) String() string {
	var text strings.Builder
	hasFragment, isInFragment := false, false
	for _, w := range h.words {
		if w.isRepeat {
			continue
		}
		if w.isShown && hasFragment && !isInFragment {
			text.WriteString(h.delimiter)
		}
		hasFragment, isInFragment = hasFragment || w.isShown, w.isShown
		switch {
		case !w.isShown || w.kind.HasParts():
		case w.kind == token.Tag && !h.highlightsAll:
			text.WriteByte(' ')
		case w.operand != nil:
			text.WriteString(h.start + w.text + h.stop)
		default:
			text.WriteString(w.text)
		}
	}
	return text.String()
}
