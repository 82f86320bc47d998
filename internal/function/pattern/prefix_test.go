package pattern

import "testing"

func TestPrefixes(t *testing.T) {
	for _, test := range []struct {
		of              func(string) (string, bool)
		pattern, prefix string
		isWhole         bool
	}{
		{LikePrefix, `ab`, "ab", true}, {LikePrefix, `a\_b`, "a_b", true}, {LikePrefix, `a_b`, "a", false},
		{LikePrefix, `é%b`, "é", false}, {LikePrefix, `a\`, "a", false}, {LikePrefix, ``, "", true},
		{RegexpPrefix, `^(t_1)$`, "t_1", true}, {RegexpPrefix, `^a\$b$`, "a$b", true},
		{RegexpPrefix, `^ab`, "ab", false},
		{RegexpPrefix, `^(ab.*)$`, "ab", false}, {RegexpPrefix, `^aé*$`, "a", false},
		{RegexpPrefix, `^ab+$`, "ab", false},
		{RegexpPrefix, `^ab{0}$`, "a", false}, {RegexpPrefix, `^a\d$`, "a", false}, {RegexpPrefix, `ab$`, "", false},
		{RegexpPrefix, `^a|b$`, "", false}, {RegexpPrefix, `^(ab)?$`, "", false}, {RegexpPrefix, `^a(?#)*`, "", false},
		{RegexpPrefix, `^(ab)c$`, "ab", false},
	} {
		if prefix, isWhole := test.of(test.pattern); prefix != test.prefix || isWhole != test.isWhole {
			t.Errorf("%q gives %q, %v", test.pattern, prefix, isWhole)
		}
	}
}
