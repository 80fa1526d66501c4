// Package spark trains and applies models on Apache Spark.
//
// A [Cluster] starts a small PySpark driver through spark-submit, and tells it what to do. Spark reads
// the tables, sorts them into partitions of whole sequences, schedules and retries. Each partition is
// piped through the hmm program, which is shipped to the executors and does all the arithmetic.
package spark

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

//go:embed driver.py
var driver string

// Job says where the data is, and how to reach the cluster.
type Job struct {
	Data       []string `json:"data"`       // CSV or Parquet files and folders, as Spark names them
	Sequence   string   `json:"sequence"`   // the column that tells sequences apart
	Time       string   `json:"time"`       // the column to order them by; without it, rows stay in the order of the files
	Decimal    string   `json:"decimal"`    // "point" or "comma", if the data leaves it open
	Partitions int      `json:"partitions"` // by default, as many as Spark has cores or cuts the files into
	Program    string   `json:"program"`    // the hmm program, built for the executors

	Submit []string  `json:"-"` // options for spark-submit, such as --master
	Log    io.Writer `json:"-"` // takes Spark's own messages
}

// Cluster is a running Spark application. It is for one goroutine, and must be closed.
type Cluster struct {
	folder     string
	connection net.Conn
	answers    *json.Decoder

	stop  context.CancelFunc
	ended context.Context // by spark-submit; its cause says how
}

// Start runs spark-submit, from $SPARK_HOME or else the PATH, and opens the job's data.
func Start(ctx context.Context, job Job) (c *Cluster, err error) {
	c = new(Cluster)
	if job.Program, err = filepath.Abs(job.Program); err != nil {
		return nil, err
	}
	if c.folder, err = os.MkdirTemp("", "hmm-spark-"); err != nil {
		return nil, err
	}
	if err = c.connect(ctx, job); err == nil {
		_, err = call[struct{}](ctx, c, "open", job)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// connect waits for the driver on a socket that only this user can reach.
func (c *Cluster) connect(ctx context.Context, job Job) error {
	script, socket := filepath.Join(c.folder, "hmm_driver.py"), filepath.Join(c.folder, "socket")
	if err := os.WriteFile(script, []byte(driver), 0o600); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return err
	}
	hangUp := func() { _ = listener.Close() }
	defer hangUp()
	usual := []string{"--name", "hmm", "--deploy-mode", "client", "--conf", "spark.log.level=WARN"}
	if err := c.submit(slices.Concat(usual, job.Submit, []string{script, socket}), job.Log); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, hangUp)()
	defer context.AfterFunc(c.ended, hangUp)()
	if c.connection, err = listener.Accept(); err != nil {
		c.stop()
		return cmp.Or(ctx.Err(), context.Cause(c.ended), err)
	}
	c.answers = json.NewDecoder(c.connection)
	return nil
}

// patience is how long Spark gets to give its executors back.
const patience = 30 * time.Second

func (c *Cluster) submit(arguments []string, log io.Writer) error {
	program := "spark-submit"
	if home := os.Getenv("SPARK_HOME"); home != "" {
		program = filepath.Join(home, "bin", program)
	}
	running, stop := context.WithCancel(context.Background())
	cmd := exec.CommandContext(running, program, arguments...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = log, log, patience
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		stop()
		return fmt.Errorf("%w; install Spark, and put spark-submit on the PATH or set SPARK_HOME", err)
	}
	ended, end := context.WithCancelCause(context.Background())
	c.stop, c.ended = stop, ended
	go func() {
		_ = cmd.Wait() // its state says the same
		end(fmt.Errorf("spark-submit ended early (%v); its messages say why", cmd.ProcessState))
	}()
	return nil
}

// Close ends the application, and waits for that.
func (c *Cluster) Close() {
	if c.connection != nil {
		_ = c.connection.Close() // the driver takes that for the end
	}
	if c.ended != nil {
		defer time.AfterFunc(patience, c.stop).Stop()
		<-c.ended.Done()
		c.stop()
	}
	_ = os.RemoveAll(c.folder)
}

// call has the driver run one of its methods. If ctx ends first, so does the application.
func call[Result, Arguments any](ctx context.Context, c *Cluster, method string, arguments Arguments) (Result, error) {
	defer context.AfterFunc(ctx, func() {
		c.stop()
		_ = c.connection.Close()
	})()
	var answer struct {
		Result Result
		Error  string
	}
	err := json.NewEncoder(c.connection).Encode(struct {
		Call string    `json:"call"`
		With Arguments `json:"with"`
	}{method, arguments})
	if err == nil {
		err = c.answers.Decode(&answer)
	}
	switch {
	case err != nil:
		err = cmp.Or(ctx.Err(), fmt.Errorf("lost the Spark driver (%s); its messages say why", err.Error()))
	case answer.Error != "":
		err = errors.New(answer.Error)
	}
	return answer.Result, err
}
