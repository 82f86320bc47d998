package csv

import (
	"sync"
	"sync/atomic"

	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// maxNotices bounds a scan's notices of one topic, since they wait in memory. The others are only counted.
const maxNotices = 100

// topic is a kind of notice. Each has its own bound, so that empty lines cannot crowd out the rest.
type topic uint8

const (
	emptyLines topic = iota
	otherLines
	assumptions
	changedValues
	topics
)

var topicNames = [topics]string{
	emptyLines: "empty lines that were passed over", otherLines: "lines that were passed over",
	assumptions: "what was assumed", changedValues: "values that were changed",
}

// notifier tells the user of what one scan passes over, assumes or changes. Its workers share it.
type notifier struct {
	notify func(*pgerr.Error)
	counts [topics]atomic.Int64
	// told has each occasion that has had its notice.
	told sync.Map
}

// occasion is something that is said once, however often it happens in a column of a file.
type occasion struct {
	file   *layout
	column string
	change change
	word   string
}

func (n *notifier) isFirst(o occasion) bool {
	_, isTold := n.told.LoadOrStore(o, nil)
	return !isTold
}

// say sends a notice, which is built only if its topic has room. The notifier of a sample is nil, and says nothing.
func (n *notifier) say(about topic, notice func() *pgerr.Error) {
	if n != nil && n.counts[about].Add(1) <= maxNotices {
		n.notify(notice())
	}
}

// passOver tells of the line at an offset.
func (n *notifier) passOver(block *textfile.Block, start int, why string) {
	n.say(otherLines, func() *pgerr.Error {
		return block.NoticeAt(start, `"%s" is passed over, as it %s`, textfile.Excerpt(block.Data[start:]), why)
	})
}

func (n *notifier) passOverEmpty(block *textfile.Block, start int) {
	n.say(emptyLines, func() *pgerr.Error { return block.NoticeAt(start, "an empty row is passed over") })
}

// notifyingScan ends with the number of the notices that were left out.
type notifyingScan struct {
	fileformat.FileScan
	*notifier
}

func (s notifyingScan) Close() {
	s.FileScan.Close()
	for about := range topics {
		if more := s.counts[about].Swap(0) - maxNotices; more > 0 {
			s.notify(pgerr.Remark(
				"notices of %s: %d more are not shown", topicNames[about], more))
		}
	}
}

// change is a way in which what is read may differ from what the file's writer meant.
type change uint8

const (
	unchanged change = iota
	wordToNull
	quotesToNull
	spacesDropped
	// respelled drops a currency or a part of a second, or takes a sign, a mark, a century or a zone to be meant.
	respelled
	emptyRowKept
)

// tellKeptEmptyRow tells of a file's first row that is read as NULLs, though it might have been meant as a gap.
func (r *records) tellKeptEmptyRow(start int) {
	if !r.notifier.isFirst(occasion{file: r.file, change: emptyRowKept}) {
		return
	}
	r.notifier.say(assumptions, func() *pgerr.Error {
		return r.block.NoticeAt(start, "rows with no values are read as rows of NULLs, as COPY reads them").
			WithHint("Give %s to pass over them.", r.Spell(keepBlankOption, "false"))
	})
}

// tellChange tells of the first value in a column that has changed in some way.
func (p *blockParser) tellChange(reader *valueReader, f field, how change, value types.Value) {
	o := occasion{file: p.file, column: reader.Name, change: how}
	if how == wordToNull {
		o.word = p.value(f)
	}
	if reader.told[o] {
		return
	}
	o.word = textfile.Excerpt([]byte(o.word)) // A copy, since the block is reused.
	reader.told[o] = true
	if !p.notifier.isFirst(o) {
		return
	}
	p.notifier.say(changedValues, func() *pgerr.Error {
		result := "NULL"
		if !value.Null {
			result = `"` + textfile.Excerpt(reader.Type.FormatText(value, reader.env)) + `"`
		}
		option := map[change]string{
			wordToNull:    p.Spell(nullOption, ""),
			quotesToNull:  p.Spell(quotedNullsOption, "false"),
			spacesDropped: p.Spell(trimOption, "false"),
			respelled:     p.Spell(fileformat.TypesOption, parser.QuoteIdentifier(reader.Name)+" text"),
		}[how]
		return p.block.NoticeAt(int(f.start), `"%s" in column "%s" is read as %s`,
			textfile.Excerpt(f.in(p.data)), reader.Name, result).
			WithHint("So are the column's other values of that kind. Give %s to keep them as written.", option)
	})
}
