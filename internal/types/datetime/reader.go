package datetime

import (
	"cmp"
	"strings"
)

// fieldSet says which fields the input has given. None may come twice.
type fieldSet uint16

const (
	hasYear fieldSet = 1 << iota
	hasMonth
	hasDay
	hasDayOfYear
	hasClock
	hasZone
	hasDaylightZone
	hasDaylightWord
	hasWeekday
	hasMeridiem
	hasEra

	hasDate = hasYear | hasMonth | hasDay
)

// reader works out a date and time from tokens in nearly any order. What a bare
// number means depends on its length, on the fields seen so far and on DateStyle;
// the rules are those of the appendix "Date/Time Support" in PostgreSQL's manual.
type reader struct {
	Settings
	// clockOnly is set when reading a time, where a date may come only first and only fixes the offset.
	clockOnly bool
	seen      fieldSet
	// label is a word such as J or T that waits for its number.
	label keyword

	year, month, day, dayOfYear int64
	clock                       clockFields
	meridiemHours               int64
	isBC, isJulian              bool
	hasShortYear, hasMonthName  bool

	// The zone is namedZone, or else the abbreviation if that has a history, or else offset.
	namedZone    *Zone
	abbreviation Abbreviation
	offset       int64

	// special is the timestamp of epoch or an infinity, or 0.
	special int64
}

func (r *reader) has(fields fieldSet) bool { return r.seen&fields == fields }

func (r *reader) claim(fields fieldSet) error {
	if r.seen&fields != 0 {
		return errSyntax
	}
	r.seen |= fields
	return nil
}

