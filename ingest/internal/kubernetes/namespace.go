package kubernetes

// A manifest may leave its namespace to "kubectl apply". Such an object is filed under
// the default namespace, and stands in for one that another namespace lacks.

type kindAndName struct {
	kind, name string
}

// register records that a namespace has an object. The namespace is as written.
func (c *cluster) register(kind, namespace, name string) {
	key := kindAndName{kind, name}
	if c.namespacesOf[key] == nil {
		c.namespacesOf[key] = map[string]bool{}
	}
	c.namespacesOf[key][namespace] = true
}

// locate returns where the object is that a reference means, or else at.
// noNamespace is true when whoever refers to it names no namespace.
func (c *cluster) locate(kind string, at address, noNamespace bool) address {
	switch namespacesOf := c.namespacesOf[kindAndName{kind, at.name}]; {
	case namespacesOf[at.namespace]:
	case namespacesOf[""]:
		at.namespace = defaultNamespace
	case noNamespace && at.namespace == defaultNamespace && len(namespacesOf) == 1:
		for only := range namespacesOf {
			at.namespace = only
		}
	}
	return at
}

// locateFor returns where the object is that a workload refers to by name.
func (c *cluster) locateFor(w *workload, kind, name string) address {
	return c.locate(kind, address{w.namespace, name}, w.lacksNamespace())
}

func (w *workload) lacksNamespace() bool {
	return w.id.Namespace == ""
}

func (c *cluster) configMapOf(w *workload, name string) map[string]variable {
	return c.configMaps[c.locateFor(w, "ConfigMap", name)]
}

func (c *cluster) secretKeysOf(w *workload, name string) []string {
	return c.secretKeys[c.locateFor(w, "Secret", name)]
}

func (c *cluster) hasService(name string) bool {
	return c.namespacesOf[kindAndName{"Service", name}] != nil
}

// serviceLacksNamespace reports whether the Service's manifest names no namespace.
func (c *cluster) serviceLacksNamespace(service address) bool {
	namespacesOf := c.namespacesOf[kindAndName{"Service", service.name}]
	return service.namespace == defaultNamespace && namespacesOf[""] && !namespacesOf[defaultNamespace]
}

// host writes a Service's address as graph.Need.Address does.
func (a address) host(noNamespace bool) string {
	if noNamespace && a.namespace == defaultNamespace {
		return a.name
	}
	return a.name + "." + a.namespace + ".svc"
}
