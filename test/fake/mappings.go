package fake

import (
	"fmt"
	"slices"
	"strings"
)

const platformKubernetes = "kubernetes"

// A MappingID is what identifies a mapping to HANA Cloud.
type MappingID struct {
	DatabaseID, Platform, PrimaryID, SecondaryID string
	// All is set when there is no secondary ID, which differs from an empty one.
	All bool
}

func (m MappingID) target() string {
	if m.All {
		return m.PrimaryID
	}
	return m.PrimaryID + "/" + m.SecondaryID
}

type mapping struct{ isDefault bool }

// Mappings returns the mappings that a database has now, in order of target.
func (b *BTP) Mappings(databaseID string) []MappingID {
	defer b.lock()()
	var ids []MappingID
	for id := range b.mappings {
		if id.DatabaseID == databaseID {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(x, y MappingID) int { return strings.Compare(x.target(), y.target()) })
	return ids
}

// AliasClusterID makes a mapping to clusterID count for a namespace, besides one
// to its cluster's own ID. A test can so change CLUSTER_ID without harming others.
func (b *BTP) AliasClusterID(namespace, clusterID string) {
	defer b.lock()()
	b.aliases[namespace] = append(b.aliases[namespace], clusterID)
}

// AddDatabase adds a database that no cluster manages, and returns its ID and
// admin credentials as JSON. Its mappings are recorded under the namespace.
func (b *BTP) AddDatabase(namespace string) (id, adminCredentials string) {
	defer b.lock()()
	ready := func() service { return service{origin: origin{namespace: namespace}, id: newID(), ready: true} }
	db := &instance{service: ready(), offering: offeringHANACloud, plan: "hana"}
	admin := &instance{service: ready(), offering: offeringHANACloud, plan: planAdminAPI, parameters: map[string]any{"technicalUser": true}}
	bd := &binding{service: ready(), instanceID: admin.id}
	b.instances[db.id], b.instances[admin.id], b.bindings[bd.id] = db, admin, bd
	return db.id, string(encode(b.credentials(admin, bd.id)))
}

// mappedDatabase picks the database for a container: the wanted one, or else
// the default or only one. It must be mapped to where the container is.
func (b *BTP) mappedDatabase(o origin, wanted string) (string, error) {
	var found []string
	for id, m := range b.mappings {
		if !b.covers(id, o) || (wanted != "" && id.DatabaseID != wanted) {
			continue
		}
		if m.isDefault {
			return id.DatabaseID, nil
		}
		if !slices.Contains(found, id.DatabaseID) {
			found = append(found, id.DatabaseID)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case wanted != "":
		return "", fmt.Errorf("database %s is not mapped to namespace %s of cluster %s", wanted, o.namespace, o.clusterID)
	default:
		return "", fmt.Errorf("%d databases are mapped to namespace %s: set database_id", len(found), o.namespace)
	}
}

func (b *BTP) covers(m MappingID, o origin) bool {
	cluster := m.PrimaryID == o.clusterID || slices.Contains(b.aliases[o.namespace], m.PrimaryID)
	return m.Platform == platformKubernetes && cluster && (m.All || m.SecondaryID == o.namespace)
}
