package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/catalog-context-graph/ccg/integration/internal/server"
)

var errKept = errors.New("a kept database has had its first push: leave this part out, or give another folder")

func (s *site) timeFirstPush(ctx context.Context) error {
	if s.firstPush == 0 {
		return errKept
	}
	return s.printBesidePlainLoad(ctx, "First push of "+s.String(), s.firstPush, 1)
}

// otherSources is how many the database holds before a large one joins them.
const otherSources = 100

func (b *bench) pushBesideOthers(ctx context.Context) error {
	s := b.medium
	options := server.Options{Data: filepath.Join(s.dir, "beside-others"), PageCacheMiB: s.pageCacheMiB()}
	defer os.RemoveAll(options.Data)
	err := withDatabase(ctx, options, func(db *database) (err error) {
		for n := 0; n < otherSources && err == nil; n++ {
			_, err = s.pushChain(ctx, db, fmt.Sprint("other", n))
		}
		return err
	})
	if err != nil {
		return err
	}
	var took time.Duration
	err = withDatabase(ctx, options, func(db *database) (err error) {
		took, err = s.push(ctx, db, s.defined(), inputFlags...)
		return err
	})
	if err != nil {
		return err
	}
	return s.printBesidePlainLoad(ctx, fmt.Sprintf("Push of %s beside %d other sources", s, otherSources), took, 1.5)
}

func (s *site) printBesidePlainLoad(ctx context.Context, work string, push time.Duration, target float64) error {
	reading, err := race(0, 3, s.read(ctx))
	if err != nil {
		return err
	}
	plain, err := s.plainLoad(ctx)
	if err == nil {
		work += ", less " + short(reading[0].median()) + " of reading"
		printAtMost(work, push-reading[0].median(), "plain load", plain, target)
	}
	return err
}

func (b *bench) largePush(context.Context) error {
	if b.medium.firstPush == 0 || b.large.firstPush == 0 {
		return errKept
	}
	printAtMost("First push of "+b.large.String(), b.large.firstPush, "of "+b.medium.String(), b.medium.firstPush, 12)
	return nil
}

func (b *bench) unchangedPush(ctx context.Context) error {
	s := b.medium
	again := func(int) (time.Duration, error) { return s.push(ctx, s.database, 0, inputFlags...) }
	return comparison{"Unchanged push of " + s.String(), "reading the files", 1.5}.race(1, 5, again, s.read(ctx))
}

func (b *bench) smallPush(ctx context.Context) error {
	into := func(s *site) trial {
		return func(int) (time.Duration, error) {
			took, err := s.pushChain(ctx, s.database, "ten")
			_, removeErr := s.push(ctx, s.database, -10, "--source", "ten", "--remove")
			return took, errors.Join(err, removeErr)
		}
	}
	row := comparison{"Push of 10 entities into " + b.large.String(), "into " + b.small.String(), 2}
	return row.race(30, 30, into(b.large), into(b.small))
}

// pushChain pushes a chain of ten services. They have edges into the company, but
// none along which a failure travels, so no other answer changes.
func (s *site) pushChain(ctx context.Context, db *database, source string) (time.Duration, error) {
	var catalog []byte
	for n := range 10 {
		catalog = fmt.Appendf(catalog, `---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: %[1]s-%[2]d}
spec: {type: service, lifecycle: production, owner: probe-team, system: probe, dependsOn: ["component:%[1]s-%[3]d"]}
`, source, n, (n+1)%10)
	}
	if err := os.WriteFile(filepath.Join(s.dir, "ten.yaml"), catalog, 0o644); err != nil {
		return 0, err
	}
	return s.push(ctx, db, 10, "--source", source, "--catalog", "ten.yaml")
}
