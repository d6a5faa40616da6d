package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"
)

const (
	samples = 40
	// warmUp comes before the soak's own time, so that however short that is, filling pools and caches is not taken for a leak.
	warmUp = time.Minute
)

// gauges must stay flat: within a quarter, and some slack, of where they stood once warm.
var gauges = [...]struct {
	name        string
	pattern     *regexp.Regexp
	unit, slack float64
}{
	// SQLite's mapped file grows with the data, so only anonymous memory counts.
	{"memory, MB", regexp.MustCompile(`RssAnon:\s+(\d+) kB`), 1024, 10},
	{"goroutines", regexp.MustCompile(`(?m)^go_goroutines (\S+)`), 1, 20},
	{"files and sockets", regexp.MustCompile(`(?m)^process_open_fds (\S+)`), 1, 8},
	{"database connections", regexp.MustCompile(`(?m)^go_sql_open_connections\S* (\S+)`), 1, 5},
}

// soak compares the median of the run's second quarter with that of its last, summed over the servers.
func soak(ctx context.Context, s *site) (report string, leaks error) {
	var readings [len(gauges)][samples]float64
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(warmUp):
	}
	ticks := time.Tick(s.soak / samples)
	for sample := range samples {
		<-ticks
		for _, server := range s.servers {
			text, err := server.vitals(ctx)
			if err != nil || s.client.abandoned.Load() {
				return "", errors.Join(errors.New("the soak was cut short"), err)
			}
			for i, gauge := range gauges {
				matches := gauge.pattern.FindAllStringSubmatch(text, -1)
				if len(matches) == 0 {
					return "", fmt.Errorf("the server does not report its %s", gauge.name)
				}
				for _, match := range matches {
					value, _ := strconv.ParseFloat(match[1], 64) // both sources write only numbers there
					readings[i][sample] += value / gauge.unit
				}
			}
		}
	}
	report = fmt.Sprintf("%d requests in %s", s.client.acknowledged.Load(), warmUp+s.soak)
	for i, gauge := range gauges {
		warm, last := median(readings[i][samples/4:samples/2]), median(readings[i][samples*3/4:])
		report += fmt.Sprintf("\n  %-22s %5.0f, then %.0f", gauge.name, warm, last)
		if last > warm*1.25+gauge.slack {
			leaks = errors.New("something grew")
		}
	}
	if leaks != nil {
		return "", fmt.Errorf("%w: %s", leaks, report)
	}
	return report, nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// vitals is the server's metrics, and what Linux says of the process.
func (s *server) vitals(ctx context.Context) (string, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.metricsAddr+"/metrics", nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	return string(status) + string(metrics), err
}
