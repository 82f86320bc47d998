package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"qserver/internal/engine"
	"qserver/internal/fileformat"
	"qserver/internal/pgwire"
	"qserver/internal/terminal"
	"qserver/internal/tools/demo"
	"qserver/internal/tools/follow"
	"qserver/internal/tools/monitor"
)

type serveOptions struct {
	dataDir, listen, password string
	memoryLimit               byteSize
	demo                      bool
	filesDir, socketDir       string
	certificateFile, keyFile  string
	maxConnections            int
	loginTimeout              time.Duration
	httpAddress               string
	slowStatement             time.Duration
	logLevel                  zapcore.Level
}

func (o *serveOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.dataDir, "data", "./qserver-data", "data `folder`, created if it is missing")
	flags.StringVar(&o.listen, "listen", "127.0.0.1:7432", "`host:port` to listen on; port 0 picks a free one")
	flags.StringVar(&o.socketDir, "socket-dir", "", "`folder` in which to listen on a Unix socket too")
	addMemoryFlag(flags, &o.memoryLimit)
	flags.BoolVar(&o.demo, "demo", false, "create the table readings, with sensor data that has gaps")
	flags.StringVar(&o.filesDir, "files", "",
		"the one `folder` of the server whose files a superuser's SQL may read and write")
	flags.StringVar(&o.certificateFile, "tls-cert", "", "PEM `file` of the certificate chain; turns TLS on")
	flags.StringVar(&o.keyFile, "tls-key", "", "PEM `file` of the certificate's private key")
	flags.IntVar(&o.maxConnections, "max-connections", pgwire.DefaultMaxConnections, "most clients at once")
	flags.DurationVar(&o.loginTimeout, "login-timeout", pgwire.DefaultLoginTimeout, "time that a client has to log in")
	flags.StringVar(&o.httpAddress, "http", "", "`host:port` on which to serve /metrics and /health")
	flags.DurationVar(&o.slowStatement, "log-slow", 0, "log each statement that takes this long, such as 500ms")
	flags.TextVar(&o.logLevel, "log-level", zapcore.InfoLevel, "least `level` to log: debug, info, warn or error")
}

// facts returns the settings by which SHOW describes this server.
func (o *serveOptions) facts(address *net.TCPAddr) map[string]string {
	facts := map[string]string{
		"listen_addresses": address.IP.String(), "port": strconv.Itoa(address.Port),
		"max_connections": strconv.Itoa(o.maxConnections), "data_directory": o.dataDir,
		"superuser_reserved_connections": strconv.Itoa(pgwire.ReservedConnections(o.maxConnections)),
		"unix_socket_directories":        o.socketDir,
	}
	if o.certificateFile != "" {
		facts["ssl"] = "on"
	}
	if o.slowStatement > 0 {
		facts["log_min_duration_statement"] = strconv.FormatInt(o.slowStatement.Milliseconds(), 10)
	}
	return facts
}

func (o *serveOptions) files() *fileformat.Files {
	if o.filesDir == "" {
		return nil
	}
	return fileformat.Within(o.filesDir)
}

