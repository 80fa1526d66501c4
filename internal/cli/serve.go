package cli

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/docker/go-units"
	"github.com/spf13/cobra"

	"github.com/gohmm/hmm/server"
)

func init() { register("serve", serveCommand) }

// serving holds the flags of serve.
type serving struct {
	server.Config
	address, tokenFile string
}

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [[NAME=]MODEL...]",
		Short: "Answer JSON over HTTP, for programs in any language",
		Long: `Serve the models of fit, classify, anomaly, seg and tag, and print the address. Open it in a
browser to try them; /openapi.json describes every endpoint.

A model is named after its file, without the ending. Two are built in: seg cuts Chinese text, and
anomaly raises alarms with no training. A file that changes is loaded again, unless it is bad.

Only this machine can reach the server, unless it has a token, from --token-file or $HMM_TOKEN.`,
		Example: `  hmm serve nile.json pumps=normal.json --state streams
  curl ` + server.DefaultAddress + `/v1/models/nile/decode -d '{"data": [1120, 1160, 813, 701]}'`,
	}
	s, flags := new(serving), cmd.Flags()
	flags.StringVar(&s.address, "listen", server.DefaultAddress, "listen on `HOST:PORT`; port 0 is any that is free")
	flags.StringVar(&s.tokenFile, "token-file", "", "answer only requests with the token in `FILE`")
	flags.StringVar(&s.State, "state", "", "resume the streams from `FOLDER`, and save them there every minute and at the end")
	flags.DurationVar(&s.StreamIdle, "stream-idle", server.DefaultStreamIdle, "drop a stream that gets no rows for this `TIME`, such as 90m")
	flags.Var((*positive)(&s.MaxStreams), "max-streams", fmt.Sprintf("keep at most `N` streams (default %d)", server.DefaultMaxStreams))
	flags.Func("max-body", "refuse a request above `SIZE` (default "+units.BytesSize(server.DefaultMaxBody)+")", func(text string) (err error) {
		if s.MaxBody, err = units.RAMInBytes(text); err != nil || s.MaxBody < 1<<10 {
			return errors.New("it must be a size with a unit, from 1kB up, such as 32MB")
		}
		return nil
	})
	cmd.RunE = action(s.run)
	return cmd
}

func (s *serving) run(cmd *cobra.Command, args []string) (err error) {
	if s.StreamIdle < time.Second {
		return wrongCall("--stream-idle must be at least 1s")
	}
	if s.Models, err = nameModels(args); err != nil {
		return err
	}
	if s.Token, err = readToken(s.tokenFile); err != nil {
		return err
	}
	s.Workers, s.Log = workers(cmd), log.New(os.Stderr, "hmm: ", log.LstdFlags|log.Lmsgprefix)
	// Further signals are caught too. A wrapper may pass on one that its whole group got, and the streams are yet to be saved.
	ctx, stop := signal.NotifyContext(cmd.Context(), interrupts...)
	defer stop()
	web, err := server.New(s.Config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, web.Close()) }()
	listener, err := web.Listen(s.address)
	if errors.Is(err, server.ErrNeedsToken) {
		return wrongCall(err.Error() + "; give one with --token-file or $HMM_TOKEN")
	} else if err != nil {
		return fmt.Errorf("%w; --listen takes another address", err)
	}
	// With a heap of a few megabytes, the collector would run every few hundred requests. It counts these
	// bytes, which are never touched and so take no memory themselves.
	defer runtime.KeepAlive(make([]byte, 12<<20))
	progress.end()
	fmt.Printf("http://%s\n", listener.Addr())
	return web.Serve(ctx, listener)
}

// nameModels takes an argument for NAME=FILE unless it is the name of a file as it stands.
func nameModels(args []string) (map[string]string, error) {
	models := map[string]string{}
	for _, arg := range args {
		name, path, named := strings.Cut(arg, "=")
		if _, err := os.Stat(arg); err == nil || !named {
			name, path = strings.TrimSuffix(filepath.Base(arg), filepath.Ext(arg)), arg
		}
		if other, taken := models[name]; taken {
			return nil, wrongCall(fmt.Sprintf("%s and %s would both be named %q; give one another name, as in other=%[2]s", other, path, name))
		}
		models[name] = path
	}
	return models, nil
}

// readToken takes no token from a flag, where any user of the machine could see it.
func readToken(path string) (token string, err error) {
	if path == "" {
		return strings.TrimSpace(os.Getenv("HMM_TOKEN")), nil
	}
	err = withText(path, "", func(file io.Reader) error {
		text, err := io.ReadAll(file)
		if token = strings.TrimSpace(string(text)); err == nil && token == "" {
			return errors.New("the file has no token")
		}
		return err
	})
	return token, err
}
