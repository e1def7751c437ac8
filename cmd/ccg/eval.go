package main

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/eval"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/backtest"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

func evalCommand() *cli.Command {
	return &cli.Command{
		Name: "eval",
		Usage: "measure what the graph finds against retrieval over the catalog's YAML, " +
			"or against past incidents",
		UsageText:   "ccg eval INPUTS --questions FILE\nccg eval INPUTS --generate NUMBER\nccg eval INPUTS --backtest",
		Description: "The exit status is 0 whatever the scores, and 1 if an error left a question without one.",
		Flags: slices.Concat([]cli.Flag{
			switchFlag("backtest", "measure how much of each past incident a blast radius covers"),
		}, questionFlags(), inputFlags(), serviceFlags(), outputFlags()),
		Before: atMostArguments(0),
		Action: runEval,
	}
}

func questionFlags() []cli.Flag {
	questions := []cli.Flag{
		pathFlag("questions", "a YAML `FILE` of questions with their expected answers"),
		withDefaultText("none", numberFlag("generate", "make this `NUMBER` of questions from the catalog", 0)),
		&cli.Uint64Flag{Name: "seed", Usage: "the `NUMBER` that picks the generated questions", Value: 1},
		&cli.IntSliceFlag{
			Name: "top", Usage: "retrieve `K` documents; repeatable", Value: cli.NewIntSlice(eval.DefaultK()...),
		},
		numberFlag("max-calls", "the most calls for one question when paging or iterating, as a `NUMBER`",
			eval.DefaultMaxCalls),
	}
	models := inCategory("Models (with CCG_EMBEDDINGS_KEY and CCG_CHAT_KEY from the environment)",
		textFlag("embeddings-url",
			"add dense retrieval, with the OpenAI-compatible API at `URL`, such as http://localhost:8080/v1"),
		textFlag("embeddings-model", "the `NAME` of the embedding model"),
		numberFlag("embeddings-bytes", "embed at most this `NUMBER` of a document's bytes", eval.DefaultEmbedBytes),
		textFlag("chat-url", "add a model's answers, from the OpenAI-compatible API at `URL`"),
		textFlag("chat-model", "the `NAME` of the chat model"),
	)
	return append(questions, models...)
}

func runEval(c *cli.Context) error {
	if c.Bool("backtest") {
		return runBacktest(c)
	}
	options, err := evalOptionsOf(c)
	if err != nil {
		return err
	}
	return withService(c, func(service *tools.Service, opened export.Store) error {
		options.Service = service
		var failures error
		changed := errors.New("a push changed the graph during the evaluation, so the scores may mix revisions; " +
			"run it again, or on an export with --graph")
		err := analysis.ReadOnce(c.Context, opened, changed, func(graph.Status) (err error) {
			if options.Entities, options.Edges, err = export.List(c.Context, opened); err != nil {
				return err
			}
			report, err := eval.Run(c.Context, options)
			if failures = err; report == nil {
				return nil
			}
			return printResult(c, report)
		})
		return errors.Join(failures, err)
	})
}

func evalOptionsOf(c *cli.Context) (eval.Options, error) {
	options := eval.Options{
		Questions: c.String("questions"), Generate: c.Int("generate"), Seed: c.Uint64("seed"),
		K: c.IntSlice("top"), MaxCalls: c.Int("max-calls"), EmbedBytes: c.Int("embeddings-bytes"),
		// The paths in an export or a database are those of another machine.
		FromFiles: c.String("neo4j-uri") == "" && !c.IsSet("graph"),
		Brief:     wantsText(c), Logf: warnf,
	}
	switch {
	case (options.Questions != "") == c.IsSet("generate"):
		return options, usagef("give either --questions FILE or --generate NUMBER, or --backtest")
	case c.IsSet("seed") && !c.IsSet("generate"):
		return options, usagef("--seed applies to --generate")
	case slices.Min(options.K) < 1:
		return options, usagef("--top is at least 1")
	}
	for _, flag := range []string{"generate", "max-calls", "embeddings-bytes"} {
		if c.IsSet(flag) && c.Int(flag) < 1 {
			return options, usagef("--%s is at least 1", flag)
		}
	}
	var embeddingsErr, chatErr error
	options.Embeddings, embeddingsErr = endpointOf(c, "embeddings")
	options.Chat, chatErr = endpointOf(c, "chat")
	return options, cmp.Or(embeddingsErr, chatErr)
}

// endpointOf never quotes the URL, in case someone put a key into it.
func endpointOf(c *cli.Context, use string) (eval.Endpoint, error) {
	variable := "CCG_" + strings.ToUpper(use) + "_KEY"
	key := strings.TrimSpace(os.Getenv(variable))
	endpoint := eval.Endpoint{URL: c.String(use + "-url"), Model: c.String(use + "-model"), Key: key}
	if !c.IsSet(use+"-url") && !c.IsSet(use+"-model") {
		return endpoint, nil
	}
	switch address, err := url.Parse(endpoint.URL); {
	case endpoint.URL == "" || endpoint.Model == "":
		return endpoint, usagef("give both --%s-url and --%[1]s-model", use)
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return endpoint, usagef("--%s-url is the base of an API, such as http://localhost:8080/v1", use)
	case address.User != nil || address.RawQuery != "":
		return endpoint, usagef("--%s-url takes no user, password or query; put the key in %s", use, variable)
	}
	return endpoint, nil
}

func runBacktest(c *cli.Context) error {
	for _, name := range namesOf(questionFlags()) {
		if c.IsSet(name) {
			return usagef("--backtest asks no questions, so --%s does not apply", name)
		}
	}
	return withService(c, func(service *tools.Service, opened export.Store) error {
		timeout := cmp.Or(service.Timeout, tools.DefaultTimeout)
		report, err := backtest.Backtest{Reader: opened, Budget: service.Budget, Timeout: timeout}.Run(c.Context)
		if err != nil {
			return err
		}
		return printResult(c, report)
	})
}