// serve runs the server until ctx ends. Options are checked and the port is
// taken first, so that a mistake leaves no data folder behind.
func serve(ctx context.Context, options serveOptions, out io.Writer) (err error) {
	logger := newLogger(options.logLevel)
	defer outliveTerminal(logger)()
	config, err := options.protocolConfig(logger)
	if err != nil {
		return err
	}
	address, err := options.listenAddress()
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w\nChoose another address with --listen HOST:PORT.", err)
	}
	defer listener.Close()
	listeners := []net.Listener{listener}
	if options.socketDir != "" {
		local, err := pgwire.ListenUnix(options.socketDir, listener.Addr().(*net.TCPAddr).Port)
		if err != nil {
			return fmt.Errorf("%w\nChoose another folder with --socket-dir.", err)
		}
		defer local.Close()
		listeners = append(listeners, local)
	}

	var httpListener net.Listener
	if options.httpAddress != "" {
		if httpListener, err = net.Listen("tcp", options.httpAddress); err != nil {
			return fmt.Errorf("%w\nChoose another address with --http HOST:PORT.", err)
		}
		defer httpListener.Close()
	}

	metrics := monitor.New()
	database, err := engine.Open(engine.Config{
		DataDir: options.dataDir, Password: options.password,
		MemoryLimit: limitMemory(options.memoryLimit), Observer: metrics,
		Files: options.files(), Facts: options.facts(listener.Addr().(*net.TCPAddr)),
		Version: currentVersion(), Logger: logger,
		Interrupt: ctx, Replicator: follow.New(logger),
	})
	if err != nil {
		return fmt.Errorf("opening %s: %w", options.dataDir, err)
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	if options.demo {
		if err := demo.Load(database); err != nil {
			return fmt.Errorf("loading the demo: %w", err)
		}
	}

	if httpListener != nil {
		defer serveHTTP(httpListener, metrics.Handler(database), logger)()
	}
	logger.Info("serving", zap.String("version", currentVersion()), zap.Stringer("address", listener.Addr()),
		zap.String("data", options.dataDir), zap.Bool("tls", config.Certificate != nil))
	fmt.Fprintf(out, "qserver is ready. Connect with:\n\n  %s\n\n", psqlCommand(listener.Addr().(*net.TCPAddr)))
	database.StartBackground()
	go returnIdleMemory(ctx)
	server := pgwire.NewServer(database, config)
	var serving sync.WaitGroup
	for _, each := range listeners {
		serving.Go(func() { server.Serve(ctx, each) })
	}
	serving.Wait()
	logger.Info("stopping", zap.NamedError("cause", context.Cause(ctx)))
	return nil
}

// outliveTerminal keeps SIGHUP, and the loss of whoever reads the log, from killing the server until stop is called.
// Log rotators and PostgreSQL's users send SIGHUP to ask for a reload, and a closing terminal sends it too.
func outliveTerminal(logger *zap.Logger) (stop func()) {
	signal.Ignore(syscall.SIGPIPE)
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		for range hangups {
			logger.Warn("ignoring SIGHUP: there is nothing to reload; SIGTERM stops the server")
		}
	}()
	return func() {
		signal.Stop(hangups)
		close(hangups)
	}
}

func (o *serveOptions) protocolConfig(logger *zap.Logger) (pgwire.Config, error) {
	config := pgwire.Config{MaxConnections: o.maxConnections, LoginTimeout: o.loginTimeout, Logger: logger}
	switch {
	case o.dataDir == "":
		return config, errors.New("--data must name a folder")
	case o.maxConnections < 1:
		return config, errors.New("--max-connections must be at least 1")
	case o.loginTimeout <= 0:
		return config, errors.New("--login-timeout must be positive")
	case (o.certificateFile == "") != (o.keyFile == ""):
		return config, errors.New("TLS needs both --tls-cert and --tls-key")
	case o.certificateFile != "":
		certificate, err := tls.LoadX509KeyPair(o.certificateFile, o.keyFile)
		if err != nil {
			return config, fmt.Errorf("loading the TLS certificate: %w", err)
		}
		config.Certificate = &certificate
	}
	return config, nil
}

// listenAddress resolves the host once, so that the address checked is the one listened on.
func (o *serveOptions) listenAddress() (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", o.listen)
	if err != nil {
		return nil, fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:7432: %w", err)
	}
	if o.password == "" && !address.IP.IsLoopback() {
		return nil,
			fmt.Errorf("refusing to listen on %q with no password: set QSERVER_PASSWORD, or listen on a loopback address", o.listen)
	}
	return address, nil
}

func psqlCommand(address *net.TCPAddr) string {
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	return fmt.Sprintf("psql -h %s -p %d -U %s", host, address.Port, engine.Superuser)
}

func newLogger(level zapcore.Level) *zap.Logger {
	format := zap.NewProductionEncoderConfig()
	format.EncodeDuration = zapcore.StringDurationEncoder
	format.EncodeTime, format.EncodeLevel = zapcore.ISO8601TimeEncoder, zapcore.CapitalLevelEncoder
	// A log quotes what clients send, and is read on a terminal sooner or later.
	out := zapcore.Lock(zapcore.AddSync(terminal.NewWriter(os.Stderr)))
	return zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(format), out, level))
}
