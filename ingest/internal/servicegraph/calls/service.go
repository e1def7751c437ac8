package calls

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Service is one end of a call. Its Name is empty if the input gives none.
type Service struct {
	Namespace, Name string
	// Kubernetes is the namespace that the service runs in, when that is known.
	Kubernetes string
	// Environment is the one that the service reports, or that its namespace suggests.
	Environment string
	// writtenEnvironment is the reported one as it was written, until a Ledger applies the company's names.
	writtenEnvironment string
	// Host is where a peer was reached, as in graph.Call.
	Host string
	// Match has graph.MatchResource for a database or a broker, graph.MatchChannel for a topic, and
	// graph.MatchAddress for a name that is too weak to become an entity of its own.
	Match graph.Match
	// NamedByPeer is true when the name comes from the other end of the call, and
	// so may be short for that of a traced service.
	NamedByPeer bool
}

// IsResource reports whether the service is a database, a broker or a topic.
func (s Service) IsResource() bool {
	return s.Match&graph.MatchResource != 0
}

// AsResource marks the service as a database or a broker.
func (s Service) AsResource() Service {
	s.Match |= graph.MatchResource
	return s
}

// Named returns the service that is written "name" or "namespace/name".
func Named(name string) Service {
	namespace, rest, _ := strings.Cut(name, "/")
	if namespace == "" || rest == "" || strings.Contains(rest, "/") || strings.Contains(namespace, ":") {
		return Service{Name: name}
	}
	return Service{Namespace: namespace, Name: rest}
}

// Traced returns a service as it reports itself. All but the name may be empty.
func Traced(name, namespace, kubernetes, environment string) Service {
	service := Named(name)
	service.Kubernetes, service.writtenEnvironment = kubernetes, environment
	if namespace != "" && namespace != service.Namespace {
		service.Namespace, service.Name = namespace, name
	} else if service.Namespace == "" {
		service.Namespace = kubernetes
	}
	service.Environment = cmp.Or(graph.EnvironmentNamed(redact.Name(environment)),
		graph.EnvironmentIn(kubernetes), graph.EnvironmentIn(service.Namespace))
	// Istio's tracers write name.namespace.
	labels := strings.Split(name, ".")
	if service.Environment == "" && (len(labels) == 2 || len(labels) > 2 && labels[2] == "svc") {
		service.Environment = graph.EnvironmentIn(labels[1])
	}
	return service
}

// Unnamed returns a placeholder for what another service talks to, such as its "peer" or its "redis".
// It matches no entity, and so becomes a loose end, which an alias can settle.
func Unnamed(what string, of Service) Service {
	const longest = 200
	name := strings.ReplaceAll(redact.Name("unnamed-"+what+"-of-"+of.String()), "/", "-")
	name = strings.ReplaceAll(name[:min(len(name), longest)], ".", "-")
	return Service{Name: strings.ToValidUTF8(name, ""), Match: graph.MatchAddress}
}

var (
	// aroundHost passes over a scheme and a user, whose password may hold a slash
	// unless it looks like a port, and stops at a further host or a path.
	aroundHost  = lazy.Regexp(`^(?:dns:/*|[\w+.:-]+://)?(?:[^/]*@|[^/:\[]*:\d*[^\d/].*@)?([^,;/?#]*)`)
	clusterHost = lazy.Regexp(`(?i)([^.]+)\.([^.]+)\.svc(?:\.[^.]+)*$`)
	hostName    = lazy.Regexp(`^[\w.-]{1,253}$`)
)

// AtAddress returns the service at a host name, an IP address, either with a port, or a URL.
// It has no name if IsLocal is true of the address.
func AtAddress(address string) Service {
	host := hostIn(address)
	if host == "" || IsLocal(address) {
		return Service{}
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return Service{Name: ip.Unmap().WithZone("").String(), Match: graph.MatchAddress}
	}
	if parts := clusterHost().FindStringSubmatch(host); parts != nil {
		return Service{Namespace: parts[2], Name: parts[1], NamedByPeer: true}
	}
	return Service{Name: host, NamedByPeer: true}
}

func hostIn(address string) string {
	address, _, _ = strings.Cut(address, "?")
	host := aroundHost().FindStringSubmatch(address)[1]
	if bare, _, err := net.SplitHostPort(host); err == nil {
		host = bare
	}
	return strings.TrimSuffix(strings.Trim(host, "[]"), ".")
}

// IsLocal reports whether an address leads to the caller's own machine, as a sidecar's or a socket's does.
func IsLocal(address string) bool {
	host := hostIn(address)
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.Unmap().IsGlobalUnicast()
	}
	return strings.EqualFold(host, "localhost") || strings.HasPrefix(address, "unix:") ||
		strings.HasSuffix(address, ".sock")
}

// IsIP reports whether only an IP address names the service.
func (s Service) IsIP() bool {
	if s.Match&graph.MatchAddress == 0 {
		return false
	}
	_, err := netip.ParseAddr(s.Name)
	return err == nil
}

// Address writes a result of AtAddress as graph.Need.Address does. It is empty for what
// is no host, such as a piece of a connection string.
func (s Service) Address() string {
	address := s.Name
	if s.Namespace != "" {
		address += "." + s.Namespace + ".svc"
	}
	if !s.IsIP() && !hostName().MatchString(address) || redact.Name(address) != address {
		return ""
	}
	return strings.ToLower(address)
}

// AsHost names a database or a broker by its host alone. A Service's "namespace/name" would read as "host/database".
func (s Service) AsHost() Service {
	if s.Namespace != "" && s.NamedByPeer {
		return Service{Name: s.Name + "." + s.Namespace + ".svc"}
	}
	return s
}

// Peer returns the service that the other end calls by a name or an address.
func Peer(name string) Service {
	if service := Named(name); service.Namespace != "" {
		return service
	}
	return AtAddress(name)
}

// String returns "name" or "namespace/name".
func (s Service) String() string {
	if s.Namespace == "" {
		return s.Name
	}
	return s.Namespace + "/" + s.Name
}

// Anonymous reports whether the service has no name, or the one that
// OpenTelemetry gives to all that set none.
func (s Service) Anonymous() bool {
	return s.Name == "" || strings.HasPrefix(s.Name, "unknown_service")
}

// Check returns an error if a name is too long to keep.
func Check(services ...Service) error {
	for _, service := range services {
		if len(service.Environment) > graph.MaxRefLength {
			return fmt.Errorf("the environment %s: %w", redact.Quote(service.Environment), refs.ErrTooLong)
		}
		if name := service.String(); len(name) > graph.MaxRefLength || len(redact.Name(name)) > graph.MaxRefLength {
			return fmt.Errorf("the name %s: %w", redact.Quote(name), refs.ErrTooLong)
		}
	}
	return nil
}

var (
	brokers   = sets.OfWords("activemq amqp jms kafka nats pulsar rabbitmq rocketmq sqs")
	databases = sets.OfWords(`cassandra clickhouse dynamodb elasticsearch mariadb memcached mongodb mssql mysql
		oracle postgres postgresql redis sqlite valkey`)
)

// IsBroker reports whether the name is that of a message broker as a product.
func (s Service) IsBroker() bool {
	return brokers[strings.ToLower(s.Name)]
}

// IsProduct reports whether the name is that of a broker or database as a product.
func (s Service) IsProduct() bool {
	return s.IsBroker() || databases[strings.ToLower(s.Name)]
}
