package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"qserver/internal/tools/monitor"
)

const httpTimeout = 10 * time.Second

// serveHTTP serves in the background until stop is called.
func serveHTTP(listener net.Listener, handler http.Handler, logger *zap.Logger) (stop func()) {
	server := &http.Server{
		Handler: handler, ReadTimeout: httpTimeout, WriteTimeout: httpTimeout,
		MaxHeaderBytes: 16 << 10, ErrorLog: zap.NewStdLog(logger),
	}
	logger.Info("serving metrics", zap.Stringer("address", listener.Addr()))
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			logger.Error("stopped serving metrics", zap.Error(err))
		}
	}()
	return func() { _ = server.Close() }
}

// newHealthCommand lets a container check itself, with no other program in its image.
func newHealthCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use:   "health",
		Short: "Succeed if the server with this --http address is healthy",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return checkHealth(address) },
	}
	command.Flags().StringVar(&address, "http", "", "the server's HTTP `host:port`")
	return command
}

func checkHealth(address string) error {
	if address == "" {
		return errors.New("--http must name the server's HTTP address")
	}
	// A transport of its own keeps the request away from any proxy in the environment.
	client := &http.Client{Timeout: httpTimeout, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + address + monitor.HealthPath)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	return nil
}
