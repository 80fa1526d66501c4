// Command spark times the stages of training on Spark, for a table with a column named sequence.
//
//	go run ./bench/scaling/spark HMM_PROGRAM MODEL DATA [SPARK-SUBMIT OPTIONS]
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/gohmm/hmm"
	"github.com/gohmm/hmm/spark"
)

func main() {
	if err := measure(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context, args []string) error {
	const iterations = 6
	if len(args) < 3 {
		return errors.New("give the hmm program, a model and a table")
	}
	text, err := os.ReadFile(args[1])
	if err != nil {
		return err
	}
	m, err := hmm.Load(bytes.NewReader(text))
	if err != nil {
		return err
	}
	began := time.Now()
	lap := func(stage string) {
		fmt.Printf("%-28s %6.2f s\n", stage, time.Since(began).Seconds())
		began = time.Now()
	}
	cluster, err := spark.Start(ctx, spark.Job{Program: args[0], Data: args[2:3], Sequence: "sequence", Submit: args[3:], Log: os.Stderr})
	if err != nil {
		return err
	}
	defer cluster.Close()
	lap("start")
	_, err = cluster.Cache(ctx, m, nil)
	for i, stage := 0, "read, sort, cache, iterate"; i <= iterations && err == nil; i, stage = i+1, "iterate" {
		_, err = cluster.Expect(ctx, m)
		lap(stage)
	}
	return err
}
