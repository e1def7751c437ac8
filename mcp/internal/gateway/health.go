package gateway

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/catalog-context-graph/ccg/internal/tools"
)

func serveOK(w http.ResponseWriter, _ *http.Request) {
	_, _ = fmt.Fprintln(w, "ok")
}

// readiness says whether the graph can be read and calls audited. Anyone may ask,
// so it asks the store at most once a second, and tells only the log why not.
type readiness struct {
	service *tools.Service
	log     *slog.Logger
	// logLosses may be nil.
	logLosses func() (int, bool)

	mu      sync.Mutex
	checked time.Time
	fault   error
}

func (r *readiness) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if r.logLosses != nil {
		if _, losing := r.logLosses(); losing {
			http.Error(w, "the log is losing lines, as standard error does not take them",
				http.StatusServiceUnavailable)
			return
		}
	}
	if r.check() != nil {
		http.Error(w, "the graph cannot be read; the server's log says why", http.StatusServiceUnavailable)
		return
	}
	serveOK(w, request)
}

func (r *readiness) check() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.checked) < time.Second {
		return r.fault
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_, fault := r.service.Reader().Status(ctx)
	switch {
	case fault != nil && r.fault == nil:
		r.log.Warn("not ready", "error", fault)
	case fault == nil && r.fault != nil:
		r.log.Info("ready again")
	}
	r.checked, r.fault = time.Now(), fault
	return fault
}
