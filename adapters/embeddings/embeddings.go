// Package embeddings calls a server that speaks OpenAI's embeddings API.
package embeddings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	path          = "/embeddings"
	requestTime   = time.Minute
	maxReplyBytes = 32 << 20
)

// Client implements ports.Embedder.
type Client struct {
	url, model, key string
	http            *http.Client
}

// New takes the API's base address, or that of its embeddings route. The key may be empty.
// The operator chose the address, so it may be a private one.
func New(address, model, key string) (*Client, error) {
	u, err := url.Parse(address)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return nil, errors.New("--embeddings-url must be an http or https address, such as https://api.openai.com/v1")
	}
	if model == "" {
		return nil, errors.New("--embeddings-url needs --embeddings-model, such as text-embedding-3-small")
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), path) + path
	return &Client{url: u.String(), model: model, key: key, http: &http.Client{
		Timeout: requestTime,
		// Clients' files go only where the operator said.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Model implements ports.Embedder.
func (c *Client) Model() string { return c.model }

type request struct {
	Model  string   `json:"model"`
	Input  []string `json:"input"`
	Format string   `json:"encoding_format"`
}

type reply struct {
	Data []struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	} `json:"data"`
}

// Embed implements ports.Embedder. Its errors hold nothing of the reply, which may quote the texts or the key.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	body, err := json.Marshal(request{Model: c.model, Input: texts, Format: "float"})
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		post.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(post)
	if err != nil {
		return nil, fmt.Errorf("reach the embeddings server: %w", errors.Unwrap(err)) // the outer error quotes the address, and any key in it
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the embeddings server answered %s", response.Status)
	}
	var got reply
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(&got); err != nil {
		return nil, fmt.Errorf("read the embeddings server's reply: %w", err)
	}
	return got.inOrder(len(texts))
}

func (r reply) inOrder(texts int) ([][]float32, error) {
	if len(r.Data) != texts {
		return nil, fmt.Errorf("the embeddings server gave %d vectors for %d texts", len(r.Data), texts)
	}
	vectors := make([][]float32, texts)
	for _, item := range r.Data {
		if item.Index < 0 || item.Index >= texts || vectors[item.Index] != nil || len(item.Embedding) == 0 || len(item.Embedding) != len(r.Data[0].Embedding) {
			return nil, errors.New("the embeddings server did not give each text one vector of the same length")
		}
		vectors[item.Index] = item.Embedding
	}
	return vectors, nil
}
