package encoding

// Window has the words of the rows near one that was read, for a search that will soon ask for those.
// It holds no part of the block. The zero Window has no rows.
type Window struct {
	start, rows int
	// A block with one stride needs no words.
	isSteady      bool
	first, stride int64
	words         *[anchorRows]int64
}

// Has reports whether the window has a row.
func (w *Window) Has(row int) bool { return uint(row-w.start) < uint(w.rows) }

// At returns the word of a row that the window has.
func (w *Window) At(row int) int64 {
	if w.isSteady {
		return w.first + int64(row-w.start)*w.stride
	}
	return w.words[row%anchorRows]
}

// Fill moves the window to some rows that all have one word.
func (w *Window) Fill(rows Rows, word int64) {
	w.start, w.rows, w.isSteady, w.first, w.stride = rows.Start, rows.span(), true, word, 0
}

// Move moves the window to a row of a block.
func (w *Window) Move(block Words, row int) {
	kind, body := open(block, wordKinds, Rows{Start: row, End: row + 1})
	w.rows = 0
	if origin := row &^ rowMask; kind == Constant || kind == Sequence {
		if w.Fill(Rows{Start: origin, End: origin + body.values}, body.integer()); kind == Sequence {
			w.stride = body.integer()
		}
		return
	}
	if w.words == nil {
		w.words = new([anchorRows]int64)
	}
	start := row - row%anchorRows
	words := w.words[:min(anchorRows, body.values-start&rowMask)]
	wordEncodings[kind].decode(body, words, start&rowMask)
	w.start, w.rows, w.isSteady = start, len(words), false
}
