package stored

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
)

// AnnotationAdminSource is on the resources of an AdminStore, and has its Source.
const AnnotationAdminSource = Prefix + "admin-source"

// An AdminStore holds the admin credentials of one source for any number of mappings.
type AdminStore struct {
	// Maker is the ID of the mapping that needed it first. That entry may be gone.
	Maker string
	// Source is a digest of where the credentials are read, and where they are kept.
	Source string
}

// Secret names the Secret that provider-hana reads.
func (s AdminStore) Secret() string { return AdminSecret.OfSource(s.Maker, s.Source) }

// Reader names the Object that reads the source, if that is a remote binding.
func (s AdminStore) Reader() string { return BindingReader.OfSource(s.Maker, s.Source) }

// AdminStoreOf returns the store that a composed resource is part of. Its annotations
// count only if they yield its name, so an edit to them cannot pass it off as another source's.
func AdminStoreOf(name string, body *structpb.Struct) (_ AdminStore, is bool) {
	s := AdminStore{Source: kube.Annotation(body, AnnotationAdminSource)}
	if s.Source == "" {
		return s, false
	}
	s.Maker = EntryOf(body)
	return s, name == s.Secret() || name == s.Reader()
}
