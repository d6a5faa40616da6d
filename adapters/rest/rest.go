// Package rest serves the catalogue as a REST API. It knows no operation by name.
package rest

import (
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// BasePath is where the API is served.
const BasePath = "/api/v1"

// NewEngine returns a router that answers wrong methods and panics with errors in the API's form.
func NewEngine(log *slog.Logger) *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	engine.HandleMethodNotAllowed = true
	engine.ForwardedByClientIP = false
	engine.Use(func(c *gin.Context) {
		defer func() {
			if cause := recover(); cause != nil {
				httpapi.WriteError(c.Writer, c.Request, log, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		c.Next()
	})
	engine.NoMethod(func(c *gin.Context) {
		httpapi.WriteError(c.Writer, c.Request, log, core.Errorf(core.MethodNotAllowed, "This route takes %s.", c.Writer.Header().Get("Allow")))
	})
	return engine
}

// API serves every operation that is open to bots.
type API struct {
	Dispatcher *op.Dispatcher
	Actors     ports.Actors
	Limiter    *op.Limiter
	Log        *slog.Logger
}

// NotFound answers a request that matches no route.
func (a API) NotFound(c *gin.Context) {
	httpapi.WriteError(c.Writer, c.Request, a.Log, core.Errorf(core.NotFound, "No such route. REST is under %s and MCP at /api/mcp.", BasePath))
}

// Mount adds the routes.
func (a API) Mount(router gin.IRouter) {
	ginParams := strings.NewReplacer("{", ":", "}", "")
	for _, operation := range a.Dispatcher.Catalogue().All() {
		if operation.Audience == op.People {
			continue
		}
		router.Handle(operation.Route.Method, BasePath+ginParams.Replace(operation.Route.Path), func(c *gin.Context) {
			if err := a.serve(c, operation); err != nil {
				httpapi.WriteError(c.Writer, c.Request, a.Log, inRESTTerms(err))
			}
		})
	}
}

func (a API) serve(c *gin.Context, operation *op.Operation) error {
	actor, err := httpapi.Admit(c.Request, a.Actors, a.Limiter, core.ViaAPI)
	if err != nil {
		return err
	}
	args, style, err := readArgs(c, operation)
	if err != nil {
		return err
	}
	result, err := a.Dispatcher.Call(c.Request.Context(), actor, operation.Name, args, style)
	if err != nil {
		return err
	}
	status := operation.Route.Status
	if result.DryRun {
		status = http.StatusOK // nothing was created or filed
	}
	if result.Replayed {
		c.Header("Idempotent-Replayed", "true")
	}
	httpapi.WriteJSON(c.Writer, status, result.Body)
	return nil
}
