package monitor

import (
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	"qserver/internal/engine"
)

// subscriptions collects the metrics of each subscription, which go by its OID since metrics show no names.
type subscriptions struct{ engine *engine.Engine }

func subscriptionMetric(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(namespace+"_subscription_"+name, help, append([]string{"subid"}, labels...), nil)
}

var (
	subscriptionState = subscriptionMetric("state", "1 for the state that the subscription is in.", "state")
	subscriptionLag   = subscriptionMetric("lag_seconds", "How old the followed tables may be.")
	subscriptionBytes = subscriptionMetric("lag_bytes", "Log that has been received and is not yet committed here.")
	subscriptionDone  = subscriptionMetric("transactions_total", "Transactions of the publisher that were applied.")
	subscriptionRows  = subscriptionMetric("changes_total", "Changes to rows that were applied.")
	subscriptionFails = subscriptionMetric("errors_total", "Failures of the stream or of a first copy.", "phase")
)

// Describe implements prometheus.Collector. One that describes nothing may collect anything.
func (subscriptions) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c subscriptions) Collect(metrics chan<- prometheus.Metric) {
	for _, s := range c.engine.Subscriptions() {
		add := func(of *prometheus.Desc, kind prometheus.ValueType, value float64, labels ...string) {
			labels = append([]string{strconv.Itoa(int(s.ID))}, labels...)
			metrics <- prometheus.MustNewConstMetric(of, kind, value, labels...)
		}
		add(subscriptionState, prometheus.GaugeValue, 1, s.State())
		if lag, isKnown := s.Lag(); isKnown {
			add(subscriptionLag, prometheus.GaugeValue, lag.Seconds())
			add(subscriptionBytes, prometheus.GaugeValue, float64(max(s.Received, s.Applied)-s.Applied))
		}
		add(subscriptionDone, prometheus.CounterValue, float64(s.Transactions))
		add(subscriptionRows, prometheus.CounterValue, float64(s.Rows))
		add(subscriptionFails, prometheus.CounterValue, float64(s.ApplyErrors), "apply")
		add(subscriptionFails, prometheus.CounterValue, float64(s.SyncErrors), "sync")
	}
}
