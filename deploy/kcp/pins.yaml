# Generated from apis/ by make generate.
catalog:
  kyma.fn.crossplane.io/clusterinstanceclasses: h1a910eb614.clusterinstanceclasses.kyma.fn.crossplane.io
tenant:
  kyma.fn.crossplane.io/classclaims: hd57a3eb9cd.classclaims.kyma.fn.crossplane.io
  kyma.fn.crossplane.io/kymainstancemappings: h51ac0445b6.kymainstancemappings.kyma.fn.crossplane.io
  kyma.fn.crossplane.io/kymaservicebindings: h4ca7ecbda3.kymaservicebindings.kyma.fn.crossplane.io
  kyma.fn.crossplane.io/kymaserviceinstances: haad2466dfa.kymaserviceinstances.kyma.fn.crossplane.io
  kyma.m.fn.crossplane.io/classclaims: hd1befd49e8.classclaims.kyma.m.fn.crossplane.io
  kyma.m.fn.crossplane.io/grantreviews: he774955f51.grantreviews.kyma.m.fn.crossplane.io
  kyma.m.fn.crossplane.io/kymainstancemappings: h9e0c29b63f.kymainstancemappings.kyma.m.fn.crossplane.io
  kyma.m.fn.crossplane.io/kymaservicebindings: h1956567761.kymaservicebindings.kyma.m.fn.crossplane.io
  kyma.m.fn.crossplane.io/kymaserviceinstances: ha65419a0d5.kymaserviceinstances.kyma.m.fn.crossplane.io
