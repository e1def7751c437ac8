package main

import (
	"fmt"
	"slices"
	"time"
)

// tableHeader starts the Markdown table, which is printed a row at a time.
const tableHeader = "| Work | ccg | Comparator | Ratio | Target | Met |\n|---|---|---|---|---|---|"

func printRow(work, ours, comparator, ratio, target string, met bool) {
	verdict := map[bool]string{true: "yes", false: "**no**"}[met]
	fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", work, ours, comparator, ratio, target, verdict)
}

// printAtMost reports ours against a comparator's time.
func printAtMost(work string, ours time.Duration, comparator string, theirs time.Duration, target float64) {
	ratio := ours.Seconds() / theirs.Seconds()
	printRow(work, short(ours), comparator+": "+short(theirs), fmt.Sprintf("%.2f", ratio),
		fmt.Sprintf("≤ %g", target), ratio <= target)
}

// printBeside reports a ratio that has no target.
func printBeside(work string, ours time.Duration, comparator string, theirs time.Duration) {
	ratio := ours.Seconds() / theirs.Seconds()
	fmt.Printf("| %s | %s | %s: %s | %.2f | | |\n", work, short(ours), comparator, short(theirs), ratio)
}

func printMemory(work string, mib, target int) {
	printRow(work, fmt.Sprintf("%d MiB", mib), "", "", fmt.Sprintf("≤ %d MiB", target), mib <= target)
}

func short(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

// A trial does its work for a round, and returns the time of the part that counts.
type trial func(round int) (time.Duration, error)

// timing is the trial that times all of the same work in each round.
func timing(work func() error) trial {
	return func(int) (time.Duration, error) { return timed(work) }
}

// cycling is the trial that takes the next item in each round.
func cycling[T any](items []T, try func(item T) (time.Duration, error)) trial {
	return func(round int) (time.Duration, error) { return try(items[round%len(items)]) }
}

func timed(work func() error) (time.Duration, error) {
	began := time.Now()
	err := work()
	return time.Since(began), err
}

type times []time.Duration

func (t times) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(t))[len(t)*p/100]
}

func (t times) median() time.Duration {
	return t.percentile(50)
}

// race runs the trials in turn and with a rotating start, so that noise and
// caches favour none. The first rounds only warm up.
func race(warmUp, rounds int, trials ...trial) ([]times, error) {
	all := make([]times, len(trials))
	for round := range warmUp + rounds {
		for turn := range trials {
			i := (round + turn) % len(trials)
			took, err := trials[i](round)
			if err != nil {
				return nil, err
			}
			if round >= warmUp {
				all[i] = append(all[i], took)
			}
		}
	}
	return all, nil
}

// comparison is a row in which ccg may take at most target times as long as a comparator.
type comparison struct {
	work, comparator string
	target           float64
}

// race prints the row for the medians of two trials.
func (c comparison) race(warmUp, rounds int, ours, theirs trial) error {
	all, err := race(warmUp, rounds, ours, theirs)
	if err == nil {
		printAtMost(c.work, all[0].median(), c.comparator, all[1].median(), c.target)
	}
	return err
}
