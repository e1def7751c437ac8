// Package gateway puts an MCP server on HTTP: it decides which requests reach
// it, and as whom. It keeps no sessions, so any replica can answer any request.
package gateway

import (
	"context"
	"crypto/tls"
	stdlog "log"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/tools"
	"github.com/catalog-context-graph/ccg/mcp/internal/signin"
)

// transferTime is what a client has to send a request, and again to take its answer.
const transferTime = 30 * time.Second

type gateway struct {
	*http.ServeMux
	Options
	service  *tools.Service
	hosts    hostPolicy
	verifier *signin.Verifier
	limits   *limits
	// anonymousLimits is separate, so that a flood of anonymous requests cannot evict a caller's limit.
	anonymousLimits *limits
	refusals        *refusalLog
	protocol        http.Handler
}

// Serve gives the service an audit log, and serves until the context is done and
// the requests under way are answered.
func Serve(ctx context.Context, service *tools.Service, protocol *sdk.Server, options Options, log *slog.Logger) error {
	if err := options.Check(); err != nil {
		return err
	}
	g, err := newHandler(ctx, service, protocol, options, log)
	if err != nil {
		return err
	}
	defer g.refusals.flush()
	listener, scheme, err := listen(options, log)
	if err != nil {
		return err
	}
	callTimeout := service.LongestCall()
	server := &http.Server{
		Handler: g, ErrorLog: stdlog.New(connectionLog{g.refusals, log}, "", 0), MaxHeaderBytes: 64 << 10,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: transferTime + callTimeout,
		WriteTimeout: 2*transferTime + callTimeout, IdleTimeout: 15 * time.Minute,
	}
	log.Info("listening", "url", scheme+"://"+listener.Addr().String()+mcpPath, "sign_in", options.SignIn.Required(),
		"data_sharing", service.Sharing.String())
	warnOfExposure(options, log)
	for _, warning := range options.SignIn.Warnings(g.hosts.public) {
		log.Warn(warning)
	}

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("shutting down")
	shutdownCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout+10*time.Second)
	defer cancel()
	if server.Shutdown(shutdownCtx) != nil {
		log.Warn("cutting off the requests that are still under way")
	}
	return server.Close()
}

func newHandler(
	ctx context.Context, service *tools.Service, protocol *sdk.Server, options Options, log *slog.Logger,
) (_ *gateway, err error) {
	g := &gateway{ServeMux: http.NewServeMux(), Options: options, service: service}
	g.limits, g.anonymousLimits = newLimits(options), newLimits(options)
	if g.hosts, err = hostPolicyOf(options); err != nil {
		return nil, err
	}
	if g.verifier, err = signin.New(ctx, options.SignIn, log); err != nil {
		return nil, err
	}
	metrics := newMetrics()
	if options.LogLosses != nil {
		metrics.watchLog(options.LogLosses)
	}
	service.Audit = &access.Audit{Log: log, Observe: metrics.observe}
	g.refusals = newRefusalLog(service.Audit)
	protocol.AddReceivingMiddleware(onMessage, Recover(service, log))
	oneServer := func(*http.Request) *sdk.Server { return protocol }
	g.protocol = sdk.NewStreamableHTTPHandler(oneServer, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true,
		MaxRequestBodyBytes: int64(options.MostBodyBytes),
		// checkHost does its work, and also knows a proxy's name.
		DisableLocalhostProtection: true,
	})

	g.Handle(mcpPath, metrics.counting(g.serveMCP))
	g.Handle(mcpPath+"/{$}", metrics.counting(g.serveMCP))
	g.HandleFunc("GET /healthz", serveOK)
	g.Handle("GET /readyz", &readiness{service: service, log: log, logLosses: options.LogLosses})
	g.Handle("GET /metrics", metrics.handler())
	if options.SignIn.Issuer != "" {
		g.HandleFunc(metadataPath, g.serveMetadata)
		g.HandleFunc(metadataPath+"/", g.serveMetadata)
	}
	return g, nil
}

func listen(options Options, log *slog.Logger) (_ net.Listener, scheme string, err error) {
	address := options.Address
	if host, port, _ := net.SplitHostPort(address); strings.EqualFold(host, "localhost") {
		// Whatever the resolver says, this name has passed for loopback.
		address = net.JoinHostPort("127.0.0.1", port)
	}
	if options.CertificateFile == "" {
		listener, err := net.Listen("tcp", address)
		return listener, "http", err
	}
	certificate, err := openCertificate(options.CertificateFile, options.KeyFile, log)
	if err != nil {
		return nil, "", err
	}
	config := &tls.Config{GetCertificate: certificate.get, NextProtos: []string{"h2", "http/1.1"}}
	listener, err := tls.Listen("tcp", address, config)
	return listener, "https", err
}

func warnOfExposure(options Options, log *slog.Logger) {
	encrypted := options.CertificateFile != "" || strings.HasPrefix(options.PublicURL, "https:")
	switch {
	case !options.SignIn.Required() && (options.PublicURL != "" || len(options.AllowedHosts) > 0):
		log.Warn("nobody signs in, so whoever passes the proxy can call every tool that is listed")
	case !encrypted && !signin.IsLoopback(hostnameOf(options.Address)):
		log.Warn("tokens cross the network unencrypted, unless a proxy has TLS: give --tls-cert, " +
			"or the proxy's https URL as --public-url")
	}
}
