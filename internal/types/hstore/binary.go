package hstore

import (
	"encoding/binary"
	"math"

	"qserver/internal/pgerr"
)

// mostPairs is PostgreSQL's limit.
const mostPairs = 26_843_545

// ErrNullKey is the error for a key that is NULL.
var ErrNullKey error = pgerr.New(pgerr.NullValueNotAllowed, "null value not allowed for hstore key")

var errTooShort error = pgerr.New(pgerr.ProtocolViolation, "insufficient data left in message")

// ParseBinary reads the binary format: a count, and then each key and value after its length, which is -1 for NULL.
func ParseBinary(data []byte) (Map, error) {
	rest := reader(data)
	count, err := rest.number()
	if err != nil {
		return "", err
	}
	if count < 0 || count > mostPairs {
		return "", pgerr.New(pgerr.ProgramLimitExceeded,
			"number of pairs (%d) exceeds the maximum allowed (%d)", count, mostPairs)
	}
	pairs := make([]Pair, 0, min(count, len(rest)/(2*numberBytes)))
	for range count {
		var pair Pair
		if pair.Key, pair.IsNull, err = rest.text(); pair.IsNull {
			err = ErrNullKey
		}
		if err == nil {
			pair.Value, pair.IsNull, err = rest.text()
		}
		if err != nil {
			return "", err
		}
		pairs = append(pairs, pair)
	}
	if len(rest) > 0 {
		return "", pgerr.New(pgerr.InvalidBinaryRepresentation, "incorrect binary data format")
	}
	return Of(pairs), nil
}

// reader is the bytes that are yet to be read.
type reader []byte

func (r *reader) number() (int, error) {
	if len(*r) < numberBytes {
		return 0, errTooShort
	}
	n := int32(binary.BigEndian.Uint32(*r))
	*r = (*r)[numberBytes:]
	return int(n), nil
}

func (r *reader) text() (text string, isNull bool, err error) {
	size, err := r.number()
	switch {
	case err != nil || size < 0:
		return "", size < 0, err
	case size > len(*r):
		return "", false, errTooShort
	}
	text, *r = string((*r)[:size]), (*r)[size:]
	return text, false, pgerr.CheckEncoding(text)
}

// AppendBinary appends the binary format.
func (m Map) AppendBinary(dst []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(m.Len()))
	for pair := range m.All() {
		dst = append(binary.BigEndian.AppendUint32(dst, uint32(len(pair.Key))), pair.Key...)
		if pair.IsNull {
			dst = binary.BigEndian.AppendUint32(dst, math.MaxUint32)
		} else {
			dst = append(binary.BigEndian.AppendUint32(dst, uint32(len(pair.Value))), pair.Value...)
		}
	}
	return dst
}
