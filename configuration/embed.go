// Package configuration gives kymafn the XRDs and Compositions of the shipped kinds.
package configuration

import "embed"

// Files has a folder for each kind.
//
//go:embed */definition.yaml */composition.yaml
var Files embed.FS
