package parquet

import "encoding/binary"

// unpack reads numbers of some bits each, lowest first, from a bit of data on. The data holds them all.
func unpack[T int32 | int64](numbers []T, data []byte, bit, width uint) {
	// One load of a word holds this many bits, whichever bit of its first byte they start at.
	const widestLoad = 57
	if width == 0 {
		clear(numbers)
		return
	}
	mask, loadable := uint64(1)<<width-1, 0
	if spare := 8*(len(data)-8) - int(bit); spare >= 0 && width <= widestLoad {
		loadable = min(len(numbers), spare/int(width)+1)
	}
	for i := range numbers[:loadable] {
		at := bit / 8
		numbers[i] = T(binary.LittleEndian.Uint64(data[at:at+8:at+8]) >> (bit % 8) & mask)
		bit += width
	}
	for i := loadable; i < len(numbers); i++ {
		var padded [9]byte
		copy(padded[:], data[bit/8:])
		numbers[i] = T((binary.LittleEndian.Uint64(padded[:])>>(bit%8) | uint64(padded[8])<<(64-bit%8)) & mask)
		bit += width
	}
}

// runs decodes the encoding of levels and dictionary codes: runs of one number, and runs of packed ones.
type runs struct {
	data  []byte
	width uint
	// next is where the next run starts in data, and left counts what remains of this one.
	next, left int
	packed     bool
	// bit is the place in data of a packed run's next number, and repeated is the number of any other run.
	bit      uint
	repeated int32
}

func (r *runs) start() error {
	header, size := binary.Uvarint(r.data[r.next:])
	if size <= 0 || header>>32 != 0 {
		return errShortPage
	}
	r.next += size
	rest := r.data[r.next:]
	r.left, r.packed = int(header>>1), header&1 != 0
	if r.packed {
		bytes := r.left * int(r.width)
		r.left, r.bit = 8*r.left, 8*uint(r.next)
		// Some writers do not pad the last run to its full size.
		if bytes > len(rest) {
			bytes, r.left = len(rest), 8*len(rest)/int(r.width)
		}
		r.next += bytes
		return nil
	}
	var number [4]byte
	bytes := int(r.width+7) / 8
	if copy(number[:bytes], rest) < bytes {
		return errShortPage
	}
	r.next, r.repeated = r.next+bytes, int32(binary.LittleEndian.Uint32(number[:]))
	return nil
}

// read fails unless all the numbers are under a limit.
func (r *runs) read(numbers []int32, limit int) error {
	for len(numbers) > 0 {
		if r.left == 0 {
			if err := r.start(); err != nil {
				return err
			}
			continue
		}
		part, greatest := numbers[:min(r.left, len(numbers))], uint32(0)
		if r.packed {
			unpack(part, r.data, r.bit, r.width)
			r.bit += uint(len(part)) * r.width
			if 1<<r.width > limit {
				for _, number := range part {
					greatest = max(greatest, uint32(number))
				}
			}
		} else {
			greatest = uint32(r.repeated)
			for i := range part {
				part[i] = int32(greatest)
			}
		}
		if int(greatest) >= limit {
			return damaged("a level or dictionary code is out of range")
		}
		r.left, numbers = r.left-len(part), numbers[len(part):]
	}
	return nil
}

// skip passes over the next numbers if it is plain that they all equal one, and reports whether it did.
func (r *runs) skip(count int, number int32) bool {
	if r.packed || r.left < count || r.repeated != number {
		return false
	}
	r.left -= count
	return true
}

// deltas decodes DELTA_BINARY_PACKED: a first number, then blocks of differences. A block has
// its least difference, and miniblocks of what each exceeds that by, each with a width of its own.
type deltas struct {
	// rest is what follows the current miniblock.
	rest                     []byte
	miniblocks, perMiniblock int
	// left counts all the numbers that remain, and inMiniblock those in the current one.
	left, inMiniblock int
	last, least       int64
	started           bool
	// widths are those of the block's later miniblocks.
	widths     []byte
	miniblock  []byte
	bit, width uint
}

func newDeltas(data []byte, entries int) (deltas, error) {
	var header [3]int
	for i := range header {
		number, size := binary.Uvarint(data)
		if size <= 0 || number>>31 != 0 {
			return deltas{}, errShortPage
		}
		header[i], data = int(number), data[size:]
	}
	perBlock, miniblocks, count := header[0], header[1], header[2]
	first, size := binary.Varint(data)
	if size <= 0 || perBlock == 0 || miniblocks == 0 || perBlock%(8*miniblocks) != 0 || count > entries {
		return deltas{}, damaged("a page of differences has an invalid header")
	}
	return deltas{
		rest: data[size:], miniblocks: miniblocks, perMiniblock: perBlock / miniblocks, left: count, last: first,
	}, nil
}

func (d *deltas) startMiniblock() error {
	if len(d.widths) == 0 {
		var size int
		if d.least, size = binary.Varint(d.rest); size <= 0 || len(d.rest)-size < d.miniblocks {
			return errShortPage
		}
		d.widths, d.rest = d.rest[size:size+d.miniblocks], d.rest[size+d.miniblocks:]
	}
	d.width, d.widths, d.bit = uint(d.widths[0]), d.widths[1:], 0
	d.inMiniblock = min(d.perMiniblock, d.left)
	if d.width > 64 || d.inMiniblock*int(d.width) > 8*len(d.rest) {
		return errShortPage
	}
	d.miniblock, d.rest = d.rest, d.rest[min(len(d.rest), d.perMiniblock*int(d.width)/8):]
	return nil
}

func (d *deltas) read(numbers []int64) error {
	if len(numbers) > d.left {
		return errShortPage
	}
	if !d.started && len(numbers) > 0 {
		numbers[0], numbers, d.left, d.started = d.last, numbers[1:], d.left-1, true
	}
	for len(numbers) > 0 {
		if d.inMiniblock == 0 {
			if err := d.startMiniblock(); err != nil {
				return err
			}
		}
		part := numbers[:min(d.inMiniblock, len(numbers))]
		unpack(part, d.miniblock, d.bit, d.width)
		last, least := d.last, d.least
		for i, excess := range part {
			last += least + excess
			part[i] = last
		}
		d.last, d.bit = last, d.bit+uint(len(part))*d.width
		d.left, d.inMiniblock, numbers = d.left-len(part), d.inMiniblock-len(part), numbers[len(part):]
	}
	return nil
}

// survey returns the greatest of the numbers, which are lengths, and the data that follows them.
func (d deltas) survey() (greatest int, rest []byte, err error) {
	var lengths [256]int64
	for d.left > 0 {
		part := lengths[:min(d.left, len(lengths))]
		if err := d.read(part); err != nil {
			return 0, nil, err
		}
		for _, length := range part {
			greatest = max(greatest, int(uint32(length)))
		}
	}
	return greatest, d.rest, nil
}
