package textsearch

import (
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"qserver/internal/function"
	"qserver/internal/function/textsearch/token"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/lexeme"
)

// The IDs that PostgreSQL 17 gives the objects that qserver has.
const (
	defaultParser types.OID = 3722

	simpleConfig      types.OID = 3748
	englishConfig     types.OID = 13275
	simpleDictionary  types.OID = 3765
	englishDictionary types.OID = 13274
)

// Objects is the configurations, or the dictionaries.
type Objects struct {
	kind  string
	names map[types.OID]string
	// suffix makes the name of a language's object.
	suffix string
}

// The objects, which are all in pg_catalog.
var (
	Configs      = Objects{"configuration", map[types.OID]string{simpleConfig: "simple", englishConfig: "english"}, ""}
	Dictionaries = Objects{
		"dictionary", map[types.OID]string{simpleDictionary: "simple", englishDictionary: "english_stem"}, "_stem",
	}
)

// otherLanguages are those that PostgreSQL has too, which must not pass for misspellings.
var otherLanguages = strings.Fields(`arabic armenian basque catalan danish dutch finnish french german greek hindi
	hungarian indonesian irish italian lithuanian nepali norwegian portuguese romanian russian serbian spanish swedish
	tamil turkish yiddish`)

// Find returns the object with a name, which has been cut at its dots.
func (o Objects) Find(parts []string) (types.OID, error) {
	if name := parts[len(parts)-1]; len(parts) == 1 || parts[len(parts)-2] == "pg_catalog" {
		for id, own := range o.names {
			if own == name {
				return id, nil
			}
		}
		if language, ok := strings.CutSuffix(name, o.suffix); ok && slices.Contains(otherLanguages, language) {
			return 0, o.lacks(`"` + name + `"`)
		}
	}
	return 0, pgerr.New(pgerr.UndefinedObject, `text search %s "%s" does not exist`, o.kind, strings.Join(parts, "."))
}

// Name returns "" for an ID that is none of the objects'.
func (o Objects) Name(id types.OID) string { return o.names[id] }

func (o Objects) lacks(name string) error {
	return pgerr.Unsupported("text search %s %s", o.kind, name).WithHint("There are simple and english%s.", o.suffix)
}

// check returns the ID that a regconfig or a regdictionary has, if that is one of the objects'.
func (o Objects) check(v types.Value) (types.OID, error) {
	if o.Name(types.OID(v.Word)) == "" {
		return 0, o.lacks(types.Oid.FormatText(v, nil))
	}
	return types.OID(v.Word), nil
}

// defaultConfig returns the regconfig that default_text_search_config names.
func defaultConfig(context *function.Context) (types.Value, error) {
	name, err := context.Session.Setting("default_text_search_config")
	if err != nil {
		return types.Value{}, err
	}
	return types.RegConfig.ParseText(name, context.Env)
}

// dictionaryFor returns the dictionary that a configuration has for a kind of token, or 0 if it ignores those.
func dictionaryFor(config types.OID, kind token.Kind) types.OID {
	switch kind {
	case token.Blank, token.Tag, token.Protocol, token.Entity:
		return 0
	case token.ASCIIWord, token.Word, token.ASCIICompound, token.WordCompound, token.ASCIIPart, token.WordPart:
		if config == englishConfig {
			return englishDictionary
		}
	}
	return simpleDictionary
}

var englishStopWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`a about above after again against all am an and any are as at be because been
		before being below between both but by can did do does doing don down during each few for from further had has
		have having he her here hers herself him himself his how i if in into is it its itself just me more most my
		myself no nor not now of off on once only or other our ours ourselves out over own s same she should so some
		such t than that the their theirs them themselves then there these they this those through to too under until
		up very was we were what when where which while who whom why will with you your yours yourself yourselves`) {
		words[word] = true
	}
	return words
}()

// reader turns text into lexemes, for one goroutine.
type reader struct {
	*function.Call
	watch  *function.Watch
	config types.OID
	// stems remembers those of recent words, since stemming is most of the work.
	stems map[string]string
}

func newReader(call *function.Call) *reader {
	return &reader{Call: call, watch: call.NewWatch(), stems: map[string]string{}}
}

// lexize returns what a dictionary makes of a token, which is "" for a stop word.
func (r *reader) lexize(dictionary types.OID, text string) string {
	const longestStemmed, longestRemembered, mostRemembered = 1000, 32, 1 << 14
	if dictionary == simpleDictionary || len(text) > longestStemmed {
		return strings.ToLower(text)
	}
	stem, isKnown := r.stems[text]
	if isKnown {
		return stem
	}
	text = strings.Clone(text)
	if word := strings.ToLower(text); !englishStopWords[word] {
		stemmer := snowballstem.NewEnv(word)
		english.Stem(stemmer)
		stem = stemmer.Current()
	}
	if len(r.stems) == mostRemembered {
		clear(r.stems)
	}
	if len(text) <= longestRemembered {
		r.stems[text] = stem
	}
	return stem
}

// word is a token of a document.
type word struct {
	kind token.Kind
	text string
	// lexeme is "" for a stop word, and for a kind that is ignored. Only the first of those takes a place.
	lexeme string
	place  int
}

