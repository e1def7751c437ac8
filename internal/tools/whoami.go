package tools

import (
	"time"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/answer"
)

var whoami = Tool{
	Name:         "whoami",
	Description:  "Who this server takes you for: identity, role, what data it shares, and your use of its limits.",
	Toolset:      accountToolset,
	offered:      isAudited,
	besidesGraph: true,
	run:          runWhoami,
}

func runWhoami(c *call) error {
	caller := access.CallerOf(c.Ctx)
	c.About("caller", answer.Name(caller.ID()))
	c.SetUnlessZero("caller_name", caller.Name)
	c.Set("sign_in", answer.Name(caller.SignIn))
	c.SetUnlessZero("client", answer.Name(caller.Client))
	c.SetUnlessZero("expires", caller.Expires.UTC().Truncate(time.Second))
	c.Set("role", answer.Name(caller.Role.String()))
	c.Set("data_sharing", answer.Name(c.service.Sharing.String()))
	if caller.Usage != nil {
		c.Set("usage", caller.Usage())
	}
	c.Set("tools", answer.Names(c.callable))
	return nil
}
