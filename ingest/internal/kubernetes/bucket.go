package kubernetes

import (
	"cmp"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

var (
	// bucketVariable takes the words that say what a bucket is for: UPLOADS in UPLOADS_S3_BUCKET_NAME.
	bucketVariable = lazy.Regexp(`(?i)^(.*?)(?:(?:aws|s3|gcs|storage)[_.-]?)*bucket(?:[_.-]?name)?$`)
	// bucketFirst takes those words where they come last: INVOICES in S3_BUCKET_INVOICES.
	bucketFirst = lazy.Regexp(`(?i)(?:^|[_.-])bucket(?:[_.-]name)?[_.-](.+)$`)
	// bucketSetting matches those that describe a bucket, and name none.
	bucketSetting = lazy.Regexp(`(?i)(?:^|[_.-])(?:region|location|prefix|path|dir|folder|endpoint|host|port|url|acl|` +
		`policy|size|count|capacity|ttl|enabled|style|type|key|id|user|secret|token|password)(?:$|[_.-])`)
	// otherBucket matches the variables whose bucket is no store of objects.
	otherBucket = lazy.Regexp(`(?i)influx|couchbase|histogram|bitbucket$|rate[_.-]?limit|token[_.-]?bucket`)
	// noBucketName matches a number, a duration or a switch.
	noBucketName = lazy.Regexp(`^(?:[\d.]+(?:ms|min|[smhd])?|yes|off)$`)
	// bucketValue takes the start of a URL, which may hold a password, and then a bucket's name.
	bucketValue = lazy.Regexp(
		`^((?:s3[an]?|gcs|gs)://(?:[^/:]+:.*@)?|arn:aws:s3:::)?([a-z0-9][a-z0-9._-]{2,62})(?:[/?][^@]*)?$`)
)

// bucketDoubt returns the doubt of a variable that names a bucket, or hides its name.
func bucketDoubt(v variable) (doubt graph.Doubt, found bool) {
	// The patterns are slow, and few variables name a bucket.
	if !strings.Contains(v.value, ":/") && !strings.HasPrefix(v.value, "arn:") &&
		!strings.Contains(strings.ToLower(v.name), "bucket") {
		return doubt, false
	}
	purpose, value := bucketVariable().FindStringSubmatch(v.name), bucketValue().FindStringSubmatch(v.value)
	named := purpose != nil && !otherBucket().MatchString(v.name)
	doubt = graph.Doubt{
		Name: cmp.Or(safeName(v.name), "env"), Sort: graph.AnyBucket, Origin: v.origin,
		Why: "it names a bucket, and a name alone makes no edge",
	}
	if named {
		doubt.Hints = []string{stemOf(purpose[1])}
	}
	isName := value != nil && !isLocal(value[2]) && !noBucketName().MatchString(value[2])
	if isName && (named || value[1] != "" && !isCredentialFlag(v.name)) {
		doubt.Hints = append(doubt.Hints, value[2])
		return doubt, true
	}
	// Such a variable may also be a credential, so its value is not kept.
	if last := bucketFirst().FindStringSubmatch(v.name); last != nil && purpose == nil {
		doubt.Hints = []string{stemOf(last[1])}
		named = !otherBucket().MatchString(v.name) && !bucketSetting().MatchString(last[1])
		return doubt, named && (isName || strings.Contains(v.value, unknown))
	}
	return doubt, named && strings.Contains(v.value, unknown)
}
