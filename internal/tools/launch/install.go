package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Install returns the bin folder of some conda-forge packages, such as
// "postgresql=17", installing them with micromamba the first time.
func Install(ctx context.Context, specs ...string) (string, error) {
	spec := strings.Join(specs, "+")
	tools, err := toolsFolder()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(tools, strings.ReplaceAll(spec, "=", "-"))
	bin, finished := filepath.Join(prefix, "bin"), filepath.Join(prefix, ".installed")
	if _, err := os.Stat(finished); err == nil {
		return bin, nil
	}
	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		return "", err
	}
	fmt.Fprintf(os.Stderr, "installing %s in %s\n", spec, prefix)
	arguments := append([]string{"create", "-q", "-y", "-p", prefix, "-c", "conda-forge"}, specs...)
	if _, err := output(exec.CommandContext(ctx, micromamba, arguments...)); err != nil {
		return "", err
	}
	return bin, os.WriteFile(finished, nil, 0o644)
}

func toolsFolder() (string, error) {
	if folder := os.Getenv("QSERVER_TOOLS_DIR"); folder != "" {
		return filepath.Abs(folder)
	}
	// PostgreSQL will run as another user, who cannot read root's home.
	if os.Geteuid() == 0 {
		return "/var/cache/qserver", nil
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "qserver"), err
}
