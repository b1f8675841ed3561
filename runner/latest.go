package runner

import "time"

// LastWritten returns when the latest run in the folder last made progress, or the zero time.
func LastWritten(dir string) time.Time {
	keys, _ := checkpoints(dir).Keys("") // A folder that cannot be read holds no run to go on with.
	if len(keys) == 0 {
		return time.Time{}
	}
	return checkpoints(dir).Written(keys[0])
}
