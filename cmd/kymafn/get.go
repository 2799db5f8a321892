package main

import (
	"context"

	"github.com/functionkyma/function-kyma/internal/kymafn/census"
)

type getCmd struct {
	clusterFlags

	Namespace string `help:"List only what is in this namespace, or has its XR or claim there. Defaults to all. With it, what you may not read is a note and no error." placeholder:"NAME" short:"n"`
	Cluster   string `help:"List only what is in this cluster: a KymaCluster, a ProviderConfig, a kubeconfig Secret, or control-plane for Crossplane's own." placeholder:"NAME"`
	Output    string `default:"table" enum:"table,json" help:"The format: table, or json, which also has the reason for each state." short:"o"`
}

func (c *getCmd) Run(ctx context.Context, s streams) error {
	client, err := c.connect()
	if err != nil {
		return err
	}
	found, err := census.Take(ctx, client, census.Filter{Namespace: c.Namespace, Cluster: c.Cluster})
	if err != nil {
		return err
	}
	write := census.WriteTable
	if c.Output == "json" {
		write = census.WriteJSON
	}
	if err := write(s.out, found.Rows); err != nil {
		return err
	}

	// Notes come last, where a long table does not push them off the screen.
	for _, note := range found.Notes {
		s.notef("%s", note)
	}
	if len(found.Rows) == 0 {
		s.notef("Found no instance, binding or mapping%s.", c.scope(found))
	}
	return nil
}

// scope says where nothing was found.
func (c *getCmd) scope(found census.Census) (where string) {
	if c.Namespace != "" {
		where += " in the namespace " + c.Namespace
	}
	if c.Cluster != "" {
		where += " in the cluster " + c.Cluster
	}
	if found.Notes != nil {
		where += ", in what could be read"
	}
	return where
}
