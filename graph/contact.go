package graph

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file says how to reach the people behind an entity.

// HasPager reports whether the entity has a PagerDuty service, by its ID or by an integration key.
func (e Entity) HasPager() bool {
	return e.PagerDuty != "" || e.HasPagerKey
}

// HasPager is Entity.HasPager.
func (s *Step) HasPager() bool {
	return s.PagerDuty != "" || s.HasPagerKey
}

// longestChannel is not part of channelName, where a counted repeat would compile to megabytes.
const longestChannel = 81

var (
	chatWords   = sets.OfWords("slack chat discord mattermost msteams zulip")
	chatHost    = lazy.Regexp(`(^|\.)((slack|teams\.microsoft|discord|chat\.google)\.com|discord\.gg)$`)
	channelName = lazy.Regexp(`^#?[\pL\pN][\pL\pN._-]*$`)
	// notAChannel finds the link to a person or a direct message, and the hook that posts to a channel.
	notAChannel = lazy.Regexp(
		`(?i:hook|token|invite|/(team|users?|user_profile|dm|messages|l/chat)/|://user|[?&]users?=)` +
			`|@|[/=][DUW][A-Z0-9]{8,}\b`)
)

// Chat returns the name or link of the entity's chat channel, from its annotations or links. It is never a person's.
func (e Entity) Chat() string {
	if e.Ref.Is(KindUser) {
		return ""
	}
	for _, key := range slices.Sorted(maps.Keys(e.Annotations)) {
		if !hasWord(key, chatWords) {
			continue
		}
		words, value := wordsOf(key), strings.TrimSpace(string(e.Annotations[key]))
		saysChannel := slices.Contains(words, "channel") || slices.Contains(words, "conversation")
		isName := channelName().MatchString(value) && utf8.RuneCountInString(value) <= longestChannel
		if isName && (saysChannel || value[0] == '#') ||
			isChannelLink(value) && (saysChannel || chatWords[words[len(words)-1]]) {
			return value
		}
	}
	for _, link := range e.Links {
		address, err := url.Parse(link.URL)
		if err == nil && isChannelLink(link.URL) &&
			(chatHost().MatchString(address.Hostname()) || hasWord(string(link.Title), chatWords)) {
			return link.URL
		}
	}
	return ""
}

func isChannelLink(text string) bool {
	address, err := url.Parse(text)
	return err == nil && slices.Contains([]string{"https", "http", "slack"}, address.Scheme) &&
		len(text) <= MaxRefLength && !strings.Contains(text, " ") &&
		// The ID of a channel in Microsoft Teams has an @.
		!notAChannel().MatchString(strings.Replace(text, "@thread.", "", 1))
}
