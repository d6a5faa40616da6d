package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// The load tool shares its cores with the server, so whatever it spends on a call brings every ratio nearer to 1.
// It therefore writes requests that were made beforehand and reads replies in place, where net/http's
// client would cost about as much as the faster servers do.

// connection is one that is kept alive, with room for a reply's body.
type connection struct {
	net.Conn
	in   *bufio.Reader
	body []byte
	used time.Time
}

// idleConnections holds a channel of them for each host.
var idleConnections sync.Map

// send returns a call that repeats a request, and wants the status and the text in its reply.
func send(request *http.Request, status int, want string) call {
	wanted := []byte(want)
	return repeat(request, func(got int, body []byte) error {
		if got != status || !bytes.Contains(body, wanted) {
			return fmt.Errorf("%s %s: %d %.500s", request.Method, request.URL.Path, got, body)
		}
		return nil
	})
}

// repeat returns a call that sends a request and checks its reply. The request is nil if it could not be made, which the caller reports.
func repeat(request *http.Request, check func(status int, body []byte) error) call {
	if request == nil {
		return nil
	}
	var message bytes.Buffer
	if err := request.Write(&message); err != nil {
		return func() (int, error) { return 0, err }
	}
	host := request.URL.Host
	kept, known := idleConnections.Load(host)
	if !known {
		kept, _ = idleConnections.LoadOrStore(host, make(chan *connection, connections))
	}
	idle, _ := kept.(chan *connection)
	return func() (int, error) {
		c, err := connect(host, idle)
		if err != nil {
			return 0, err
		}
		status, open, err := c.exchange(message.Bytes())
		size := len(c.body)
		if err == nil {
			err = check(status, c.body)
		}
		if err != nil || !open {
			_ = c.Close() // nothing more is wanted of it
		} else {
			idle <- c
		}
		return size, err
	}
}

func connect(host string, idle chan *connection) (*connection, error) {
	select {
	case c := <-idle:
		if time.Since(c.used) < 10*time.Second {
			return c, nil
		}
		_ = c.Close() // the server may be about to
	default:
	}
	opened, err := new(net.Dialer).DialContext(context.Background(), "tcp", host)
	return &connection{Conn: opened, in: bufio.NewReaderSize(opened, 64<<10)}, err
}

// exchange sends a request and reads an HTTP/1.1 reply. Open says that the connection can be used again.
func (c *connection) exchange(request []byte) (status int, open bool, _ error) {
	c.used, c.body = time.Now(), c.body[:0]
	if err := c.SetDeadline(c.used.Add(2 * time.Minute)); err != nil {
		return 0, false, err
	}
	if _, err := c.Write(request); err != nil {
		return 0, false, err
	}
	line, err := c.line()
	if err == nil {
		_, code, _ := bytes.Cut(line, []byte(" "))
		status, err = strconv.Atoi(string(code[:min(3, len(code))]))
	}
	var length int
	open, chunked := true, false
	for err == nil && len(line) > 0 { // every server here is written in Go, which spells headers one way
		line, err = c.line()
		switch name, value, _ := bytes.Cut(line, []byte(": ")); string(name) {
		case "Content-Length":
			length, err = strconv.Atoi(string(value))
		case "Transfer-Encoding":
			chunked = true
		case "Connection":
			open = string(value) != "close"
		}
	}
	switch {
	case err != nil:
	case chunked:
		err = c.readChunks()
	default:
		err = c.read(length)
	}
	return status, open, err
}

func (c *connection) line() ([]byte, error) {
	line, err := c.in.ReadSlice('\n')
	return bytes.TrimSpace(line), err
}

func (c *connection) read(length int) error {
	from := len(c.body)
	c.body = slices.Grow(c.body, length)[:from+length]
	_, err := io.ReadFull(c.in, c.body[from:])
	return err
}

func (c *connection) readChunks() error {
	for {
		line, err := c.line()
		if err != nil {
			return err
		}
		length, err := strconv.ParseUint(string(line), 16, 31)
		if err == nil {
			err = c.read(int(length))
		}
		if err == nil {
			_, err = c.line()
		}
		if err != nil || length == 0 {
			return err
		}
	}
}
