// Package metrics counts requests, calls and jobs for Prometheus. No label
// names a firm or a person, or takes a value that a client chose.
package metrics

import (
	"context"
	"database/sql"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/claimdesk/claimdesk/core/op"
)

// Metrics is one server's figures.
type Metrics struct {
	registry              *prometheus.Registry
	requests, calls       *prometheus.CounterVec
	requestTime, callTime *prometheus.HistogramVec
}

// CountJobs reports how many jobs each queue has in each state.
type CountJobs func(ctx context.Context, report func(queue, state string, jobs int)) error

// New returns metrics that also cover the process, the database's pools and the job queue.
func New(version string, pools map[string]*sql.DB, jobs CountJobs) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), jobs)
	for name, pool := range pools {
		registry.MustRegister(collectors.NewDBStatsCollector(pool, name))
	}
	add := promauto.With(registry)
	add.NewGauge(prometheus.GaugeOpts{Name: "claimdesk_build_info", Help: "The running version.", ConstLabels: prometheus.Labels{"version": version}}).Set(1)
	buckets := prometheus.ExponentialBuckets(0.001, 4, 8)
	return &Metrics{
		registry: registry,
		requests: add.NewCounterVec(prometheus.CounterOpts{Name: "claimdesk_http_requests_total", Help: "HTTP requests answered."},
			[]string{"method", "route", "status"}),
		requestTime: add.NewHistogramVec(prometheus.HistogramOpts{Name: "claimdesk_http_request_duration_seconds", Help: "Time to answer an HTTP request.", Buckets: buckets},
			[]string{"route"}),
		calls: add.NewCounterVec(prometheus.CounterOpts{Name: "claimdesk_operations_total", Help: "Calls of operations, by surface and by error code or ok."},
			[]string{"operation", "via", "code"}),
		callTime: add.NewHistogramVec(prometheus.HistogramOpts{Name: "claimdesk_operation_duration_seconds", Help: "Time in the dispatcher.", Buckets: buckets},
			[]string{"operation"}),
	}
}

// Request counts an HTTP request.
func (m *Metrics) Request(method, route string, status int, took time.Duration) {
	m.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
	m.requestTime.WithLabelValues(route).Observe(took.Seconds())
}

// Call is an op.Observer.
func (m *Metrics) Call(event op.Event) {
	name, code := "unknown", "ok"
	if event.Operation != nil {
		name = event.Operation.Name
	}
	if event.Err != nil {
		code = string(event.Err.Code)
	}
	m.calls.WithLabelValues(name, string(event.Actor.Via), code).Inc()
	m.callTime.WithLabelValues(name).Observe(event.Duration.Seconds())
}

// Handler serves /metrics. A database that is down takes away only the job counts.
func (m *Metrics) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError, Registry: m.registry}))
	return mux
}

var jobsGauge = prometheus.NewDesc("claimdesk_jobs", "Jobs of all servers that are unfinished, or failed for good in the last week.", []string{"queue", "state"}, nil)

// Describe implements prometheus.Collector.
func (CountJobs) Describe(to chan<- *prometheus.Desc) { to <- jobsGauge }

// Collect implements prometheus.Collector.
func (count CountJobs) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	if err := count(ctx, func(queue, state string, jobs int) {
		to <- prometheus.MustNewConstMetric(jobsGauge, prometheus.GaugeValue, float64(jobs), queue, state)
	}); err != nil {
		to <- prometheus.NewInvalidMetric(jobsGauge, err)
	}
}
