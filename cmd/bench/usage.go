package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// What processes use is read from /proc, so only Linux tells. Elsewhere it is all 0.

var anonymousMemory = regexp.MustCompile(`RssAnon:\s+(\d+) kB`)

// memory is the megabytes that the process holds, apart from mapped files.
func (p *process) memory() (megabytes int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	if match := anonymousMemory.FindSubmatch(status); match != nil {
		megabytes, _ = strconv.Atoi(string(match[1]))
	}
	return megabytes / 1000
}

// cpuTimes is how long each thread has run.
type cpuTimes map[string]time.Duration

// cpuOf reads the scheduler's nanoseconds, since a round is too short for the ticks in stat.
func cpuOf(pids ...string) cpuTimes {
	times := cpuTimes{}
	for _, pid := range pids {
		threads, _ := filepath.Glob("/proc/" + pid + "/task/*/schedstat") // the pattern is well formed
		for _, thread := range threads {
			text, _ := os.ReadFile(thread) //nolint:gosec // in /proc
			ran, _, _ := strings.Cut(string(text), " ")
			if nanoseconds, err := strconv.ParseInt(ran, 10, 64); err == nil {
				times[thread] = time.Duration(nanoseconds)
			}
		}
	}
	return times
}

func (now cpuTimes) since(before cpuTimes) (total time.Duration) {
	for thread, ran := range now {
		total += ran - before[thread]
	}
	return total
}

// cpu covers the process, and every process of its PostgreSQL.
func (p *process) cpu() cpuTimes {
	pids := []string{strconv.Itoa(p.cmd.Process.Pid)}
	if p.database != nil {
		parent, _ := p.database.PID()
		pids = append(pids, parent)
		all, _ := filepath.Glob("/proc/[0-9]*/status")
		for _, path := range all {
			if status, _ := os.ReadFile(path); strings.Contains(string(status), "\nPPid:\t"+parent+"\n") { //nolint:gosec // in /proc
				pids = append(pids, filepath.Base(filepath.Dir(path)))
			}
		}
	}
	return cpuOf(pids...)
}

// drive adds to a round's figures what it cost this server and the load tool.
func (p *process) drive(calls []call, duration time.Duration) (figures, error) {
	done, peak := make(chan struct{}), make(chan int)
	go func() {
		for most, tick := 0, time.Tick(50*time.Millisecond); ; {
			select {
			case <-tick:
				most = max(most, p.memory())
			case <-done:
				peak <- max(most, p.memory())
				return
			}
		}
	}()
	server, tool := p.cpu(), cpuOf("self")
	f, err := drive(calls, duration)
	close(done)
	if f.memory = <-peak; err == nil {
		f.toolCPU = cpuOf("self").since(tool) / time.Duration(f.calls)
		f.cpu = p.cpu().since(server) / time.Duration(f.calls)
	}
	return f, err
}

// logDelay is how long after a call our server has stored it in the request log.
const logDelay = 1250 * time.Millisecond

// settle waits for the work that a round left behind, and charges the round with it. It would otherwise slow the next side.
func (p *process) settle(f figures) figures {
	before := p.cpu()
	time.Sleep(logDelay)
	each := p.cpu().since(before) / time.Duration(f.calls)
	f.cpu += each
	f.rate = 1 / (1/f.rate + each.Seconds()/float64(runtime.NumCPU()))
	return f
}
