package datetime

import "strconv"

// AppendInterval appends an interval in one of the styles.
func AppendInterval(dst []byte, iv Interval, style IntervalStyle) []byte {
	switch {
	case !iv.IsFinite():
		return appendInfinity(dst, iv == IntervalInfinity)
	case style == IntervalStylePostgresVerbose:
		return appendVerboseInterval(dst, iv)
	case style == IntervalStyleSQLStandard:
		return appendStandardInterval(dst, iv)
	case style == IntervalStyleISO8601:
		return appendISOInterval(dst, iv)
	}
	return appendPostgresInterval(dst, iv)
}

// wholeParts returns the years, months, days, hours and minutes.
func (iv Interval) wholeParts() [5]int64 {
	return [...]int64{
		int64(iv.Months / 12), int64(iv.Months % 12), int64(iv.Days), iv.Micros / Hour, iv.Micros % Hour / Minute,
	}
}

var partNames = [...]string{" year", " mon", " day", " hour", " min"}

func appendCount(dst []byte, n int64, name string) []byte {
	dst = append(strconv.AppendInt(dst, n, 10), name...)
	if n != 1 {
		return append(dst, 's')
	}
	return dst
}

func abs(n int64) int64 { return max(n, -n) }

// appendSignedSeconds appends less than a minute, unpadded.
func appendSignedSeconds(dst []byte, micros int64) []byte {
	if micros < 0 {
		dst = append(dst, '-')
	}
	return appendFraction(strconv.AppendInt(dst, abs(micros)/Second, 10), abs(micros)%Second)
}

// appendDuration appends h:mm:ss without a sign.
func appendDuration(dst []byte, micros int64, hourDigits int) []byte {
	return appendMinutes(AppendPadded(dst, abs(micros/Hour), hourDigits), abs(micros%Hour))
}

// appendPostgresInterval appends the form -1 years -2 mons +3 days -04:05:06.
func appendPostgresInterval(dst []byte, iv Interval) []byte {
	start, afterNegative, parts := len(dst), false, iv.wholeParts()
	begin := func(n int64) {
		if len(dst) > start {
			dst = append(dst, ' ')
		}
		if afterNegative && n > 0 {
			dst = append(dst, '+')
		}
		afterNegative = n < 0
	}
	for i, n := range parts[:3] {
		if n != 0 {
			begin(n)
			dst = appendCount(dst, n, partNames[i])
		}
	}
	if iv.Micros == 0 && len(dst) > start {
		return dst
	}
	begin(iv.Micros)
	if iv.Micros < 0 {
		dst = append(dst, '-')
	}
	return appendDuration(dst, iv.Micros, 2)
}

// appendVerboseInterval appends the form @ 1 year 2 mons -3 days 4 hours ago.
func appendVerboseInterval(dst []byte, iv Interval) []byte {
	if iv == (Interval{}) {
		return append(dst, "@ 0"...)
	}
	sign := int64(1)
	if iv.Months < 0 || (iv.Months == 0 && (iv.Days < 0 || (iv.Days == 0 && iv.Micros < 0))) {
		sign = -1
	}
	dst = append(dst, '@')
	for i, n := range iv.wholeParts() {
		if n != 0 {
			dst = appendCount(append(dst, ' '), n*sign, partNames[i])
		}
	}
	if micros := iv.Micros % Minute; micros != 0 {
		dst = append(appendSignedSeconds(append(dst, ' '), micros*sign), " sec"...)
		if abs(micros) != Second {
			dst = append(dst, 's')
		}
	}
	if sign < 0 {
		dst = append(dst, " ago"...)
	}
	return dst
}

// appendStandardInterval appends 1-2 or 3 4:05:06 where the standard allows, and otherwise +1-2 -3 +4:05:06.
func appendStandardInterval(dst []byte, iv Interval) []byte {
	months, days := int64(iv.Months), int64(iv.Days)
	least, greatest := min(months, days, iv.Micros), max(months, days, iv.Micros)
	yearsAndMonths := func(dst []byte) []byte {
		return strconv.AppendInt(append(strconv.AppendInt(dst, abs(months)/12, 10), '-'), abs(months)%12, 10)
	}
	switch {
	case iv == Interval{}:
		return append(dst, '0')
	case (least < 0 && greatest > 0) || (months != 0 && (days != 0 || iv.Micros != 0)):
		dst = yearsAndMonths(append(dst, signOf(months)))
		dst = strconv.AppendInt(append(dst, ' ', signOf(days)), abs(days), 10)
		return appendDuration(append(dst, ' ', signOf(iv.Micros)), iv.Micros, 1)
	case least < 0:
		dst = append(dst, '-')
	}
	if months != 0 {
		return yearsAndMonths(dst)
	}
	if days != 0 {
		dst = append(strconv.AppendInt(dst, abs(days), 10), ' ')
	}
	return appendDuration(dst, iv.Micros, 1)
}

func signOf(n int64) byte {
	if n < 0 {
		return '-'
	}
	return '+'
}

// appendISOInterval appends the form P1Y2M3DT4H5M6S.
func appendISOInterval(dst []byte, iv Interval) []byte {
	if iv == (Interval{}) {
		return append(dst, "PT0S"...)
	}
	const designators = "YMDHM"
	dst = append(dst, 'P')
	for i, n := range iv.wholeParts() {
		if designators[i] == 'H' && iv.Micros != 0 {
			dst = append(dst, 'T')
		}
		if n != 0 {
			dst = append(strconv.AppendInt(dst, n, 10), designators[i])
		}
	}
	if micros := iv.Micros % Minute; micros != 0 {
		dst = append(appendSignedSeconds(dst, micros), 'S')
	}
	return dst
}
