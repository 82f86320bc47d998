package monitor

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"qserver/internal/engine"
	"qserver/internal/pgerr"
)

func TestMetricsAndHealth(t *testing.T) {
	m := New()
	database, err := engine.Open(engine.Config{Observer: m, MemoryLimit: 4096})
	if err != nil {
		t.Fatal(err)
	}
	handler := m.Handler(database)
	want := func(path string, status int, lines ...string) {
		t.Helper()
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
		if response.Code != status {
			t.Errorf("%s: got the status %d, want %d", path, response.Code, status)
		}
		for _, line := range lines {
			if !strings.Contains(response.Body.String(), line+"\n") {
				t.Errorf("%s lacks %q", path, line)
			}
		}
	}
	m.Ran(2 * time.Second)
	m.Failed(pgerr.DivisionByZero)
	want("/metrics", http.StatusOK, "qserver_statement_duration_seconds_sum 2", `qserver_errors_total{sqlstate="22012"} 1`,
		"qserver_connections 0", "qserver_memory_limit_bytes 4096")
	want(HealthPath, http.StatusOK, "ok")
	if err := database.Close(); err != nil {
		t.Fatal(err)
	}
	want(HealthPath, http.StatusServiceUnavailable)
}
