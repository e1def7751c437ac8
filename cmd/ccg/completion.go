package main

import (
	"fmt"

	"github.com/urfave/cli/v2"
)

// Each script asks ccg for the commands, or with a final "-" the flags, that may
// come next. When there are none, the shell offers files.
var completionScripts = map[string]string{
	"bash": bashCompletion,
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion,
	"fish": `function __ccg_complete
  set -l words (commandline -opc)
  string match -q -- '-*' (commandline -ct); and set -a words -
  $words ` + completionFlag + ` 2>/dev/null
end
complete -c ccg -a '(__ccg_complete)'
`,
}

const bashCompletion = `_ccg() {
  local current=${COMP_WORDS[COMP_CWORD]} asked=("${COMP_WORDS[@]:0:$COMP_CWORD}")
  [[ $current == -* ]] && asked+=(-)
  COMPREPLY=($(compgen -W "$(SHELL=bash "${asked[@]}" ` + completionFlag + ` 2>/dev/null)" -- "$current"))
}
complete -o default -F _ccg ccg
`

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for bash, zsh or fish",
		UsageText: "source <(ccg completion bash)\nsource <(ccg completion zsh)\nccg completion fish | source",
		Before:    func(c *cli.Context) error { return refuseExtraArguments(c, 1) },
		Action: func(c *cli.Context) error {
			script, known := completionScripts[c.Args().First()]
			if !known {
				return usagef("name a shell: bash, zsh or fish")
			}
			_, err := fmt.Print(script)
			return err
		},
	}
}
