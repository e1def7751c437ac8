package signin

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

const (
	fetchEvery  = 5 * time.Second
	fetchBurst  = 3
	maxKeyBytes = 1 << 20
)

// keySource caches the provider's keys for go-oidc, which asks for them at every bad
// signature, and anyone can send those. It serves the last good keys when asked too
// often, and also while the provider is down.
type keySource struct {
	url     string
	client  *http.Client
	log     *slog.Logger
	fetches *rate.Limiter
	latest  atomic.Pointer[[]byte]
}

func newKeySource(ctx context.Context, client *http.Client, url string, log *slog.Logger) (*keySource, error) {
	fetches := rate.NewLimiter(rate.Every(fetchEvery), fetchBurst)
	source := &keySource{url: url, client: client, log: log, fetches: fetches}
	return source, source.fetch(ctx)
}

func (s *keySource) RoundTrip(request *http.Request) (*http.Response, error) {
	if s.fetches.Allow() {
		if err := s.fetch(request.Context()); err != nil {
			s.log.Warn("keeping the provider's last keys", "error", err)
		}
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(*s.latest.Load()))}, nil
}

func (s *keySource) fetch(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Cache-Control", "no-cache")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxKeyBytes))
	if err != nil {
		return err
	}
	var set struct{ Keys []json.RawMessage }
	if response.StatusCode != http.StatusOK || json.Unmarshal(body, &set) != nil || set.Keys == nil {
		return fmt.Errorf("%s answered %s, and with no key set", s.url, response.Status)
	}
	s.latest.Store(&body)
	return nil
}
