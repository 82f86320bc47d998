package encoding

import (
	"encoding/binary"
	"unsafe"
)

// Flags is a block of booleans, such as which rows are NULL.
//
//	FlagBits  a bit for each row
//	FlagRuns  number of runs of true, list of their ends, list of their lengths
type Flags []byte

// Flags appends Flags of which at least one is true.
func (e *Encoder) Flags(flags []bool) {
	ends, lengths := e.places[:0], e.outliers[:0]
	for i := 0; i < len(flags); i++ {
		start := i
		for i < len(flags) && flags[i] {
			i++
		}
		if i > start {
			ends, lengths = append(ends, int64(i)), append(lengths, int64(i-start))
		}
	}
	e.places, e.outliers = ends, lengths
	if headerBits+len(ends)*(placeBits+4) < len(flags) {
		e.begin(FlagRuns, len(flags))
		e.count(len(ends))
		e.list(ends)
		e.list(lengths)
		return
	}
	e.begin(FlagBits, len(flags))
	start := len(e.Data)
	e.Data = append(e.Data, make([]byte, (len(flags)+7)/8)...)
	for i, flag := range flags {
		e.Data[start+i/8] |= byte(bit(flag)) << (i % 8)
	}
}

// Read sets dst to the flags of some rows.
func (f Flags) Read(dst []bool, rows Rows) {
	kind, body := open(f, 1<<FlagBits|1<<FlagRuns, rows)
	dst = dst[:rows.len()]
	switch {
	case kind == FlagBits && rows.Rows == nil:
		spreadBits(dst, body.take((body.values+7)/8), rows.first())
	case kind == FlagBits:
		bitmap := body.take((body.values + 7) / 8)
		for i, row := range rows.Rows {
			dst[i] = bitmap[row&rowMask/8]>>(row&7)&1 != 0
		}
	case rows.Rows == nil:
		spreadRuns(dst, body, rows.first())
	default:
		room := newScratch()
		all := (*[BlockRows]bool)(unsafe.Pointer(room))
		for done, stretch := range rows.stretches {
			spreadRuns(all[stretch.first():][:stretch.span()], body, stretch.first())
			for i, row := range stretch.Rows {
				dst[done+i] = all[row&rowMask]
			}
		}
		room.free()
	}
}

func spreadBits(dst []bool, bitmap []byte, start int) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(dst))), len(dst))
	for i := 0; i < len(bytes); {
		eight := bitmap[(start+i)/8]
		if (start+i)%8 != 0 || len(bytes)-i < 8 {
			bytes[i] = eight >> ((start + i) % 8) & 1
			i++
			continue
		}
		// Each byte keeps its own bit of a copy, and the sum carries that to its top.
		const ones = 0x0101010101010101
		binary.LittleEndian.PutUint64(bytes[i:], (uint64(eight)*ones&0x8040201008040201+0x7f*ones)>>7&ones)
		i += 8
	}
}

func spreadRuns(dst []bool, body cursor, start int) {
	count := body.number(body.values)
	var ends, lengths codes
	body.codes(&ends, count)
	body.codes(&lengths, count)
	clear(dst)
	for run := ends.search(count, int64(start+1)); run < count; run++ {
		end := ends.at(run) - int64(start)
		from := max(end-lengths.at(run), 0)
		if from >= int64(len(dst)) {
			return
		}
		for i := from; i < min(end, int64(len(dst))); i++ {
			dst[i] = true
		}
	}
}

// Keep returns the rows that have a flag. It lists them in room, as Words.KeepBetween does.
func (f Flags) Keep(flag bool, rows Rows, room []int32) []int32 {
	s := newScratch()
	defer s.free()
	flags, kept := (*[BlockRows]bool)(unsafe.Pointer(s))[:rows.len()], 0
	f.Read(flags, rows)
	if rows.Rows != nil {
		for i, row := range rows.Rows {
			room[kept] = row
			kept += bit(flags[i] == flag)
		}
		return room[:kept]
	}
	for i := range flags {
		room[kept] = int32(rows.Start + i)
		kept += bit(flags[i] == flag)
	}
	return room[:kept]
}
