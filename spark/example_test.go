package spark_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/spark"
)

// This needs a cluster, so it is compiled and not run.
func Example() {
	ctx := context.Background()
	start := must(hmm.Load(must(os.Open("start.json"))))
	cluster, err := spark.Start(ctx, spark.Job{
		Data: []string{"hdfs:///visits"}, Sequence: "user", Time: "at",
		Program: "/usr/local/bin/hmm", Submit: []string{"--master", "yarn"}, Log: os.Stderr,
	})
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()

	must(cluster.Cache(ctx, start, nil))
	fit := must(hmm.FitShards(ctx, cluster.Expect, hmm.Spec{Init: start}))
	fmt.Println(fit.LogLik, cluster.Decode(ctx, fit.Model, nil, "hdfs:///states"))
}
