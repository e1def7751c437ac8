package main

import (
	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/mcp"
)

func httpFlags() []cli.Flag {
	transport := inCategory("HTTP",
		textFlag("http", "serve at `ADDRESS`, such as 127.0.0.1:8080, under /mcp; only loopback without sign-in"),
		textFlag("public-url", "the `URL` that clients use, such as a proxy's"),
		listFlag("allowed-host", "also answer to the `NAME` in a Host header"),
		listFlag("allowed-origin", "let pages from `ORIGIN` call the server"),
		pathFlag("tls-cert", "serve HTTPS with the PEM certificates in `FILE`"),
		pathFlag("tls-key", "the `FILE` of the certificate's key"),
		numberFlag("rate-limit", "the most requests of one caller in a minute, as a `NUMBER`",
			mcp.DefaultRequestsPerMinute),
		numberFlag("concurrency-limit", "the most requests of one caller at once, as a `NUMBER`",
			mcp.DefaultMostConcurrent),
		numberFlag("body-limit", "the most `BYTES` in one request", mcp.DefaultMostBodyBytes),
	)
	signIn := inCategory("Sign-in, over HTTP",
		textFlag("oidc-issuer", "take access tokens of the OpenID provider at `URL`"),
		textFlag("oidc-audience", "the `AUDIENCE` that those tokens must name"),
		listFlag("oidc-client", "take only tokens issued to the client `ID`"),
		withDefaultText(mcp.DefaultScope,
			listFlag("oidc-scope", "take only tokens with `SCOPE`, and tell clients to ask for it")),
		textFlagOr("oidc-role-claim", "the `CLAIM` that holds roles or groups, such as realm_access.roles",
			mcp.DefaultRoleClaim),
		listFlag("oidc-role", "give a value of that claim a role, as `VALUE=ROLE`"),
		pathFlag("tokens", "take the static tokens whose hashes ccg token put in `FILE`"),
	)
	return append(transport, signIn...)
}

// httpOptionsOf returns options with no address when the server is to use standard input and output.
func httpOptionsOf(c *cli.Context) (mcp.HTTPOptions, error) {
	options := mcp.HTTPOptions{
		Address: c.String("http"), PublicURL: c.String("public-url"),
		AllowedHosts: c.StringSlice("allowed-host"), AllowedOrigins: c.StringSlice("allowed-origin"),
		CertificateFile: c.String("tls-cert"), KeyFile: c.String("tls-key"),
		RequestsPerMinute: c.Int("rate-limit"), MostConcurrent: c.Int("concurrency-limit"),
		MostBodyBytes: c.Int("body-limit"),
	}
	for _, name := range namesOf(httpFlags()) {
		switch {
		case !c.IsSet(name) || name == "http":
		case !c.IsSet("http"):
			return options,
				usagef("--%s needs --http ADDRESS; --http '' serves on standard input and output without it", name)
		case c.String(name) == "":
			// An unset variable in a script must not switch sign-in or TLS off.
			return options, usagef("--%s is empty", name)
		}
	}
	if options.Address == "" {
		return options, nil
	}
	if min(options.RequestsPerMinute, options.MostConcurrent, options.MostBodyBytes) < 1 {
		return options, usagef("--rate-limit, --concurrency-limit and --body-limit are at least 1")
	}
	options.SignIn = mcp.SignIn{
		Issuer: c.String("oidc-issuer"), Audience: c.String("oidc-audience"), Clients: c.StringSlice("oidc-client"),
		Scopes: c.StringSlice("oidc-scope"), RoleClaim: c.String("oidc-role-claim"), Roles: c.StringSlice("oidc-role"),
		TokenFile: c.String("tokens"),
	}
	// The service already has the level that --data-sharing gives.
	options.ShareText = true
	if err := options.Check(); err != nil {
		return options, usagef("%w", err)
	}
	return options, nil
}
