package types

// WithEncodedMod is WithMod for a modifier that comes from a user, and so may be invalid.
// One too small to hold a length or precision stands for none.
func (t *Type) WithEncodedMod(mod int32) (*Type, error) {
	const half = 16
	sized := mod - lengthWordBytes
	switch {
	case mod < 0, sized < 0 && (t.Category == CategoryString || t.Is(Numeric)),
		t.Category == CategoryBitString && (mod == 0 || mod > maxDeclaredBits):
		return t.Base(), nil
	case t.Category == CategoryString:
		return t.Modified([]int32{sized})
	case t.Is(Numeric):
		const unused = 32 - numericScaleBits
		return t.Modified([]int32{sized >> half, sized << unused >> unused})
	case t.Is(Interval) && int16(mod) == -1:
		// It names fields, and no precision.
		return t.Modified([]int32{mod >> half})
	case t.Is(Interval):
		return t.Modified([]int32{mod >> half, int32(uint16(mod))})
	}
	return t.Modified([]int32{mod})
}

// Contains reports whether each value of another type is one of this type as it stands, with no rounding or padding.
func (t *Type) Contains(other *Type) bool {
	switch {
	case !t.IsPlain():
		return t.Equal(other)
	case !t.Is(other) && (!t.IsText() || !other.IsText()):
		return false
	case t.Mod == NoMod || t.Mod == other.Mod:
		return true
	case other.Mod == NoMod:
		return false
	case t.Is(Numeric):
		precision, scale := t.NumericLimits()
		otherPrecision, otherScale := other.NumericLimits()
		return scale == otherScale && precision >= otherPrecision
	}
	isLimit := t.Is(Varchar) || t.Is(Varbit) || t.Category == CategoryDateTime
	return isLimit && t.Mod >= other.Mod
}
