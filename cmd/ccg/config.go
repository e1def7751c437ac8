package main

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// keyOfFlag holds the flags whose key in the file differs, most of them plurals.
var keyOfFlag = map[string]string{
	"alias": "aliases", "ignore-service": "ignore-services", "environment-name": "environment-names",
	"skip-folder": "skip-folders", "skip-file": "skip-files", "tier-name": "tier-names", "alert-label": "alert-labels",
	"prometheus-header": "prometheus-headers", "alertmanager-header": "alertmanager-headers",
	"allowed-host": "allowed-hosts", "allowed-origin": "allowed-origins", inputEnvironment: "environment",
	"oidc-client": "oidc-clients", "oidc-scope": "oidc-scopes", "oidc-role": "oidc-roles",
}

// settableFlags returns the flags that the file can hold, by their keys there.
func settableFlags() map[string]cli.Flag {
	flags := map[string]cli.Flag{}
	for _, flag := range slices.Concat(inputFlags(), serviceFlags(), serverFlags()) {
		if name := flag.Names()[0]; name != "config" {
			flags[cmp.Or(keyOfFlag[name], name)] = flag
		}
	}
	return flags
}

// withConfig has a command that takes --config read the file before it runs.
func withConfig(command *cli.Command) {
	action := command.Action
	if action == nil || !hasFlag(command, "config") || len(command.Subcommands) > 0 {
		return
	}
	command.Action = func(c *cli.Context) error {
		file, err := configOf(c)
		if err == nil {
			err = applyFile(c, file)
		}
		if err != nil {
			return usagef("%w", err)
		}
		return action(c)
	}
}

func configOf(c *cli.Context) (config.File, error) {
	switch variable := os.Getenv("CCG_CONFIG"); {
	case c.IsSet("config"):
		return config.Named(c.String("config"))
	case variable != "":
		return config.Named(variable)
	default:
		return config.Find()
	}
}

// applyFile sets the flags that the file holds and the command line does not. It reports every fault at once.
func applyFile(c *cli.Context, file config.File) error {
	flags, skipped := settableFlags(), slices.Concat(inputsToSkip(c, file.Settings), ineffectiveFlags(c))
	use := config.Use{Pushes: isPush(c), SharesText: defaultSharing(c) == answer.ShareFull}
	var faults []error
	for _, setting := range file.Settings {
		flag, known := flags[setting.Key]
		if !known {
			// A file that is no settings file at all would give one of these for each line.
			choices := words.Choices(setting.Key, slices.Sorted(maps.Keys(flags)))
			return errors.Join(append(faults, setting.Errorf("there is no such setting%s", choices))...)
		}
		if name := flag.Names()[0]; !hasFlag(c.Command, name) || c.IsSet(name) || slices.Contains(skipped, name) {
			continue
		}
		err := file.Permit(setting, use)
		if err == nil {
			err = applySetting(c, flag, setting, file)
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

func isPush(c *cli.Context) bool {
	return hasFlag(c.Command, "uri")
}

// ineffectiveFlags returns the command's flags that have no effect with this command line.
func ineffectiveFlags(c *cli.Context) []string {
	switch {
	case c.IsSet("http") && c.String("http") == "":
		return namesOf(httpFlags())
	case c.Command.Name == "export" && !exportsSite(c):
		return []string{"data-sharing"}
	default:
		return nil
	}
}

// inputsToSkip names the settings to ignore, so that the file's inputs do not mix with the command line's.
func inputsToSkip(c *cli.Context, settings []config.Setting) []string {
	pushing := isPush(c)
	holds := func(key string) bool {
		return slices.ContainsFunc(settings, func(s config.Setting) bool { return s.Key == key && len(s.Values) > 0 })
	}
	hasOtherInputs := slices.ContainsFunc(inputNames, holds) || holds("site") || c.IsSet("site")
	readsDatabase := c.IsSet("neo4j-uri") || holds("neo4j-uri") && !hasOtherInputs
	var database, site []string
	if !pushing && !c.IsSet("neo4j-uri") {
		database = []string{"neo4j-uri", "neo4j-ca", "neo4j-user"}
	}
	// A site that was made from its own last copy would never lose an entity.
	if !c.IsSet("site") && (c.IsSet("neo4j-uri") || exportsSite(c)) {
		site = namesOf(siteFlags())
	}
	switch {
	case givesOwnInputs(c):
		return slices.Concat(inputNames, database, site)
	case c.IsSet("graph"):
		// Beside exports alone, a source would hide all their other sources.
		return slices.Concat(inputNames, database, site, []string{"source"})
	case pushing && c.Bool("remove"), !pushing && readsDatabase && !hasFlag(c.Command, "base"):
		return append(site, sets.Without(namesOf(fileFlags()), flagsForWrites(c))...)
	default:
		return append(database, site...)
	}
}

func applySetting(c *cli.Context, flag cli.Flag, setting config.Setting, file config.File) error {
	name := flag.Names()[0]
	_, repeatable := flag.(*cli.StringSliceFlag)
	holdsPairs := slices.Contains([]string{"alias", "environment-name", "oidc-role", "tier-name"}, name)
	if setting.IsMap != holdsPairs && len(setting.Values) > 0 {
		return setting.Errorf("only aliases holds pairs, as in checkout-svc: component:checkout, " +
			"and oidc-roles, as in platform-team: admin, and environment-names, as in blue: production, " +
			"and tier-names, as in gold: 1")
	}
	if !repeatable && len(setting.Values) > 1 {
		return setting.Errorf("it takes one value, not a list")
	}
	var faults []error
	for _, value := range setting.Values {
		faults = append(faults, applyValue(c, flag, value, file))
	}
	return errors.Join(faults...)
}

func applyValue(c *cli.Context, flag cli.Flag, value config.Value, file config.File) (err error) {
	name, text := flag.Names()[0], value.Text
	if takesFile(flag) {
		if text, err = file.Path(value); err != nil {
			return err
		}
	}
	if err := checkValue(name, text); err != nil {
		return value.Errorf("%v", err)
	}
	if err := c.Set(name, text); err != nil {
		return value.Errorf("%.60q is not a value for it: %v", text, explainValue(flag, err))
	}
	return nil
}

func explainValue(flag cli.Flag, err error) error {
	switch flag.(type) {
	case *cli.BoolFlag:
		return errors.New("write true or false")
	case *cli.IntFlag:
		return errors.New("write a whole number")
	default:
		return err
	}
}