// bytesPerTextByte bounds the memory that the words of a document take while it is worked on.
const bytesPerTextByte = 64

// read visits the tokens of a text, whose places follow the given one. It returns the last place that is taken.
func (r *reader) read(text string, place int, visit func(word)) (int, error) {
	for kind, spelling := range token.All(text) {
		// A form that fails may have been sought to the end of the text.
		if r.watch.Stops(len(text)) {
			break
		}
		if len(spelling) > lexeme.MaxBytes {
			r.notify(pgerr.Notice(pgerr.SeverityNotice, pgerr.ProgramLimitExceeded, "word is too long to be indexed").
				WithDetail("Words longer than %d characters are ignored.", lexeme.MaxBytes+1))
			continue
		}
		w := word{kind: kind, text: spelling}
		if dictionary := dictionaryFor(r.config, kind); dictionary != 0 {
			place++
			w.lexeme, w.place = r.lexize(dictionary, spelling), min(place, lexeme.MaxPlace)
		}
		visit(w)
	}
	return place, r.watch.EndRow()
}

func (r *reader) notify(notice *pgerr.Error) {
	if r.Session != nil {
		r.Session.Notify(notice)
	}
}

// document gathers the lexemes of one or more texts.
type document struct {
	*reader
	entries []lexeme.Entry
	// numbers has the place of each lexeme in entries.
	numbers map[string]int
	place   int
	bytes   int
}

func (r *reader) newDocument() *document { return &document{reader: r, numbers: map[string]int{}} }

// add reads a text, and reports whether it had any lexeme.
func (d *document) add(text string) (hadLexeme bool, err error) {
	d.bytes += len(text)
	if err := d.Reserve(bytesPerTextByte / 4 * d.bytes); err != nil {
		return false, err
	}
	d.place, err = d.read(text, d.place, func(w word) {
		if w.lexeme == "" {
			return
		}
		number, isKnown := d.numbers[w.lexeme]
		if hadLexeme = true; !isKnown {
			number = len(d.entries)
			d.entries = append(d.entries, lexeme.Entry{Text: strings.Clone(w.lexeme)})
			d.numbers[d.entries[number].Text] = number
		}
		// PostgreSQL keeps one position fewer here than a tsvector can have.
		if e := &d.entries[number]; len(e.Positions) < lexeme.MaxPositions-1 {
			e.Positions = append(e.Positions, lexeme.At(w.place, 0))
		}
	})
	return hadLexeme, err
}

func (d *document) value() (types.Value, error) {
	return types.TSVectorValue(lexeme.VectorOf(d.entries))
}

// Vectorize returns the tsvector of some texts, one after another, by a regconfig.
func Vectorize(context *function.Context, config types.Value, texts []string) (_ types.Value, err error) {
	r := newReader(&function.Call{Context: context})
	if r.config, err = Configs.check(config); err != nil {
		return types.Value{}, err
	}
	return r.vectorOf(texts...)
}

func (r *reader) vectorOf(texts ...string) (types.Value, error) {
	d := r.newDocument()
	for _, text := range texts {
		if _, err := d.add(text); err != nil {
			return types.Value{}, err
		}
	}
	return d.value()
}

// normalizer returns what makes an operand of a query into its lexemes, with an operator between them.
func (r *reader) normalizer(between lexeme.Op) lexeme.Normalizer {
	return func(operand lexeme.Query) (draft lexeme.Draft, err error) {
		last := 0
		_, err = r.read(operand.Text, 0, func(w word) {
			if w.lexeme != "" {
				leaf := operand
				leaf.Text = w.lexeme
				if next := (lexeme.Draft{Query: &leaf}); last == 0 {
					draft = next
				} else if between == lexeme.Phrase {
					draft = lexeme.Join(between, w.place-last, draft, next)
				} else {
					draft = lexeme.Join(between, 0, draft, next)
				}
				last = w.place
			}
		})
		return draft, err
	}
}

// queryForm reads text in one of the ways that make a query.
type queryForm func(r *reader, text string) (*lexeme.Query, error)

func operatorForm(r *reader, text string) (*lexeme.Query, error) {
	return lexeme.ParseQuery(text, r.normalizer(lexeme.Phrase))
}

func webForm(r *reader, text string) (*lexeme.Query, error) {
	return lexeme.ParseWebQuery(text, r.normalizer(lexeme.Phrase))
}

// plainForm takes all the words of a text, with an operator between them.
func plainForm(between lexeme.Op) queryForm {
	return func(r *reader, text string) (*lexeme.Query, error) {
		draft, err := r.normalizer(between)(lexeme.Query{Text: text})
		return draft.Query, err
	}
}

func (form queryForm) value(r *reader, args []types.Value) (types.Value, error) {
	text := args[0].Bytes
	if err := r.Reserve(bytesPerTextByte * len(text)); err != nil {
		return types.Value{}, err
	}
	q, err := form(r, text)
	switch {
	case q != nil || err != nil:
	case strings.TrimFunc(text, lexeme.IsSpace) == "":
		r.notify(pgerr.Remark(`text-search query doesn't contain lexemes: "%s"`, text))
	default:
		r.notify(pgerr.Remark("text-search query contains only stop words or doesn't contain lexemes, ignored"))
	}
	return types.TSQueryValue(q, err)
}
