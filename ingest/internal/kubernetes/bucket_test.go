package kubernetes

import (
	"strings"
	"testing"
)

func TestWhichVariablesNameABucket(t *testing.T) {
	for written, want := range map[string]string{
		"CORPORATE_BUCKET=files":             "corporate files",
		"GENERATED_REPORTS_BUCKET=2027-logs": "generated-reports 2027-logs",
		"OUT=s3://files?region=eu-west-1":    "files",
		"OUT=s3://key:se/cret@files/in":      "files",
		"S3_BUCKET_INVOICES=acme-bills":      "invoices",
		"S3_BUCKET_REGION=eu-west-1":         "",
		"BUCKET_ACCESS_KEY=abcdef":           "",
		"RATE_LIMIT_BUCKET=global":           "",
		"LEAKY_BUCKET=100":                   "",
		"TIME_BUCKET=15m":                    "",
		"USE_S3_BUCKET=yes":                  "",
		"BITBUCKET=acme":                     "",
	} {
		name, value, _ := strings.Cut(written, "=")
		doubt, found := bucketDoubt(variable{name: name, value: value})
		if found != (want != "") || found && strings.Join(doubt.Hints, " ") != want {
			t.Errorf("%s: found is %t with the hints %q; want %q", written, found, doubt.Hints, want)
		}
	}
}
