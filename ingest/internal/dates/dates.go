// Package dates reads dates as people and spreadsheets write them.
package dates

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

var (
	errNotADate  = errors.New("is not a date: write 2025-03-31 or 2025-03-31T14:05:00Z")
	errAmbiguous = errors.New("could be day-first or month-first: write the year first, as in 2025-03-31")
	errShortYear = errors.New("has a year of two digits, which could stand first or last: " +
		"write the year in full, as in 2025-03-31")
	errNotATime = errors.New("has a time that cannot be read: write 14:05:00Z, or an offset such as 14:05:00+01:00")
	errDayCount = errors.New("is not a date, but may be a spreadsheet's count of days: " +
		"format the column as a date and save it again")
)

const shortYearFirst = "06 1 2"

// These layouts apply once separators are spaces and letters are capitals.
var (
	dayLayouts = []string{
		"2006 1 2", "20060102", "2006 Jan 2", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006",
		"2 1 2006", "1 2 2006", "2 Jan 06", "Jan 2 06", "2 1 06", "1 2 06", shortYearFirst,
	}
	clockLayouts = []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM", "3PM", "150405"}
	zoneLayouts  = []string{"", "Z07:00", "Z0700", "Z07"}
)

var (
	// A date is an optional weekday, a day and an optional time of day.
	dateParts = lazy.Regexp(`^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?(.+?)` +
		`(?:(?:T|,? +(?:AT )?)(\d\d?(?::\d\d| ?[AP]\.?M|\d{4}).*))?$`)
	// The date command writes the year after the time.
	yearLast      = lazy.Regexp(`^(.+?)( \d\d:\d\d:\d\d(?: \S+)*) (\d{4})$`)
	daySeparators = lazy.Regexp(`(\d)(?:ST|ND|RD|TH)\b[ ,]*|[-/., 年月日]+`)
	dayCount      = lazy.Regexp(`^\d{5}(?:[.,]\d+)?$`)
	// An offset settles the zone, whatever name follows it.
	nameAfterOffset = lazy.Regexp(`([+-]\d\d:?\d\d) (?:[A-Z]{3,5}|\([A-Z ]+\))$`)
	// Other zone names are ambiguous, and time.Parse would take them for UTC.
	clockSpelling = strings.NewReplacer(" ", "", "UTC+", "+", "UTC-", "-", "GMT+", "+", "GMT-", "-",
		"UTC", "Z", "GMT", "Z", "A.M.", "AM", "P.M.", "PM")
)

// Order is a set of the orders of day and month that some dates show.
type Order uint8

// The orders.
const (
	DayFirst Order = 1 << iota
	MonthFirst
)

var orderOfLayout = map[string]Order{
	"2 1 2006": DayFirst, "2 1 06": DayFirst, "1 2 2006": MonthFirst, "1 2 06": MonthFirst,
}

// OrderOf returns the order that a date can only have, as 12/24/2026 does, or zero.
func OrderOf(text string) Order {
	if text == "" || len(text) > 7 && text[4] == '-' && text[7] == '-' {
		return 0 // Most dates have the year first.
	}
	_, errDay := DayFirst.Parse(text, time.UTC)
	_, errMonth := MonthFirst.Parse(text, time.UTC)
	switch _, err := Parse(text, time.UTC); {
	case err != nil || (errDay == nil) == (errMonth == nil):
		return 0
	case errDay == nil:
		return DayFirst
	default:
		return MonthFirst
	}
}

// IsSettled reports whether the set has exactly one order.
func (o Order) IsSettled() bool {
	return o == DayFirst || o == MonthFirst
}

func (o Order) allows(layout string) bool {
	return !o.IsSettled() || layout != shortYearFirst && orderOfLayout[layout]&^o == 0
}

// Parse reads the spellings of a date that have one meaning. A time with
// no zone is in the given one.
func Parse(text string, zone *time.Location) (time.Time, error) {
	return Order(0).Parse(text, zone)
}

// Parse also reads a date such as 12/03/2026, if the order is settled.
func (o Order) Parse(text string, zone *time.Location) (time.Time, error) {
	date, err := o.parseSpelling(text, zone)
	if err != nil {
		return time.Time{}, err
	}
	return InRange(date)
}

// InRange returns the date in UTC, unless it is before 1970 or after 9999.
func InRange(date time.Time) (time.Time, error) {
	if date = date.UTC(); date.Year() < 1970 || date.Year() > 9999 {
		return time.Time{}, errNotADate
	}
	return date, nil
}

func (o Order) parseSpelling(text string, zone *time.Location) (time.Time, error) {
	if date, err := time.Parse(time.RFC3339, text); err == nil {
		return date, nil
	}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		const digitsOfSeconds, digitsOfMilliseconds = 10, 13
		switch len(text) {
		case digitsOfSeconds:
			return time.Unix(number, 0), nil
		case digitsOfMilliseconds:
			return time.UnixMilli(number), nil
		}
	}
	if dayCount().MatchString(text) {
		return time.Time{}, errDayCount
	}
	text = strings.Join(strings.Fields(strings.ToUpper(text)), " ")
	parts := dateParts().FindStringSubmatch(yearLast().ReplaceAllString(text, "$1 $3$2"))
	if parts == nil {
		return time.Time{}, errNotADate
	}
	day, err := o.parseDay(daySeparators().ReplaceAllString(strings.Replace(parts[1], "SEPT ", "SEP ", 1), "$1 "), zone)
	if err != nil || parts[2] == "" {
		return day, err
	}
	return atTime(day, clockSpelling.Replace(nameAfterOffset().ReplaceAllString(parts[2], "$1")))
}

func (o Order) parseDay(text string, zone *time.Location) (time.Time, error) {
	var day time.Time
	for _, layout := range dayLayouts {
		reading, err := time.ParseInLocation(layout, strings.TrimSpace(text), zone)
		if err != nil || !o.allows(layout) {
			continue
		}
		switch {
		case day.IsZero() || day.Equal(reading):
			day = reading
		case layout == shortYearFirst:
			return time.Time{}, errShortYear
		default:
			return time.Time{}, errAmbiguous
		}
	}
	if day.IsZero() {
		return day, errNotADate
	}
	return day, nil
}

func atTime(day time.Time, clock string) (time.Time, error) {
	text := day.Format(time.DateOnly) + " " + clock
	for _, clockLayout := range clockLayouts {
		for _, zoneLayout := range zoneLayouts {
			layout := time.DateOnly + " " + clockLayout + zoneLayout
			if date, err := time.ParseInLocation(layout, text, day.Location()); err == nil {
				return date, nil
			}
		}
	}
	return time.Time{}, errNotATime
}
