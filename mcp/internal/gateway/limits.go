package gateway

import (
	"math"
	"net/http"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/catalog-context-graph/ccg/internal/access"
)

// maxCallers bounds memory. The least recently used limit is evicted, and starts again at full.
const maxCallers = 50_000

// limits holds each caller's use of this replica.
type limits struct {
	Options

	mu    sync.Mutex
	rates *simplelru.LRU[string, *rate.Limiter]
	// running has only the callers with a request under way.
	running map[string]int
}

func newLimits(options Options) *limits {
	rates, _ := simplelru.NewLRU[string, *rate.Limiter](maxCallers, nil) // It fails only for a size below 1.
	return &limits{Options: options, rates: rates, running: map[string]int{}}
}

func (l *limits) rateOf(caller string) *rate.Limiter {
	limiter, known := l.rates.Get(caller)
	if !known {
		limiter = rate.NewLimiter(rate.Limit(l.RequestsPerMinute)/60, l.RequestsPerMinute)
		l.rates.Add(caller, limiter)
	}
	return limiter
}

// begin admits a number of requests, for which end must follow.
func (l *limits) begin(caller string, requests int) *refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running[caller]+requests > l.MostConcurrent {
		const text = "you may have %d requests under way at once"
		return refusef(http.StatusTooManyRequests, "concurrency_limit", text, l.MostConcurrent).with("Retry-After", "1")
	}
	refused := l.spendLocked(caller, requests)
	if refused == nil {
		l.running[caller] += requests
	}
	return refused
}

// spend counts a request against the rate only, as it is refused and does not run.
func (l *limits) spend(caller string) *refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.spendLocked(caller, 1)
}

func (l *limits) spendLocked(caller string, requests int) *refusal {
	limiter := l.rateOf(caller)
	if limiter.AllowN(time.Now(), requests) {
		return nil
	}
	wait := max(1, int(math.Ceil((float64(requests)-limiter.Tokens())/float64(limiter.Limit()))))
	refused := refusef(http.StatusTooManyRequests, "rate_limit", "you may make %d requests a minute; try again in %d s",
		l.RequestsPerMinute, wait)
	return refused.with("Retry-After", strconv.Itoa(wait))
}

func (l *limits) end(caller string, requests int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running[caller] -= requests; l.running[caller] == 0 {
		delete(l.running, caller)
	}
}

func (l *limits) usage(caller string) access.Usage {
	l.mu.Lock()
	defer l.mu.Unlock()
	return access.Usage{
		RequestsPerMinute: l.RequestsPerMinute, RequestsLeft: int(l.rateOf(caller).Tokens()),
		MostConcurrent: l.MostConcurrent, Concurrent: l.running[caller], MostBodyBytes: l.MostBodyBytes,
	}
}

// limitAnonymous counts a request that was refused before or at sign-in, and returns the
// answer to it. A valid token never gets here, so anonymous requests cannot use up the
// limit of a caller with the same address, which behind a proxy is every caller.
func (g *gateway) limitAnonymous(caller access.Caller, refused *refusal) *refusal {
	key := networkOf(caller.Address)
	switch {
	case caller.SignIn != "":
		key = caller.ID()
	case refused.expired:
		// A client renews its token only on a 401, which a flood must not take from it.
		key += " expired"
	}
	limited := g.anonymousLimits.spend(key)
	if limited == nil {
		return refused
	}
	limited.message += "; this one was refused anyway: " + refused.message
	if challenge := refused.header.Get("WWW-Authenticate"); challenge != "" {
		return limited.with("WWW-Authenticate", challenge)
	}
	return limited
}

// networkOf drops the port, and the half of an IPv6 address that a host may choose.
func networkOf(peer string) string {
	parsed, err := netip.ParseAddrPort(peer)
	if err != nil {
		return peer
	}
	address := parsed.Addr().Unmap()
	return netip.PrefixFrom(address, min(address.BitLen(), 64)).Masked().String()
}
