package datetime

import (
	"strconv"
	"time"
)

// AppendDate appends a date in the style of the settings.
func AppendDate(dst []byte, date int64, settings Settings) []byte {
	if !IsFiniteDate(date) {
		return appendInfinity(dst, date > 0)
	}
	year, month, day := Civil(date)
	return appendEra(appendNumericDate(dst, year, month, day, settings), year)
}

// AppendTime appends a time, which is the same in every style.
func AppendTime(dst []byte, clock int64) []byte {
	return appendMinutes(appendPair(dst, clock/Hour), clock%Hour)
}

// AppendTimeTZ appends a timetz, which is the same in every style.
func AppendTimeTZ(dst []byte, word int64) []byte {
	clock, offset := UnpackTimeTZ(word)
	return appendOffset(AppendTime(dst, clock), offset)
}

// AppendTimestamp appends a timestamp in the style of the settings.
func AppendTimestamp(dst []byte, timestamp int64, settings Settings) []byte {
	if !IsFinite(timestamp) {
		return appendInfinity(dst, timestamp > 0)
	}
	dst, year := appendLocal(dst, timestamp, settings)
	return appendEra(dst, year)
}

// AppendTimestampTZ appends a timestamptz in the zone and style of the settings.
func AppendTimestampTZ(dst []byte, instant int64, settings Settings) []byte {
	if !IsFinite(instant) {
		return appendInfinity(dst, instant > 0)
	}
	period := settings.Zone.At(instant)
	dst, year := appendLocal(dst, instant+period.Offset, settings)
	if settings.Style == DateStyleISO {
		return appendEra(appendOffset(dst, period.Offset), year)
	}
	return appendEra(append(append(dst, ' '), significant(period.Abbreviation)...), year)
}

// AppendXSDTimestamp appends a timestamp as JSON and XML have it, 2024-01-02T03:04:05+05:30:
// with the offset of a zone or, if that is nil, with none.
func AppendXSDTimestamp(dst []byte, timestamp int64, zone *Zone) []byte {
	if !IsFinite(timestamp) {
		return appendInfinity(dst, timestamp > 0)
	}
	local := zone.Local(timestamp)
	date, clock := Split(local)
	year, month, day := Civil(date)
	dst = AppendTime(append(appendNumericDate(dst, year, month, day, Settings{}), 'T'), clock)
	if zone != nil {
		dst = appendOffset(dst, local-timestamp)
		if (local-timestamp)%Hour == 0 {
			dst = append(dst, ":00"...)
		}
	}
	return appendEra(dst, year)
}

// appendLocal appends a reading of a clock without its era, and returns its year.
func appendLocal(dst []byte, local int64, settings Settings) ([]byte, int64) {
	date, clock := Split(local)
	year, month, day := Civil(date)
	if settings.Style != DateStylePostgres {
		return AppendTime(append(appendNumericDate(dst, year, month, day, settings), ' '), clock), year
	}
	monthName := time.Month(month).String()[:3]
	dst = append(append(dst, time.Weekday(Weekday(date)).String()[:3]...), ' ')
	if settings.Order == DateOrderDMY {
		dst = append(append(appendPair(dst, day), ' '), monthName...)
	} else {
		dst = appendPair(append(append(dst, monthName...), ' '), day)
	}
	return appendYear(append(AppendTime(append(dst, ' '), clock), ' '), year), year
}

func appendNumericDate(dst []byte, year, month, day int64, settings Settings) []byte {
	if settings.Style == DateStyleISO {
		return appendPair(append(appendPair(append(appendYear(dst, year), '-'), month), '-'), day)
	}
	separator := [...]byte{DateStylePostgres: '-', DateStyleSQL: '/', DateStyleGerman: '.'}[settings.Style]
	first, second := month, day
	if settings.Order == DateOrderDMY || settings.Style == DateStyleGerman {
		first, second = day, month
	}
	return appendYear(append(appendPair(append(appendPair(dst, first), separator), second), separator), year)
}

// YearOfEra returns the number that a year has in its era, AD or BC.
func YearOfEra(year int64) int64 {
	if year <= 0 {
		return 1 - year
	}
	return year
}

func appendYear(dst []byte, year int64) []byte {
	year = YearOfEra(year)
	if year > 9999 {
		return strconv.AppendInt(dst, year, 10)
	}
	return appendPair(appendPair(dst, year/100), year%100)
}

func appendEra(dst []byte, year int64) []byte {
	if year <= 0 {
		return append(dst, " BC"...)
	}
	return dst
}

func appendInfinity(dst []byte, positive bool) []byte {
	if positive {
		return append(dst, "infinity"...)
	}
	return append(dst, "-infinity"...)
}

// appendPair appends a number below 100 as two digits.
func appendPair(dst []byte, n int64) []byte {
	return append(dst, '0'+byte(n)/10, '0'+byte(n)%10)
}

// appendMinutes appends less than an hour as :mm:ss and any fraction.
func appendMinutes(dst []byte, micros int64) []byte {
	seconds := int64(uint32(micros) / uint32(Second))
	dst = appendPair(append(appendPair(append(dst, ':'), seconds/60), ':'), seconds%60)
	return appendFraction(dst, micros-seconds*Second)
}

// appendFraction appends less than a second, without trailing zeros.
func appendFraction(dst []byte, micros int64) []byte {
	if micros == 0 {
		return dst
	}
	dst = appendPair(appendPair(appendPair(append(dst, '.'), micros/10000), micros/100%100), micros%100)
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// AppendPadded appends a number that is not negative, with zeros before it up to a width.
func AppendPadded(dst []byte, n int64, width int) []byte {
	for limit := int64(10); width > 1; width, limit = width-1, limit*10 {
		if n < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, n, 10)
}

// appendOffset appends an offset from UTC, with its minutes and seconds only where it has them.
func appendOffset(dst []byte, offset int64) []byte {
	dst, offset = append(dst, signOf(offset)), abs(offset)
	dst = AppendPadded(dst, offset/Hour, 2)
	if offset%Hour != 0 {
		dst = appendPair(append(dst, ':'), offset%Hour/Minute)
	}
	if offset%Minute != 0 {
		dst = appendPair(append(dst, ':'), offset%Minute/Second)
	}
	return dst
}
