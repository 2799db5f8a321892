package fake

import (
	"net/http"
)

// MappingsPath returns where HANA Cloud's admin API has the mappings of a database.
func MappingsPath(databaseID string) string {
	return "/inventory/v2/serviceInstances/" + databaseID + "/instanceMappings"
}

// The admin API is synchronous.
func (b *BTP) adminAPI() map[string]endpoint {
	path := MappingsPath("{id}")
	return map[string]endpoint{
		"GET " + path:    b.asAdmin(Read, b.listMappings),
		"POST " + path:   b.asAdmin(Create, b.postMapping),
		"DELETE " + path: b.asAdmin(Delete, b.deleteMapping),
	}
}

func (b *BTP) asAdmin(verb Verb, e func(*http.Request, *instance) (answer, error)) endpoint {
	return func(r *http.Request) (answer, error) {
		bd := b.bindingOfClient(clientOf(r))
		if bd == nil || b.instances[bd.instanceID] == nil {
			return answer{}, errUnauthorized
		}
		if admin := b.instances[bd.instanceID]; admin.plan != planAdminAPI || admin.parameters["technicalUser"] != true {
			return answer{}, statusError{http.StatusForbidden, "not a technical user of admin-api-access"}
		}
		db := b.instances[r.PathValue("id")]
		if db == nil || db.offering != offeringHANACloud || db.plan == planAdminAPI {
			return answer{}, errNotFound
		}
		if err := b.intercept(Call{Verb: verb, Kind: Mapping, Namespace: db.namespace}); err != nil {
			return answer{}, err
		}
		return e(r, db)
	}
}

func (b *BTP) listMappings(_ *http.Request, db *instance) (answer, error) {
	var list Mappings
	for id, m := range b.mappings {
		target := MappingTarget{Platform: id.Platform, PrimaryID: id.PrimaryID, IsDefault: m.isDefault}
		if !id.All {
			target.SecondaryID = new(id.SecondaryID)
		}
		if id.DatabaseID == db.id {
			list.Mappings = append(list.Mappings, target)
		}
	}
	return answer{body: list}, nil
}

func (b *BTP) postMapping(r *http.Request, db *instance) (answer, error) {
	target, err := read[MappingTarget](r)
	if err != nil {
		return answer{}, err
	}
	id := MappingID{DatabaseID: db.id, Platform: target.Platform, PrimaryID: target.PrimaryID, All: target.SecondaryID == nil}
	if !id.All {
		id.SecondaryID = *target.SecondaryID
	}
	if _, exists := b.mappings[id]; !exists {
		err = b.changeMapping(Create, db, id, func() { b.mappings[id] = mapping{isDefault: target.IsDefault} })
	}
	return answer{status: http.StatusCreated}, err
}

func (b *BTP) deleteMapping(r *http.Request, db *instance) (answer, error) {
	for id := range b.mappings {
		if id.DatabaseID == db.id && id.PrimaryID == r.FormValue("primaryID") && id.SecondaryID == r.FormValue("secondaryID") {
			return answer{}, b.changeMapping(Delete, db, id, func() { delete(b.mappings, id) })
		}
	}
	return answer{}, errNotFound
}

func (b *BTP) changeMapping(verb Verb, db *instance, id MappingID, commit func()) error {
	_, err := b.begin(Call{Verb: verb, Kind: Mapping, Namespace: db.namespace, Mapping: id}, change{check: noCheck, commit: commit})
	return err
}
