package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const markdown = "text/markdown"

func (e Endpoint) addResources(server *sdk.Server) {
	for _, resource := range e.Resources {
		uri := "claimdesk://reference/" + resource.Name
		declared := &sdk.Resource{
			URI: uri, Name: resource.Name, Title: resource.Title, Description: resource.Description,
			MIMEType: markdown, Size: int64(len(resource.Text)),
		}
		server.AddResource(declared, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: uri, MIMEType: markdown, Text: resource.Text}}}, nil
		})
	}
}