// read takes in a whole text and checks the fields that it gave.
func (r *reader) read(text string, maxBytes int) error {
	tokens, err := tokenize(make([]token, 0, maxTokens), text, maxBytes)
	if err != nil {
		return err
	}
	for i, next := range tokens {
		endsCompound := i == 0 && len(tokens) > 1 && tokens[len(tokens)-1].shape == compoundShape
		switch next.shape {
		case compoundShape:
			err = r.readCompound(next.text, endsCompound ||
				(i == 0 && len(tokens) > 1 && tokens[1].shape == clockShape))
		case numberShape:
			err = r.readNumber(next.text, endsCompound)
		case clockShape:
			err = r.readClock(next.text)
		case signedShape:
			err = r.readOffset(next.text)
		case wordShape:
			err = r.readWord(next.text)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case r.label.kind != unknownWord:
		return errSyntax
	case r.special != 0:
		return nil
	}
	if err := r.settleDate(); err != nil {
		return err
	}
	return r.settleClock()
}

// takeLabel returns the waiting label, and ends its wait.
func (r *reader) takeLabel() keyword {
	label := r.label
	r.label = keyword{}
	return label
}

var julianLabel = keyword{labelWord, int64(UnitJulian)}

// readCompound reads a date, a zone's name, or digits with an offset. leadsTime says that a date may stand here in a
// time.
func (r *reader) readCompound(text string, leadsTime bool) error {
	var label keyword
	if !r.clockOnly {
		label = r.takeLabel()
	}
	switch {
	case label == julianLabel:
		return r.readJulianDayWithOffset(text)
	case label.kind == labelWord:
		return errSyntax
	case r.clockOnly && leadsTime, !r.clockOnly && label.kind == unknownWord && !r.has(hasMonth|hasDay):
		return r.readDate(text)
	case label.kind == unknownWord && !IsDigit(text[0]):
		r.namedZone = FindZone(text)
		if r.namedZone == nil {
			return unknownZone(text)
		}
		return r.claim(hasZone)
	}
	dash := strings.IndexByte(text, '-')
	if dash < 0 || r.has(hasClock) {
		return errSyntax
	}
	if err := r.readOffset(text[dash:]); err != nil {
		return err
	}
	return r.readPacked(text[:dash], !r.clockOnly)
}

func (r *reader) readJulianDayWithOffset(text string) error {
	day, rest, err := cutInteger(text, 32)
	if err != nil {
		return err
	}
	r.isJulian = true
	return cmp.Or(r.readOffset(rest), r.setDate(day-JulianEpoch), r.setClock(0))
}

func (r *reader) setDate(date int64) error {
	r.year, r.month, r.day = Civil(date)
	return r.claim(hasDate)
}

func (r *reader) setClock(micros int64) error {
	r.clock = clockFields{micros / Hour, micros % Hour / Minute, micros % Minute / Second, micros % Second}
	return r.claim(hasClock)
}

func (r *reader) readClock(text string) (err error) {
	if r.takeLabel().kind == labelWord {
		return errSyntax
	}
	if r.clock, err = parseClock(text, false); err != nil {
		return err
	}
	if !fitsInt32(r.clock.hour) || (!r.clockOnly && !r.clock.isTimeOfDay()) {
		return errField
	}
	return r.claim(hasClock)
}

func (r *reader) readOffset(text string) (err error) {
	if r.offset, err = parseOffset(text); err != nil {
		return err
	}
	return r.claim(hasZone)
}

// readNumber reads digits that may have a point. leadsTime says that a date may stand here in a time.
func (r *reader) readNumber(text string, leadsTime bool) error {
	if label := r.takeLabel(); label.kind != unknownWord {
		return r.readLabelled(label, text)
	}
	point := strings.IndexByte(text, '.')
	switch {
	case point >= 0 && ((r.clockOnly && leadsTime) || (!r.clockOnly && r.seen&hasDate == 0)):
		return r.readDate(text)
	case point > 2, r.clockOnly && len(text) > 4 && point < 0:
		return r.readPacked(text, !r.clockOnly)
	case r.clockOnly && point >= 0:
		return errSyntax
	case r.clockOnly:
		return r.readPacked(text, false)
	case len(text) >= 6 && (r.seen&hasDate == 0 || !r.has(hasClock)):
		return r.readPacked(text, true)
	}
	return r.readDatePart(text, r.hasMonthName)
}

func (r *reader) readLabelled(label keyword, text string) error {
	day, rest, err := cutInteger(text, 32)
	switch {
	case err != nil:
		return err
	case label.kind == clockWord:
		return r.readPacked(text, false)
	case label != julianLabel:
		return errSyntax
	}
	r.isJulian = true
	if err := r.setDate(day - JulianEpoch); err != nil || rest == "" {
		return err
	}
	fraction, err := parseFraction(rest)
	if err != nil {
		return err
	}
	return r.setClock(int64(fraction * float64(Day)))
}

// readPacked reads fields that run together: yyyymmdd or yymmdd where a date is allowed and still wanted, or else
// hhmmss or hhmm.
func (r *reader) readPacked(text string, allowDate bool) (err error) {
	pair := func(at int) int64 {
		n, _, _ := cutInteger(text[at:at+2], 32)
		return n
	}
	if point := strings.IndexByte(text, '.'); point >= 0 {
		if r.clock.micros, err = parseMicros(text[point:]); err != nil {
			return err
		}
		text = text[:point]
	} else if yearDigits := len(text) - 4; allowDate && !r.has(hasDate) && yearDigits >= 2 {
		if r.year, _, err = cutInteger(text[:yearDigits], 32); err != nil {
			return errMonthOrDay
		}
		r.month, r.day, r.hasShortYear = pair(yearDigits), pair(yearDigits+2), yearDigits == 2
		return r.claim(hasDate)
	}
	switch len(text) {
	case len("hhmmss"):
		r.clock.second = pair(4)
	case len("hhmm"):
	default:
		return errSyntax
	}
	r.clock.hour, r.clock.minute = pair(0), pair(2)
	return r.claim(hasClock)
}

// readDate reads the parts of one token, which must complete the date. A month's name is read first, wherever it
// stands.
func (r *reader) readDate(text string) error {
	numbers, hasName := make([]string, 0, maxTokens), false
	for text != "" && len(numbers) < maxTokens {
		start := skip(text, 0, func(c byte) bool { return !isAlphanumeric(c) }, "")
		end := skip(text, start, IsDigit, "")
		if end > start {
			numbers = append(numbers, text[start:end])
		} else {
			end = skip(text, start, IsLetter, "")
			name := keywords[text[start:end]]
			if name.kind != monthWord || r.claim(hasMonth) != nil {
				return errSyntax
			}
			r.month, hasName = name.value, true
		}
		text = text[min(end+1, len(text)):]
	}
	for _, number := range numbers {
		if err := r.readDatePart(number, hasName); err != nil {
			return err
		}
	}
	if r.seen&^(hasDayOfYear|hasZone) != hasDate {
		return errSyntax
	}
	return nil
}

// readDatePart gives a number to the next field of the date or, once that is whole, to the time.
func (r *reader) readDatePart(text string, hasMonthName bool) error {
	n, rest, err := cutInteger(text, 32)
	switch {
	case err != nil:
		return err
	case rest == text:
		return errSyntax
	case r.has(hasDate):
		return r.readPacked(text, false)
	case rest != "":
		if r.clock.micros, err = parseMicros(rest); err != nil {
			return err
		}
	}
	isLong := len(text) >= 3
	switch known := r.seen & hasDate; {
	case known == hasYear && len(text) == 3 && 1 <= n && n <= 366:
		r.dayOfYear = n
		return r.claim(hasDayOfYear | hasMonth | hasDay)
	case known == hasMonth|hasDay,
		(known == 0 || (known == hasMonth && hasMonthName)) && (isLong || r.Order == DateOrderYMD):
		r.year, r.hasShortYear = n, !isLong
		return r.claim(hasYear)
	case known == hasYear|hasMonth && hasMonthName && isLong && r.hasShortYear:
		// The first number of 08-Jan-1999 was no year after all.
		r.year, r.day, r.hasShortYear = n, r.year, false
		return r.claim(hasDay)
	case known&hasMonth != 0, known == 0 && r.Order == DateOrderDMY:
		r.day = n
		return r.claim(hasDay)
	case known == hasYear|hasDay:
		return errSyntax
	}
	r.month = n
	return r.claim(hasMonth)
}

func (r *reader) readWord(text string) error {
	if abbreviation, ok := Abbreviations()[text]; ok {
		r.abbreviation, r.offset = abbreviation, abbreviation.Offset
		if abbreviation.IsDaylight || abbreviation.zoneName != "" {
			return r.claim(hasZone | hasDaylightZone)
		}
		return r.claim(hasZone)
	}
	switch word := keywords[text]; word.kind {
	case unknownWord:
		r.namedZone = FindZone(text)
		if r.namedZone == nil {
			return errSyntax
		}
		return r.claim(hasZone)
	case noiseWord:
		return nil
	case labelWord, clockWord:
		if r.label.kind != unknownWord || (word.kind == clockWord && !r.clockOnly && !r.has(hasDate)) {
			return errSyntax
		}
		r.label = word
		return nil
	case meridiemWord:
		r.meridiemHours = word.value
		return r.claim(hasMeridiem)
	case eraWord:
		r.isBC = word.value == 1
		return r.claim(hasEra)
	case daylightWord:
		r.offset += Hour
		return r.claim(hasDaylightWord | hasDaylightZone)
	case midnightWord:
		r.offset = 0
		return r.claim(hasClock | hasZone)
	case nowWord:
		return r.readNow()
	default:
		return r.readDateWord(word)
	}
}

func (r *reader) readNow() error {
	date, clock := Split(r.Zone.Local(r.Now))
	if err := r.setClock(clock); err != nil || r.clockOnly {
		return err
	}
	r.offset = r.Zone.At(r.Now).Offset
	if err := r.setDate(date); err != nil {
		return err
	}
	return r.claim(hasZone)
}

// readDateWord reads a word that has no place in a time.
func (r *reader) readDateWord(word keyword) error {
	switch {
	case r.clockOnly:
		return errSyntax
	case word.kind == weekdayWord:
		return r.claim(hasWeekday)
	case word.kind == relativeDayWord:
		return r.setDate(r.Today() + word.value)
	case word.kind != monthWord:
		r.special = word.value
		return r.claim(hasDate | hasClock | hasZone)
	}
	field := hasMonth
	if r.seen&(hasMonth|hasDay) == hasMonth && !r.hasMonthName && 1 <= r.month && r.month <= 31 {
		// The number of 8 January was no month after all.
		r.day, field = r.month, hasDay
	}
	r.month, r.hasMonthName = word.value, true
	return r.claim(field)
}

// Today returns the date in the zone at the start of the transaction.
func (s Settings) Today() int64 { return FloorDiv(s.Zone.Local(s.Now), Day) }

// settleDate checks the fields of the date that were given, and makes the year astronomical.
func (r *reader) settleDate() error {
	switch {
	case !r.has(hasYear), r.isJulian:
	case r.hasShortYear && !r.isBC:
		r.year = 1970 + FloorMod(r.year-1970, 100)
	case r.year <= 0:
		return errField
	case r.isBC:
		r.year = 1 - r.year
	}
	if r.has(hasDayOfYear) {
		r.year, r.month, r.day = Civil(DateOf(max(r.year, -shiftYears+1), 1, r.dayOfYear))
	}
	switch {
	case r.has(hasMonth) && (r.month < 1 || r.month > 12), r.has(hasDay) && (r.day < 1 || r.day > 31):
		return errMonthOrDay
	case r.has(hasDate) && r.day > DaysInMonth(r.year, r.month):
		return errField
	}
	return nil
}

func (r *reader) settleClock() error {
	if r.has(hasMeridiem) {
		if r.clock.hour > 12 {
			return errField
		}
		r.clock.hour = r.clock.hour%12 + r.meridiemHours
	}
	switch {
	case r.clockOnly && !r.clock.isTimeOfDay():
		return errField
	case r.clockOnly && !r.has(hasClock), !r.clockOnly && !r.has(hasDate):
		return errSyntax
	case r.has(hasDaylightWord) && (r.namedZone != nil || !r.has(hasZone)):
		return errSyntax
	}
	return nil
}

// offsetAt returns the offset of the zone that the input gave, or else of the connection's.
func (r *reader) offsetAt(local int64) int64 {
	switch {
	case r.namedZone != nil:
		return r.namedZone.OffsetOfLocal(local)
	case r.abbreviation.zoneName != "":
		return r.abbreviation.OffsetOfLocal(local)
	case r.has(hasZone):
		return r.offset
	}
	return r.Zone.OffsetOfLocal(local)
}

func (r *reader) date() int64 { return DateOf(r.year, r.month, r.day) }
