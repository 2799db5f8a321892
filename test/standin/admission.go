package standin

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/equality"
)

var (
	errUserInfo = errors.New("modifying spec.userInfo is not allowed")
	errFrozen   = errors.New("updating service bindings is not supported")
)

// admitInstance defaults and checks a write. A create has no old, a delete no si.
func admitInstance(old, si *serviceInstance, user authenticationv1.UserInfo) error {
	if si == nil {
		if strings.EqualFold(old.Annotations[annotationPreventDeletion], "true") {
			return fmt.Errorf("service instance %q is marked with \"prevent deletion\"", old.Name)
		}
		return nil
	}
	si.Spec.ExternalName = cmp.Or(si.Spec.ExternalName, si.Name)
	if old != nil {
		if err := keepUserInfo(old.Spec.UserInfo, &si.Spec.UserInfo); err != nil {
			return err
		}
		if equality.Semantic.DeepEqual(old.Spec, si.Spec) {
			return nil
		}
	}
	si.Spec.UserInfo = &user
	return nil
}

// admitBinding defaults and checks a write. A create has no old, a delete no sb.
func admitBinding(old, sb *serviceBinding, user authenticationv1.UserInfo) error {
	if sb == nil {
		return nil
	}
	sb.Spec.ExternalName = cmp.Or(sb.Spec.ExternalName, sb.Name)
	sb.Spec.SecretName = cmp.Or(sb.Spec.SecretName, sb.Name)
	if policy := sb.Spec.Rotation; policy != nil {
		policy.Frequency, policy.TTL = cmp.Or(policy.Frequency, "72h"), cmp.Or(policy.TTL, "48h")
		for _, duration := range []string{policy.Frequency, policy.TTL} {
			if _, err := time.ParseDuration(duration); err != nil {
				return err
			}
		}
	}
	if old == nil {
		sb.Spec.UserInfo = &user
		return nil
	}
	if err := keepUserInfo(old.Spec.UserInfo, &sb.Spec.UserInfo); err != nil {
		return err
	}
	if old.Status.BindingID != "" && !equality.Semantic.DeepEqual(frozen(old.Spec), frozen(sb.Spec)) {
		return errFrozen
	}
	return nil
}

func keepUserInfo(old *authenticationv1.UserInfo, next **authenticationv1.UserInfo) error {
	if *next != nil && !equality.Semantic.DeepEqual(*next, old) {
		return errUserInfo
	}
	*next = old
	return nil
}

func frozen(spec bindingSpec) bindingSpec {
	spec.Rotation, spec.SecretTemplate = nil, ""
	return spec
}
