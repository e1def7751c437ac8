// Package pagerduty reads who is on call from PagerDuty's REST API. It only sends GET.
package pagerduty

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/internal/fetch"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

const (
	// policyLifetime is how long a service's escalation policy is remembered. Who is on call never is.
	policyLifetime = 10 * time.Minute
	// atOnce is low, as PagerDuty limits each key's rate.
	atOnce    = 4
	pageSize  = 100
	mostPages = 20
	mostBytes = 8 << 20
)

// ErrNoToken is the outcome of every look-up of a client without a token.
var ErrNoToken = errors.New("PAGERDUTY_TOKEN is not set")

var idShape = lazy.Regexp(`^[A-Za-z0-9_-]{1,64}$`)

// Client is safe for concurrent use.
type Client struct {
	server   *fetch.Client
	hasToken bool
	// policies holds a knownPolicy for each service's ID.
	policies sync.Map
}

type knownPolicy struct {
	id    string
	until time.Time
}

// New takes an API key, or an OAuth token after "Bearer ".
func New(baseURL, token string) (*Client, error) {
	token = strings.TrimPrefix(strings.TrimSpace(token), "Token token=")
	server, err := fetch.New(baseURL, token)
	if err != nil {
		return nil, err
	}
	server.LimitBody(mostBytes)
	headers := []string{"Accept: application/vnd.pagerduty+json;version=2"}
	if token != "" && !strings.HasPrefix(token, "Bearer ") {
		headers = append(headers, "Authorization: Token token="+token)
	}
	return &Client{server: server, hasToken: token != ""}, server.AddHeaders(headers)
}

// Person is someone on call.
type Person struct {
	ID, Name string
	// Until is zero for one who is always on call.
	Until time.Time
}

// Outcome holds those whom a service's incident would reach first, or why that is unknown.
type Outcome struct {
	People []Person
	Err    error
}

// OnCall returns an outcome for each service, within the timeout.
func (c *Client) OnCall(ctx context.Context, services []string, timeout time.Duration) map[string]Outcome {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// One slow service must leave time to ask about the others.
	early, cancelEarly := context.WithTimeout(ctx, timeout*2/3)
	defer cancelEarly()
	policies, faults := make([]string, len(services)), make([]error, len(services))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, service := range services {
		group.Go(func() error {
			policies[i], faults[i] = c.policyOf(early, service)
			return nil
		})
	}
	_ = group.Wait() // Each fault is kept with its service.

	shifts, err := c.shiftsOf(ctx, policies)
	outcomes := map[string]Outcome{}
	for i, service := range services {
		if fault := cmp.Or(faults[i], err); fault != nil {
			outcomes[service] = Outcome{Err: fault}
		} else {
			outcomes[service] = Outcome{People: firstLevel(shifts[policies[i]])}
		}
	}
	return outcomes
}

type reference struct {
	ID, Summary, Name string
}

func (c *Client) policyOf(ctx context.Context, service string) (string, error) {
	if !c.hasToken {
		return "", ErrNoToken
	}
	if !idShape().MatchString(service) {
		return "", errors.New("that is not the ID of a service")
	}
	cached, _ := c.policies.Load(service)
	if known, _ := cached.(knownPolicy); time.Now().Before(known.until) {
		return known.id, nil
	}
	var reply struct {
		Service struct {
			Policy reference `json:"escalation_policy"`
		}
	}
	if err := c.get(ctx, "/services/"+service, nil, &reply); err != nil {
		return "", err
	}
	if reply.Service.Policy.ID == "" {
		return "", fmt.Errorf("%s: the answer names no escalation policy", c.server.Name())
	}
	c.policies.Store(service, knownPolicy{reply.Service.Policy.ID, time.Now().Add(policyLifetime)})
	return reply.Service.Policy.ID, nil
}

type shift struct {
	Policy reference `json:"escalation_policy"`
	Level  int       `json:"escalation_level"`
	User   reference
	End    time.Time
}

// shiftsOf returns the present shifts of every level, by policy. It does not ask for users' details.
func (c *Client) shiftsOf(ctx context.Context, policies []string) (map[string][]shift, error) {
	policies = sets.NonZero(policies)
	shifts, offset := map[string][]shift{}, 0
	if len(policies) == 0 {
		return shifts, nil
	}
	for range mostPages {
		var reply struct {
			OnCalls []shift
			More    bool
		}
		err := c.get(ctx, "/oncalls", url.Values{
			"escalation_policy_ids[]": policies, "time_zone": {"UTC"},
			"limit": {strconv.Itoa(pageSize)}, "offset": {strconv.Itoa(offset)},
		}, &reply)
		if err != nil {
			return nil, err
		}
		if reply.OnCalls == nil {
			return nil, fmt.Errorf("%s: the answer has no list of who is on call", c.server.Name())
		}
		for _, each := range reply.OnCalls {
			shifts[each.Policy.ID] = append(shifts[each.Policy.ID], each)
		}
		if offset += len(reply.OnCalls); !reply.More {
			return shifts, nil
		}
	}
	return nil, fmt.Errorf("%s: the list of who is on call has over %d pages", c.server.Name(), mostPages)
}

// firstLevel returns each person of the lowest level once, by name.
func firstLevel(shifts []shift) []Person {
	if len(shifts) == 0 {
		return nil
	}
	lowest := slices.MinFunc(shifts, func(a, b shift) int { return cmp.Compare(a.Level, b.Level) }).Level
	people := map[string]Person{}
	for _, each := range shifts {
		known, isKnown := people[each.User.ID]
		staysLonger := !known.Until.IsZero() && (each.End.IsZero() || each.End.After(known.Until))
		if each.Level == lowest && (!isKnown || staysLonger) {
			people[each.User.ID] = Person{each.User.ID, cmp.Or(each.User.Summary, each.User.Name), each.End.UTC()}
		}
	}
	return slices.SortedFunc(maps.Values(people), func(a, b Person) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
}

func (c *Client) get(ctx context.Context, path string, query url.Values, reply any) error {
	body, err := c.server.Get(ctx, path, query)
	if err == nil && json.Unmarshal(body, reply) != nil {
		return fmt.Errorf("%s: the answer is not that of PagerDuty's API: check the URL", c.server.Name())
	}
	return err
}
