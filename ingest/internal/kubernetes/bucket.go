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
	// otherBucket matches the variables whose bucket is no store of objects.
	otherBucket = lazy.Regexp(`(?i)influx|couchbase|histogram|bitbucket$|rate[_.-]?limit|token[_.-]?bucket`)
	// noBucketName matches a number, a duration or a switch.
	noBucketName = lazy.Regexp(`^(?:[\d.]+(?:ms|min|[smhd])?|yes|off)$`)
	// bucketValue takes a URL's scheme, if there is one, and a bucket's name. It admits no user and password.
	bucketValue = lazy.Regexp(
		`^((?:s3[an]?|gcs|gs)://|arn:aws:s3:::)?([a-z0-9][a-z0-9._-]{2,62})(?:[/?][^@]*)?$`)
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
	return doubt, named && strings.Contains(v.value, unknown)
}
