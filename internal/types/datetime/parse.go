package datetime

import "qserver/internal/pgerr"

// ParseDate reads a date in any spelling. A time or zone after it is checked and dropped.
func ParseDate(text string, settings Settings) (int64, error) {
	if date, ok := ParseISODate(text); ok {
		return date, nil
	}
	r := reader{Settings: settings}
	if err := r.read(text, maxDateBytes); err != nil {
		return 0, describe(err, "date", text)
	}
	if r.special != 0 {
		return DateOfTimestamp(r.special), nil
	}
	if !DateInRange(r.date()) {
		return 0, OutOfRange("date", text)
	}
	return r.date(), nil
}

// OutOfRange returns the error for input that is well formed, but that its type cannot hold.
func OutOfRange(typeName, text string) error {
	return pgerr.New(pgerr.DatetimeFieldOverflow, `%s out of range: "%s"`, typeName, text)
}

// ParseTimestamp reads a timestamp in any spelling. A zone is checked and dropped.
func ParseTimestamp(text string, settings Settings) (int64, error) {
	if local, rest, ok := cutISOTimestamp(text); ok && rest == "" {
		return local, nil
	}
	return parseTimestamp(text, settings, false)
}

// ParseTimestampTZ reads a timestamptz in any spelling.
func ParseTimestampTZ(text string, settings Settings) (int64, error) {
	if local, rest, ok := cutISOTimestamp(text); ok {
		if rest == "" {
			return local - settings.Zone.OffsetOfLocal(local), nil
		}
		if offset, ok := parseISOOffset(rest); ok {
			return local - offset, nil
		}
	}
	return parseTimestamp(text, settings, true)
}

func parseTimestamp(text string, settings Settings, zoned bool) (int64, error) {
	r, typeName := reader{Settings: settings}, "timestamp"
	if zoned {
		typeName = "timestamp with time zone"
	}
	if err := r.read(text, maxTimestampBytes); err != nil {
		return 0, describe(err, typeName, text)
	}
	if r.special != 0 {
		return r.special, nil
	}
	timestamp, ok := joinLocal(r.date(), r.clock.total())
	if ok && zoned {
		timestamp -= r.offsetAt(timestamp)
	}
	if !ok || !InRange(timestamp) {
		return 0, OutOfRange("timestamp", text)
	}
	return timestamp, nil
}

// ParseTime reads a time in any spelling. A date or zone is checked and dropped.
func ParseTime(text string, settings Settings) (int64, error) {
	if clock, rest, ok := cutISOClock(text); ok && rest == "" {
		return clock, nil
	}
	clock, _, err := parseTime(text, settings)
	return clock, describe(err, "time", text)
}

// ParseTimeTZ reads a timetz in any spelling.
func ParseTimeTZ(text string, settings Settings) (int64, error) {
	clock, offset, err := parseTime(text, settings)
	return PackTimeTZ(clock, offset), describe(err, "time with time zone", text)
}

func parseTime(text string, settings Settings) (clock, offset int64, err error) {
	if clock, rest, ok := cutISOClock(text); ok {
		if offset, ok := parseISOOffset(rest); ok {
			return clock, offset, nil
		}
	}
	r := reader{Settings: settings, clockOnly: true}
	if err := r.read(text, maxDateBytes); err != nil {
		return 0, 0, err
	}
	date := r.Today()
	if r.has(hasDate) {
		date = r.date()
	} else if r.namedZone != nil && !r.namedZone.IsFixed() {
		return 0, 0, errSyntax
	}
	local, _ := joinLocal(date, r.clock.total())
	return r.clock.total(), r.offsetAt(local), nil
}

// The functions below are the fast path: they read the forms that ISO output
// has, and leave all else, errors too, to the reader.

// twoDigits returns the number at a place in the text, or one too great for any field.
func twoDigits(text string, at int) int64 {
	tens, ones := text[at]-'0', text[at+1]-'0'
	if tens > 9 || ones > 9 {
		return 10000
	}
	return int64(tens)*10 + int64(ones)
}

const isoDateLength = len("yyyy-mm-dd")

// ParseISODate reads a valid date of just the form yyyy-mm-dd.
func ParseISODate(text string) (int64, bool) {
	if len(text) != isoDateLength || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	year, month, day := twoDigits(text, 0)*100+twoDigits(text, 2), twoDigits(text, 5), twoDigits(text, 8)
	if year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || (day > 28 && day > DaysInMonth(year, month)) {
		return 0, false
	}
	return DateOf(year, month, day), true
}

func cutISOClock(text string) (clock int64, rest string, ok bool) {
	const length = len("hh:mm:ss")
	if len(text) < length || text[2] != ':' || text[5] != ':' {
		return 0, "", false
	}
	hour, minute, second := twoDigits(text, 0), twoDigits(text, 3), twoDigits(text, 6)
	clock, rest = hour*Hour+minute*Minute+second*Second, text[length:]
	if peek(rest, 0) == '.' {
		rest = rest[1:]
		for place := Second / 10; place > 0 && IsDigit(peek(rest, 0)); place /= 10 {
			clock, rest = clock+int64(rest[0]-'0')*place, rest[1:]
		}
	}
	return clock, rest, hour < 24 && minute < 60 && second < 60
}

func cutISOTimestamp(text string) (local int64, rest string, ok bool) {
	if len(text) < isoDateLength {
		return 0, "", false
	}
	date, ok := ParseISODate(text[:isoDateLength])
	if !ok || len(text) == isoDateLength {
		return date * Day, "", ok
	}
	clock, rest, ok := cutISOClock(text[isoDateLength+1:])
	return date*Day + clock, rest, ok && (text[isoDateLength] == ' ' || text[isoDateLength] == 'T')
}

func parseISOOffset(text string) (offset int64, ok bool) {
	var minutes int64
	switch {
	case text == "Z":
		return 0, true
	case len(text) == len("+hh:mm") && text[3] == ':':
		minutes = twoDigits(text, 4)
	case len(text) != len("+hh"):
		return 0, false
	}
	offset = twoDigits(text, 1)*Hour + minutes*Minute
	ok = isSign(text[0]) && minutes < 60 && offset < MaxInputOffset
	if text[0] == '-' {
		return -offset, ok
	}
	return offset, ok
}
