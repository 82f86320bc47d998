package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// testLocale is the locale of the C library that tests sort by.
const testLocale = "en_US.utf8"

// ProvideLocale sees to it that this process, and the servers that it starts, have the locale en_US.UTF-8.
// If the machine lacks it, it is compiled into the tools' folder, which LOCPATH then names.
var ProvideLocale = sync.OnceValue(func() error {
	installed, _ := exec.Command("locale", "-a").Output() //nolint:noctx // It ends at once.
	if strings.Contains(strings.ToLower(strings.ReplaceAll(string(installed), "-", "")), strings.ToLower(testLocale)) {
		return nil
	}
	tools, err := toolsFolder()
	if err != nil {
		return err
	}
	folder := filepath.Join(tools, "locales")
	if _, err := os.Stat(filepath.Join(folder, testLocale)); err != nil {
		if err := compileLocale(folder); err != nil {
			return fmt.Errorf("making the locale %s, for which Debian needs the package locales: %w", testLocale, err)
		}
	}
	return os.Setenv("LOCPATH", folder)
})

// compileLocale moves the locale into place whole, since other tests may be doing the same.
func compileLocale(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(folder, "draft-")
	if err != nil {
		return err
	}
	made := filepath.Join(draft, testLocale)
	_, err = output(exec.Command("localedef", "-i", "en_US", "-f", "UTF-8", made)) //nolint:noctx // It takes seconds.
	if err == nil {
		if err = os.Rename(made, filepath.Join(folder, testLocale)); errors.Is(err, os.ErrExist) {
			err = nil
		}
	}
	return errors.Join(err, os.RemoveAll(draft))
}
