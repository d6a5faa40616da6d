package app

import (
	"context"
	"fmt"
	"net"
	"strings"

	"github.com/gin-gonic/gin"
)

// trustProxies makes each request's RemoteAddr the visitor's, where a trusted proxy names them. The
// server has no TLS, so an https site has a proxy, which is taken to be on this machine unless it is named.
func (w *wiring) trustProxies(context.Context) error {
	const header = "X-Forwarded-For"
	proxies := w.config.TrustedProxies
	if len(proxies) == 0 && w.config.Server.Domain == "" && strings.HasPrefix(w.config.PublicURL, "https:") {
		proxies = []string{"127.0.0.0/8", "::1"}
	}
	w.router.ForwardedByClientIP, w.router.RemoteIPHeaders = true, []string{header}
	if err := w.router.SetTrustedProxies(proxies); err != nil {
		return fmt.Errorf("--trusted-proxies must list addresses or ranges, such as 172.18.0.0/16: %w", err)
	}
	w.router.Use(func(c *gin.Context) {
		if c.GetHeader(header) != "" {
			c.Request.RemoteAddr = net.JoinHostPort(c.ClientIP(), "0")
		}
	})
	return nil
}
