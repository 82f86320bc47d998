package pgwire

import "testing"

func TestCensusForgetsIdleConnections(t *testing.T) {
	c := &census{cores: 2}
	var first, second, third int64
	if !c.count(censusPeriod, &first) || !c.count(censusPeriod, &second) || !c.count(censusPeriod, &second) {
		t.Error("two connections have no core each")
	}
	if c.count(censusPeriod, &third) || c.count(2*censusPeriod, &first) {
		t.Error("three connections have a core each")
	}
	if !c.count(3*censusPeriod, &first) {
		t.Error("the idle connections still count")
	}
}
