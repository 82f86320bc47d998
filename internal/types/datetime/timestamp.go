package datetime

// AddInterval returns a timestamp moved by the interval's months, then days, then time.
// For a timestamptz, months and days are those of the zone; for a timestamp, zone is nil.
func AddInterval(timestamp int64, iv Interval, zone *Zone) (int64, error) {
	switch {
	case !iv.IsFinite():
		return addInfinity(timestamp, iv == IntervalInfinity)
	case !IsFinite(timestamp):
		return timestamp, nil
	}
	var err error
	if iv.Months != 0 {
		date, clock := Split(zone.Local(timestamp))
		if timestamp, err = Join(AddMonths(date, int64(iv.Months)), clock, zone); err != nil {
			return 0, err
		}
	}
	if iv.Days != 0 {
		date, clock := Split(zone.Local(timestamp))
		if timestamp, err = Join(date+int64(iv.Days), clock, zone); err != nil {
			return 0, err
		}
	}
	return AddMicros(timestamp, iv.Micros)
}

// AddMicros returns any timestamp moved by some microseconds.
func AddMicros(timestamp, micros int64) (int64, error) {
	sum, ok := addExact(timestamp, micros)
	switch {
	case !IsFinite(timestamp):
		return timestamp, nil
	case !ok:
		return 0, ErrTimestampRange
	}
	return inRange(sum)
}

func addInfinity(timestamp int64, positive bool) (int64, error) {
	result := NegInfinity
	if positive {
		result = Infinity
	}
	if !IsFinite(timestamp) && timestamp != result {
		return 0, ErrTimestampRange
	}
	return result, nil
}

// SubtractInterval is AddInterval with the interval negated.
func SubtractInterval(timestamp int64, iv Interval, zone *Zone) (int64, error) {
	negated, err := iv.Negate()
	if err != nil {
		return 0, err
	}
	return AddInterval(timestamp, negated, zone)
}

// Difference returns the time from b to a, in days of 24 hours and the rest.
func Difference(a, b int64) (Interval, error) {
	if !IsFinite(a) || !IsFinite(b) {
		return infiniteDifference(a, b)
	}
	micros, ok := subtractExact(a, b)
	if !ok {
		return Interval{}, ErrIntervalRange
	}
	return Interval{Days: int32(micros / Day), Micros: micros % Day}, nil
}

func infiniteDifference(a, b int64) (Interval, error) {
	if a == b {
		return Interval{}, ErrIntervalRange
	}
	return infiniteInterval(a > b), nil
}

// Age returns the time from b to a field by field, as the calendar and clocks of a zone, or of none, show it.
func Age(a, b int64, zone *Zone) (Interval, error) {
	if !IsFinite(a) || !IsFinite(b) {
		return infiniteDifference(a, b)
	}
	laterDate, laterClock := Split(zone.Local(max(a, b)))
	earlierDate, earlierClock := Split(zone.Local(min(a, b)))
	laterYear, laterMonth, laterDay := Civil(laterDate)
	year, month, day := Civil(earlierDate)
	months, days, micros := (laterYear-year)*12+laterMonth-month, laterDay-day, laterClock-earlierClock
	if micros < 0 {
		days, micros = days-1, micros+Day
	}
	for days < 0 {
		months, days = months-1, days+DaysInMonth(year, month)
	}
	if a < b {
		return NewInterval(-months, -days, -micros)
	}
	return NewInterval(months, days, micros)
}
