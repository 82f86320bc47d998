package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// Parquet's own checksum covers only the data of a page, yet a damaged page header or footer gives wrong values
// too: another encoding, scale or bound. So an export seals both, in places that other readers pass over:
//
//   - A page header ends with a checksum of itself, in the Thrift field that Parquet reserves for extensions.
//   - The footer's size and checksum stand just before it, where no chunk lies. As an entry of the footer they would
//     be copied by programs that rewrite a file, and then be wrong.
//
// In a file whose footer is sealed, every page header must be.
const (
	// headerSealField is the start of a binary field number 32767 of 4 bytes, in Thrift's compact protocol.
	headerSealField = "\x08\xfe\xff\x03\x04"
	thriftStop      = 0
	footerSealMark  = "qserver1"
	footerSealBytes = len(footerSealMark) + 4 + crc32.Size
)

// SealHeader ends a page header of which all fields have been written.
func SealHeader(fields []byte) []byte {
	fields = append(fields, headerSealField...)
	return append(binary.LittleEndian.AppendUint32(fields, crc32.ChecksumIEEE(fields)), thriftStop)
}

func isSealedHeader(header []byte) bool {
	at := len(header) - crc32.Size - 1
	return at > 0 && binary.LittleEndian.Uint32(header[at:]) == crc32.ChecksumIEEE(header[:at])
}

// FooterSeal returns what goes before a footer.
func FooterSeal(footer []byte) []byte {
	seal := binary.LittleEndian.AppendUint32([]byte(footerSealMark), uint32(len(footer)))
	return binary.LittleEndian.AppendUint32(seal, crc32.ChecksumIEEE(footer))
}

// checkFooterSeal reports whether the bytes before a footer are its seal, and fails if they are one that it breaks.
func checkFooterSeal(before, footer []byte) (sealed bool, _ error) {
	if !bytes.HasPrefix(before, []byte(footerSealMark)) {
		return false, nil
	}
	switch want := FooterSeal(footer); {
	case !bytes.HasPrefix(before, want[:footerSealBytes-crc32.Size]):
		// Another program has put a footer of its own in this one's place.
		return false, nil
	case !bytes.Equal(before, want):
		return false, damaged("its footer does not match its checksum")
	}
	return true, nil
}
