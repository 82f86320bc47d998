package csv

import (
	"context"
	"slices"
	"strings"

	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

const (
	// The files of a call share a sample of sampleRows and sampleBytes, but each has at least minSampleRows.
	sampleRows    = 20480
	minSampleRows = 1000
	sampleBytes   = 16 << 20
	// leadingWords is how many words a column may start with, and still be looked at for values of another kind.
	leadingWords = 20
	// emptySearchBytes bounds how far all files are read on for the values of columns that have none so far.
	emptySearchBytes = 32 << 20
)

// survey is what the start of one file shows.
type survey struct {
	*layout
	// profiles and chosen, the types that the user gave, are by position.
	profiles []profile
	chosen   []*types.Type
	rows     int64
}

// surveyor looks at the files of a call in turn.
type surveyor struct {
	fileformat.Request
	records
	block       textfile.Block
	searchBytes int
}

// survey returns nil for an empty file.
func (s *surveyor) survey(ctx context.Context, name string) (*survey, error) {
	text, err := textfile.Open(s.Files, name, s.encoding)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	l, err := s.readLayout(text)
	if l == nil {
		return nil, err
	}
	if l.names == nil && s.names != nil {
		if l.width > len(s.names) {
			return nil, pgerr.New(pgerr.BadCopyFileFormat,
				`file "%s" has %d columns and no header, but %d are expected`,
				name, l.width, len(s.names)).WithDetail("They are: %s", textfile.Excerpt(strings.Join(s.names, ", ")))
		}
		l.names = s.names[:min(len(s.names), l.room)]
		l.width = max(l.width, len(l.names))
	}
	found := &survey{layout: l, profiles: make([]profile, l.room), chosen: make([]*types.Type, l.room)}
	columns := asFields(l.columnNames(l.room))
	for _, chosen := range s.Types {
		if at := fileformat.FindColumn(columns, chosen.Name); at >= 0 {
			found.chosen[at] = chosen.Type
		}
	}
	for at := range found.profiles {
		found.profiles[at].orders = s.notation.orders
		if at < len(s.Columns) {
			found.chosen[at] = s.Columns[at].Type
		}
	}
	return found, s.sample(ctx, text, found)
}

func asFields(names []string) []types.Field {
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i].Name = name
	}
	return fields
}

// columnNames returns the names of the first few columns, whether the header has them or not.
func (l *layout) columnNames(count int) []string {
	names := make([]string, count)
	copy(names, l.names)
	return fileformat.DistinctNames(names)
}

// sample profiles the first rows, and reads on for the columns that those leave in doubt.
func (s *surveyor) sample(ctx context.Context, text *textfile.Text, found *survey) error {
	wanted := s.sampleRows.or(max(sampleRows/len(s.Names), minSampleRows))
	watched := lists.Indexes(found.room)
	cut, rows, bytes := found.cutter(s.skipFooter.value), 0, 0
	for inSample := true; inSample || len(watched) > 0; {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		more, err := text.Next(&s.block, cut)
		if err != nil {
			return err
		}
		if !more {
			break
		}
		for s.start(found.layout, &s.block, found.room); ; rows++ {
			if inSample && (rows >= wanted || (bytes > sampleBytes && !s.sampleRows.given)) {
				inSample, watched = false, s.inDoubt(found, watched)
			}
			if !inSample && len(watched) == 0 {
				break
			}
			if more, err = s.next(); err != nil {
				return err
			} else if !more {
				break
			}
			s.observeRow(found, watched)
		}
		bytes += s.at
		if !inSample {
			s.searchBytes += s.at
			watched = s.inDoubt(found, watched)
		}
	}
	found.rows = int64(rows)
	if bytes > 0 {
		found.rows = int64(float64(rows) * float64(text.EstimatedBytes()-int64(found.skipBytes)) / float64(bytes))
	}
	return nil
}

func (s *surveyor) observeRow(found *survey, watched []int) {
	for _, at := range watched {
		// A column of text stays one, whatever else it holds, and is watched only to tell of a near miss.
		seen := &found.profiles[at]
		if seen.filled > 0 && !s.mayBeTyped(found, at) && !seen.isMostlyTyped(leadingWords) {
			continue
		}
		text := s.value(s.fields[at])
		s.observe(seen, text)
		if seen.words == 1 && seen.wordLine == 0 {
			seen.firstWord = strings.Clone(textfile.Excerpt(text))
			seen.wordLine = s.block.LineAt(int(s.fields[at].start))
		}
	}
}

// mayBeTyped reports whether a column's notation matters.
func (s *surveyor) mayBeTyped(found *survey, at int) bool {
	if chosen := found.chosen[at]; chosen != nil {
		return kindOfType(chosen)&(numberKind|dateKind) != 0
	}
	seen := &found.profiles[at]
	return !s.allText && seen.kinds&textKind == 0 && seen.kinds&(seen.kinds-1) == 0 && seen.traits&isCode == 0
}

