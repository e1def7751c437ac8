package company

import (
	"strconv"
	"strings"
)

// newRef joins words into a reference, with a number if it is taken.
func (g *generator) newRef(kind string, words ...string) string {
	ref := kind + ":" + strings.Join(words, "-")
	g.taken[ref]++
	if uses := g.taken[ref]; uses > 1 {
		return ref + "-" + strconv.Itoa(uses)
	}
	return ref
}

// form pairs the end of a name with the spec.type that goes with it.
type form struct {
	suffix, entityType string
}

var (
	frontForms = []form{
		{"web", "website"}, {"portal", "website"}, {"admin", "website"}, {"app", "mobile-app"},
		{"job", "cron-job"}, {"bot", "service"}, {"worker", "service"},
	}
	serviceForms = []form{
		{"service", "service"}, {"svc", "service"}, {"engine", "service"}, {"core", "service"},
		{"proxy", "service"}, {"server", "service"}, {"broker", "service"},
	}
	libraryForm   = form{"lib", "library"}
	resourceForms = []form{
		{"db", "database"}, {"pg", "database"}, {"cache", "cache"}, {"queue", "queue"},
		{"topic", "kafka-topic"}, {"bucket", "s3-bucket"}, {"index", "search-index"},
	}
)

// No word here is "probe", "retired" or "legacy", which mark the island, the
// dangling references and the unknown services.
var (
	areas = strings.Fields(`commerce finance logistics growth identity media support insights
		infrastructure security marketplace people compliance advertising travel lending`)
	markets  = strings.Fields(`retail partner mobile global internal wholesale merchant regional consumer business`)
	subjects = strings.Fields(`account address advert alert article auction badge balance basket billing
		booking brand budget bundle campaign card cargo carrier catalog channel chat claim comment consent
		contact contract coupon courier credit customer deal delivery deposit device discount dispute driver
		email expense fare feed fleet fraud gift image invoice label ledger license listing loan login
		loyalty member menu message meter offer order parcel payment payout payroll photo plan policy price
		product profile quote rating receipt refund rental return review reward risk route seat seller
		session shift stock store supplier survey tax tenant ticket token trade trip video voucher wallet`)
	activities = strings.Fields(`access archive audit backup batch capture check cleanup config detail
		digest dispatch draft edit events export filter forecast history import intake limits lookup match
		merge metrics notify planning preview publish query quota ranking render replay report retry routing
		rules schedule scoring search setup signup stats status stream summary sync tracking upload verify`)
	languages  = strings.Fields(`go go java java kotlin python python typescript rust ruby`)
	regions    = strings.Fields(`eu-west eu-north us-east us-west ap-south`)
	lifecycles = strings.Fields(`production production production production production production
		experimental deprecated`)
	symptoms = []string{
		"timed out under load", "failed after a deploy", "ran out of connections", "served stale data", "lost a zone",
	}
)
