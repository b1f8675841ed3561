package shell

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// interruption is the cause with which a signal ends the context.
type interruption struct{ signal os.Signal }

func (i interruption) Error() string { return "interrupted by the signal " + i.signal.String() }

// untilSignal returns a context that the first SIGINT or SIGTERM ends. A second one ends the
// process, which is safe: a run is kept by its checkpoint, and not by a clean exit.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	// A reader that goes away, as head does, must not end a run between two of its steps.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		cancel(interruption{<-signals})
		<-signals
		os.Exit(interruptedStatus(ctx))
	}()
	return ctx
}
