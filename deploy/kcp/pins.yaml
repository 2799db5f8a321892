# Generated from apis/ by make generate.
catalog:
  kyma.fn.crossplane.io/clusterinstanceclasses: h94f0a70d46.clusterinstanceclasses.kyma.fn.crossplane.io
tenant:
  kyma.fn.crossplane.io/classclaims: hf5af8cc83e.classclaims.kyma.fn.crossplane.io
  kyma.fn.crossplane.io/kymainstancemappings: h51ac0445b6.kymainstancemappings.kyma.fn.crossplane.io
  kyma.fn.crossplane.io/kymaservicebindings: h4ca7ecbda3.kymaservicebindings.kyma.fn.crossplane.io
  kyma.fn.crossplane.io/kymaserviceinstances: haad2466dfa.kymaserviceinstances.kyma.fn.crossplane.io
  kyma.m.fn.crossplane.io/classclaims: h998e77b9e3.classclaims.kyma.m.fn.crossplane.io
  kyma.m.fn.crossplane.io/grantreviews: h408349ed55.grantreviews.kyma.m.fn.crossplane.io
  kyma.m.fn.crossplane.io/kymainstancemappings: hbd6af69c17.kymainstancemappings.kyma.m.fn.crossplane.io
  kyma.m.fn.crossplane.io/kymaservicebindings: hed18be94da.kymaservicebindings.kyma.m.fn.crossplane.io
  kyma.m.fn.crossplane.io/kymaserviceinstances: ha9b6ef038d.kymaserviceinstances.kyma.m.fn.crossplane.io