// inDoubt keeps the columns that have values with two meanings, or no values, and those that might settle the former.
func (s *surveyor) inDoubt(found *survey, watched []int) []int {
	agreed, anyUnsure := s.consensus(found), false
	for _, at := range watched {
		anyUnsure = anyUnsure ||
			(s.mayBeTyped(found, at) && found.profiles[at].isUnsure(s.notationOf(found, at, agreed)))
	}
	return slices.DeleteFunc(watched, func(at int) bool {
		isEmpty := found.profiles[at].kinds == 0 && found.chosen[at] == nil &&
			at < found.width && s.searchBytes < emptySearchBytes && !s.sampleRows.given
		return !s.mayBeTyped(found, at) || (!anyUnsure && !isEmpty)
	})
}

// notationOf returns how a column is written, going by the options, then its own values,
// then those of others, and last by custom.
func (s *surveyor) notationOf(found *survey, at int, inFile consensus, inOthers ...consensus) notation {
	seen, n := &found.profiles[at], s.notation
	n.pointIsPlain, n.orders = found.pointIsPlain(at, inFile), seen.likelyOrders()
	if n.decimal == unknownMark {
		n.decimal = seen.decimal
	}
	restsOnCustom := n.decimal == unknownMark && n.pointIsPlain && seen.unsureMarks.point
	n = inFile.settle(n)
	for _, agreed := range inOthers {
		n = agreed.settle(n)
	}
	switch {
	case restsOnCustom && n.decimal == ',':
		// The other column may hold lists such as "1,2", so it cannot outweigh the custom.
		n.decimal, n.pointIsPlain = unknownMark, false
	case restsOnCustom:
		n.decimal = '.'
	case n.decimal != unknownMark, !seen.unsureMarks.comma:
	case found.delimiter == ',' && inFile.hasDollars && !inFile.comma:
		n.decimal = '.'
	case found.delimiter == ';' && inFile.pointedDates && !inFile.point:
		n.decimal = ','
	}
	return n
}

// pointIsPlain reports whether custom gives a column's 1.234 a fraction.
// Between tabs or bars it does unless something speaks for thousands, as whole numbers beside it do.
func (found *survey) pointIsPlain(at int, inFile consensus) bool {
	switch seen := &found.profiles[at]; found.delimiter {
	case ',', none:
		return true
	case '\t', '|':
		isWhole := found.chosen[at] != nil && found.chosen[at].IsInteger()
		isWhole = isWhole || seen.traits&isUngrouped != 0
		return !inFile.pointedDates && !inFile.comma && !isWhole && seen.currency == 0
	}
	return false
}

// weighDoubts makes text of a column that may hold lists, and notes what the user must be told of its reading.
func (s *surveyor) weighDoubts(found *survey, from source, c *column, inFile consensus) {
	seen := &found.profiles[from.position]
	assume := func(hint, format string, args ...any) {
		notice := pgerr.Remark(format, args...)
		found.assumptions = append(found.assumptions, notice.WithHint("%s.", hint))
	}
	isGuessed, isMarkGiven := c.Type == nil && !s.allText, s.notation.decimal != unknownMark
	// Outside a comma-separated file, a lone comma may well be a decimal one.
	mayBeDecimal := seen.unsureMarks.comma && from.decimal != '.' && (from.decimal == ',' || found.delimiter != ',')
	showsThousands := inFile.hasThousands || isMarkGiven || from.thousands != unknownMark
	isUnproven := (seen.unsureMarks.point || seen.unsureMarks.comma) && !isMarkGiven && !inFile.point && !inFile.comma
	switch {
	case isGuessed && seen.kinds != textKind && seen.isMostlyTyped(0):
		assume("If it means NULL, give "+s.Spell(nullOption, seen.firstWord),
			`file "%s", line %d: "%s" makes column "%s" text, though most of its values are not`,
			found.name, seen.wordLine, seen.firstWord, c.Name)
	case !s.mayBeTyped(found, from.position):
	case isGuessed && seen.hasOnlyLists() && !mayBeDecimal && !showsThousands:
		seen.kinds |= textKind
		assume("If they are thousands, give the mark, as in "+s.Spell(thousandsOption, ","),
			`file "%s": column "%s" is read as text, since its groups of digits may be lists`, found.name, c.Name)
	case isUnproven && from.decimal != unknownMark && found.delimiter != ',' && found.delimiter != none:
		assume("If it parts thousands, give "+s.Spell(thousandsOption, string(from.decimal)),
			`file "%s": "%c" in column "%s" is assumed to be the decimal mark`, found.name, from.decimal, c.Name)
	}
}

func (s *surveyor) consensus(files ...*survey) (agreed consensus) {
	for _, found := range files {
		for at := range found.profiles {
			if s.mayBeTyped(found, at) {
				agreed.hear(&found.profiles[at])
			}
		}
	}
	return agreed
}

// filledWidth returns the number of columns, less the last ones that have neither a name nor a value.
func (found *survey) filledWidth() int {
	width := found.room
	for width > found.width && found.profiles[width-1].filled == 0 && found.chosen[width-1] == nil {
		width--
	}
	return width
}
