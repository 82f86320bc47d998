package locale

/*
#define _GNU_SOURCE
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#cgo noescape compare_texts
#cgo nocallback compare_texts
#cgo noescape transform_text
#cgo nocallback transform_text

static locale_t open_locale(const char *name) { return newlocale(LC_COLLATE_MASK | LC_CTYPE_MASK, name, (locale_t)0); }

static const char *encoding_of(locale_t locale) { return nl_langinfo_l(CODESET, locale); }

static int compare_texts(const char *a, const char *b, locale_t locale) { return strcoll_l(a, b, locale); }

static size_t transform_text(char *key, const char *text, size_t room, locale_t locale) {
	return strxfrm_l(key, text, room, locale);
}
*/
import "C"

import (
	"cmp"
	"regexp"
	"slices"
	"unsafe"

	"qserver/internal/pgerr"
)

// InstallHint says what to do about a locale that the machine lacks.
const InstallHint = "Install the locale on the server's machine, with locale-gen or localedef, and restart the server."

// libc is a locale of the C library.
type libc struct{ handle C.locale_t }

// libcName keeps out the paths and lists that newlocale would take too.
var libcName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.@-]*$`)

func openLibc(name string) (libc, error) {
	var handle C.locale_t
	if libcName.MatchString(name) {
		terminated := C.CString(name)
		defer C.free(unsafe.Pointer(terminated))
		handle = C.open_locale(terminated)
	}
	if handle == nil {
		return libc{}, pgerr.New(pgerr.InvalidParameterValue,
			`could not create locale "%s": No such file or directory`, name).
			WithDetail(`The operating system could not find any locale data for the locale name "%s".`, name).
			WithHint(InstallHint)
	}
	if encoding := C.GoString(C.encoding_of(handle)); encoding != "UTF-8" {
		C.freelocale(handle)
		return libc{}, pgerr.New(pgerr.InvalidParameterValue, `encoding "UTF8" does not match locale "%s"`, name).
			WithDetail(`The chosen LC_CTYPE setting requires encoding "%s".`, encoding)
	}
	return libc{handle}, nil
}

// Check fails unless the C library has a locale of the name, for UTF-8.
func Check(name string) error {
	if IsPlain(name) {
		return nil
	}
	locale, err := openLibc(name)
	if err == nil {
		C.freelocale(locale.handle)
	}
	return err
}

// shortText is the room on the stack for a text with its terminator.
const shortText = 128

func terminated(buffer []byte, text string) *C.char {
	return (*C.char)(unsafe.Pointer(unsafe.SliceData(append(append(buffer, text...), 0))))
}

func (r libc) compare(a, b string) int {
	var left, right [shortText]byte
	return cmp.Compare(C.compare_texts(terminated(left[:0], a), terminated(right[:0], b), r.handle), 0)
}

// transform appends what strxfrm gives, with its terminator.
func (r libc) transform(dst []byte, text string) []byte {
	var buffer [shortText]byte
	source := terminated(buffer[:0], text)
	const usualBytesPerByte = 8
	for size := usualBytesPerByte * len(text); ; {
		dst = slices.Grow(dst, size+1)
		room := dst[len(dst):cap(dst)]
		size = int(C.transform_text((*C.char)(unsafe.Pointer(&room[0])), source, C.size_t(len(room)), r.handle))
		if size < len(room) {
			return dst[:len(dst)+size+1]
		}
	}
}
