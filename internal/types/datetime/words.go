package datetime

import (
	"strings"
	"time"
)

// Unit is a unit of time, or another field that extract can be asked for.
type Unit uint8

// The units. Those up to UnitMillennium are lengths of time, in order.
const (
	UnitMicrosecond Unit = iota + 1
	UnitMillisecond
	UnitSecond
	UnitMinute
	UnitHour
	UnitDay
	UnitWeek
	UnitMonth
	UnitQuarter
	UnitYear
	UnitDecade
	UnitCentury
	UnitMillennium
	UnitZone
	UnitZoneHour
	UnitZoneMinute
	UnitDayOfWeek
	UnitISODayOfWeek
	UnitDayOfYear
	UnitISOYear
	UnitJulian
	UnitEpoch
	// UnitOther is a word such as "today", which is known but is no field of any type.
	UnitOther
)

// unitLengths has the microseconds of the units that have a fixed length, and the months of the longer ones.
var unitLengths = [UnitOther + 1]struct{ micros, months int64 }{
	UnitMicrosecond: {micros: 1}, UnitMillisecond: {micros: Millisecond}, UnitSecond: {micros: Second},
	UnitMinute: {micros: Minute}, UnitHour: {micros: Hour}, UnitDay: {micros: Day}, UnitWeek: {micros: 7 * Day},
	UnitMonth: {months: 1}, UnitQuarter: {months: 3}, UnitYear: {months: 12},
	UnitDecade: {months: 120}, UnitCentury: {months: 1200}, UnitMillennium: {months: 12000},
}

// Micros returns the length of a unit up to a week, or else 0.
func (u Unit) Micros() int64 { return unitLengths[u].micros }

// Months returns the length of a unit from a month up, or else 0.
func (u Unit) Months() int64 { return unitLengths[u].months }

// Only this many letters of a word count, so "microseconds" is "microsecon".
const significantLetters = 10

func significant(word string) string { return word[:min(len(word), significantLetters)] }

var unitWords = byWord(map[Unit]string{
	UnitMicrosecond: "us usec usecs usecond useconds microsecon",
	UnitMillisecond: "ms msec msecs msecond mseconds millisecon",
	UnitSecond:      "s sec secs second seconds",
	UnitMinute:      "m min mins minute minutes",
	UnitHour:        "h hr hrs hour hours",
	UnitDay:         "d day days",
	UnitWeek:        "w week weeks",
	UnitMonth:       "mon mons month months",
	UnitQuarter:     "qtr quarter",
	UnitYear:        "y yr yrs year years",
	UnitDecade:      "dec decs decade decades",
	UnitCentury:     "c cent century centuries",
	UnitMillennium:  "mil mils millennium millennia",
	UnitZone:        "timezone",
	UnitZoneHour:    "timezone_h",
	UnitZoneMinute:  "timezone_m",
})

// FindUnit returns the unit that a word in lower case names in an interval or in date_trunc, or 0.
func FindUnit(word string) Unit { return unitWords[significant(word)] }

// FindField returns the field that a word in lower case names in extract, or 0.
func FindField(word string) Unit {
	if unit := FindUnit(word); unit != 0 {
		return unit
	}
	switch known := keywords[word]; known.kind {
	case labelWord:
		return Unit(known.value)
	case epochWord:
		return UnitEpoch
	case nowWord, relativeDayWord, midnightWord, infinityWord:
		return UnitOther
	default:
		return 0
	}
}

// keyword is the meaning of a word in a date or time.
type keyword struct {
	kind  keywordKind
	value int64
}

type keywordKind uint8

const (
	unknownWord keywordKind = iota
	noiseWord
	monthWord
	weekdayWord
	// meridiemWord has the hours that it adds.
	meridiemWord
	// eraWord has 1 for BC.
	eraWord
	// labelWord has the Unit of the number that follows it.
	labelWord
	// clockWord is the T before a time.
	clockWord
	daylightWord
	nowWord
	// relativeDayWord has its distance from today.
	relativeDayWord
	midnightWord
	epochWord
	infinityWord
)

var keywords = func() map[string]keyword {
	spellings := map[keyword]string{
		{noiseWord, 0}: "at on", {clockWord, 0}: "t", {daylightWord, 0}: "dst",
		{meridiemWord, 0}: "am", {meridiemWord, 12}: "pm", {eraWord, 0}: "ad", {eraWord, 1}: "bc",
		{nowWord, 0}: "now", {midnightWord, 0}: "allballs", {epochWord, UnixEpoch}: "epoch",
		{relativeDayWord, -1}: "yesterday", {relativeDayWord, 0}: "today", {relativeDayWord, 1}: "tomorrow",
		{infinityWord, Infinity}: "infinity +infinity", {infinityWord, NegInfinity}: "-infinity",
		{monthWord, 9}: "sept", {weekdayWord, 2}: "tues", {weekdayWord, 3}: "weds", {weekdayWord, 4}: "thur thurs",
	}
	for unit, words := range map[Unit]string{
		UnitYear: "y", UnitMonth: "m", UnitDay: "d", UnitHour: "h",
		UnitMinute: "mm", UnitSecond: "s", UnitJulian: "j jd julian",
		UnitDayOfWeek: "dow", UnitISODayOfWeek: "isodow", UnitDayOfYear: "doy", UnitISOYear: "isoyear",
	} {
		spellings[keyword{labelWord, int64(unit)}] = words
	}
	longAndShort := func(name string) string { return strings.ToLower(" " + name + " " + name[:3]) }
	for month := time.January; month <= time.December; month++ {
		spellings[keyword{monthWord, int64(month)}] += longAndShort(month.String())
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		spellings[keyword{weekdayWord, int64(day)}] += longAndShort(day.String())
	}
	return byWord(spellings)
}()

// byWord turns lists of spellings into a table of what each one means.
func byWord[Meaning comparable](spellings map[Meaning]string) map[string]Meaning {
	meanings := map[string]Meaning{}
	for meaning, words := range spellings {
		for word := range strings.FieldsSeq(words) {
			meanings[word] = meaning
		}
	}
	return meanings
}
