// Command generate writes a generated company's catalog, service graph and
// incidents to a folder.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/catalog-context-graph/ccg/internal/company"
)

func main() {
	var options company.Options
	flag.IntVar(&options.Entities, "entities", 10_000, "`number` of entities")
	flag.Uint64Var(&options.Seed, "seed", 1, "`number` that picks the company")
	flag.IntVar(&options.Hub, "hub", 0, "add "+company.HubRef+" with this `number` of direct dependents")
	flag.BoolVar(&options.Dense, "dense", false, "a second shape, with more edges and a file for each component")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: generate [flags] DIR")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	c := company.Generate(options)
	if err := c.Write(flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
	fmt.Fprintf(os.Stderr, "Wrote %d entities, %d calls and %d incidents to %s\n",
		len(c.Entities), len(c.Calls), len(c.Incidents), flag.Arg(0))
}
