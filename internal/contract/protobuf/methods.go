package protobuf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

func (c *comparison) compareMethods() {
	added, services := map[string]*method{}, map[string]*element{}
	for _, m := range c.after.methods {
		added[m.operation()] = m
	}
	for _, f := range c.after.files {
		for _, service := range f.services {
			services[service.name] = service
		}
	}
	ofService := map[*element][]string{}
	for _, was := range c.before.methods {
		ofService[was.parent] = append(ofService[was.parent], was.operation())
		name := c.newName(was.parent) + "/" + was.name
		if is := added[name]; is != nil {
			c.compareMethod(was, is)
		} else if services[c.newName(was.parent)] != nil {
			c.noteGone(breaksWire, "method", was.operation(), &was.element, was.operation())
		}
		delete(added, name)
	}
	for _, f := range c.before.files {
		for _, was := range f.services {
			operations := ofService[was]
			switch is := services[c.newName(was)]; {
			case operations == nil && !slices.Contains(c.before.own, f):
			case is != nil:
				c.about("the service "+was.name, is, operations...).compareOptions(was.options, is.options)
			case operations == nil:
				c.noteGone(breaksCode, "service", was.name, was)
			default:
				c.noteGone(breaksWire, "service", was.name, was, operations...)

			}
		}
	}
	for _, m := range c.after.methods {
		if added[m.operation()] != nil {
			c.about("the method "+m.operation(), &m.element, m.operation()).note(harmless, "method-added", "is new")
		}
	}
}

func (c *comparison) compareMethod(was, is *method) {
	s := c.about("the method "+was.operation(), &is.element, was.operation())
	for name := range was.options {
		s.servesJSON = s.servesJSON || strings.HasPrefix(name, httpOption)
	}
	s.compareOptions(was.options, is.options)
	half := func(name string, direction schema.Direction, old, use typeUse, streamed, streams bool) {
		s.name = fmt.Sprintf("the %s of %s", name, was.operation())
		if streamed != streams {
			s.note(breaksWire, "streaming-changed", "is %s a stream", nowOrNoLonger(streams))
		}
		c.compareUses(s, "", direction, old, use)
	}
	half("request", schema.Request, was.request, is.request, was.clientStreaming, is.clientStreaming)
	half("response", schema.Event, was.response, is.response, was.serverStreaming, is.serverStreaming)
}
