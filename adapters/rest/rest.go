// Package rest serves the catalogue as a REST API. It knows no operation by name.
package rest

import (
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/claimdesk/claimdesk/adapters/internal/httpapi"
	"github.com/claimdesk/claimdesk/core"
	"github.com/claimdesk/claimdesk/core/op"
	"github.com/claimdesk/claimdesk/ports"
)

// BasePath is where the API is served.
const BasePath = "/api/v1"

const unitsHeader = "ClaimCompass-Units-Charged"

// NewEngine returns a router that answers wrong methods and panics with errors in the API's form.
func NewEngine(log *slog.Logger) *gin.Engine {
	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	engine.HandleMethodNotAllowed = true
	engine.ForwardedByClientIP = false
	engine.Use(func(c *gin.Context) {
		defer func() {
			if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it so too
				panic(cause)
			} else if cause != nil {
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
	// PublicURL and Version go into the OpenAPI document.
	PublicURL, Version string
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
		router.Handle(operation.Route.Method, BasePath+ginParams.Replace(operation.Route.Path), a.asBot(func(c *gin.Context, actor *core.Actor) error {
			return a.serve(c, actor, operation)
		}))
	}
	router.POST(BasePath+"/plugins/:plugin/:tool", a.asBot(a.servePlugin))
	a.mountOpenAPI(router)
}

func (a API) asBot(serve func(*gin.Context, *core.Actor) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		via := core.ViaAPI
		if c.GetHeader(httpapi.ClientHeader) == httpapi.ClientCLI {
			via = core.ViaCLI
		}
		actor, err := httpapi.Admit(c.Request, a.Actors, a.Limiter, via)
		if err == nil {
			err = serve(c, actor)
		}
		if err != nil {
			c.Header(unitsHeader, "0")
			httpapi.WriteError(c.Writer, c.Request, a.Log, err)
		}
	}
}

func (a API) servePlugin(c *gin.Context, actor *core.Actor) error {
	operation, err := a.Dispatcher.Find(c.Request.Context(), actor, c.Param("plugin")+"-"+c.Param("tool"))
	if err != nil {
		return err
	}
	c.Params = nil // they are not its input
	return a.serve(c, actor, operation)
}

func (a API) serve(c *gin.Context, actor *core.Actor, operation *op.Operation) error {
	args, style, err := readArgs(c, operation)
	if err != nil {
		return inRESTTerms(err)
	}
	result, err := a.Dispatcher.Call(c.Request.Context(), actor, operation.Name, args, style)
	if err != nil {
		return inRESTTerms(err)
	}
	c.Header(unitsHeader, strconv.Itoa(result.Usage.UnitsCharged))
	if result.Replayed {
		c.Header("Idempotent-Replayed", "true")
	}
	httpapi.WriteJSON(c.Writer, result.Status(operation), result.Body)
	return nil
}
