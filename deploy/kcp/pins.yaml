# Generated from apis/ by make generate.
catalog:
  kyma.fn.crossplane.io/clusterinstanceclasses: h60243c0f3b.clusterinstanceclasses.kyma.fn.crossplane.io
tenant:
  kyma.fn.crossplane.io/classclaims: h4d6ba8790c.classclaims.kyma.fn.crossplane.io
  kyma.fn.crossplane.io/kymainstancemappings: h51ac0445b6.kymainstancemappings.kyma.fn.crossplane.io
  kyma.fn.crossplane.io/kymaservicebindings: h4ca7ecbda3.kymaservicebindings.kyma.fn.crossplane.io
  kyma.fn.crossplane.io/kymaserviceinstances: haad2466dfa.kymaserviceinstances.kyma.fn.crossplane.io
