package recordstore

import (
	"errors"
	"strings"

	"qserver/internal/storage/disk"
)

// Salvage opens for reading the longest unbroken history that the records still have. It writes nothing.
func Salvage(folder *disk.Folder) (*Reader, error) {
	in, err := inspect(folder)
	if err != nil {
		return nil, err
	}
	// Without the watermark it is only unknown what is lost.
	in.mark, _ = readWatermark(folder)
	if _, err := in.verifyMarkers(); err != nil {
		return nil, err
	}
	lengths, logs := map[string]int64{}, []string(nil)
	for _, name := range in.names {
		switch {
		case strings.HasPrefix(name, optionsPrefix):
			lengths[name] = 0
		case isLog(name):
			// A log that cannot be read is passed over, as an empty one is.
			log, _ := in.readLog(name)
			lengths[name], logs = int64(log.validLength()), append(logs, name)
		}
	}
	for {
		r, err := in.open(lengths)
		if err == nil && r.unbroken {
			return r, nil
		}
		if err == nil {
			err = in.blameLogs(r)
		}
		if closeErr := r.Close(); closeErr != nil || len(logs) == 0 {
			return nil, errors.Join(err, closeErr)
		}
		// What follows a gap may depend on what is lost.
		lengths[logs[len(logs)-1]], logs = 0, logs[:len(logs)-1]
	}
}
