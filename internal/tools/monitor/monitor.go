// Package monitor serves an engine's Prometheus metrics and its health check over HTTP.
// Neither shows any SQL, name or data, so neither asks for a password.
package monitor

import (
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"qserver/internal/engine"
	"qserver/internal/engine/jobs"
	"qserver/internal/pgerr"
)

// HealthPath answers 200 while the engine can commit, and 503 while it cannot.
const HealthPath = "/health"

const namespace = "qserver"

// Monitor is an engine.Observer that counts what it is told.
type Monitor struct {
	durations            prometheus.Histogram
	errors               *prometheus.CounterVec
	jobRuns, jobFailures *prometheus.CounterVec
}

// New returns a monitor, to be given to an engine as it is opened.
func New() *Monitor {
	byKind := func(name, help string) *prometheus.CounterVec {
		counters := prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help},
			[]string{"kind"})
		// An alert on the first failure needs a count from before it.
		counters.WithLabelValues(string(jobs.Refresh))
		counters.WithLabelValues(string(jobs.Retention))
		return counters
	}
	return &Monitor{
		jobRuns:     byKind("job_runs_total", "Runs of background jobs."),
		jobFailures: byKind("job_failures_total", "Runs of background jobs that failed."),
		durations: prometheus.NewHistogram(prometheus.HistogramOpts{
			Namespace: namespace, Name: "statement_duration_seconds",
			Help:    "Time from a query's arrival to its last row.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 4, 11),
		}),
		errors: prometheus.NewCounterVec(prometheus.CounterOpts{
			Namespace: namespace, Name: "errors_total", Help: "Requests that failed, by SQLSTATE.",
		}, []string{"sqlstate"}),
	}
}

// Ran implements engine.Observer.
func (m *Monitor) Ran(took time.Duration) { m.durations.Observe(took.Seconds()) }

// Failed implements engine.Observer.
func (m *Monitor) Failed(code pgerr.Code) { m.errors.WithLabelValues(string(code)).Inc() }

// JobEnded implements engine.Observer.
func (m *Monitor) JobEnded(kind jobs.Kind, err error) {
	m.jobRuns.WithLabelValues(string(kind)).Inc()
	if err != nil {
		m.jobFailures.WithLabelValues(string(kind)).Inc()
	}
}

// Handler serves /metrics and HealthPath.
func (m *Monitor) Handler(database *engine.Engine) http.Handler {
	gauge := func(name, help string, read func(engine.Load) int64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help},
			func() float64 { return float64(read(database.Load())) })
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		m.durations, m.errors, subscriptions{database}, m.jobRuns, m.jobFailures, collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		gauge("connections", "Clients that are logged in.", func(l engine.Load) int64 { return l.Sessions }),
		gauge("lock_waiters", "Transactions that wait for a table or a row.", func(l engine.Load) int64 {
			return l.LockWaiters
		}),
		gauge("memory_reserved_bytes", "Memory that statements hold.", func(l engine.Load) int64 {
			return l.MemoryReserved
		}),
		gauge("memory_limit_bytes", "Memory that statements may hold.", func(l engine.Load) int64 {
			return l.MemoryLimit
		}),
	)
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	routes.HandleFunc("GET "+HealthPath, func(w http.ResponseWriter, _ *http.Request) {
		// The error's own text has paths, which are not for those who have not logged in.
		switch err := database.Health(); {
		case err == nil:
			fmt.Fprintln(w, "ok")
		case pgerr.Is(err, pgerr.DiskFull):
			http.Error(w, "cannot commit: the disk is full", http.StatusServiceUnavailable)
		default:
			http.Error(w, "cannot commit: see the server's log", http.StatusServiceUnavailable)
		}
	})
	return routes
}
