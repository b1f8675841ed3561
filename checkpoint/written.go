package checkpoint

import (
	"os"
	"time"
)

// Written returns when a journal was last written, or the zero time where there is none.
func (f Folder) Written(key string) time.Time {
	info, err := os.Stat(f.path(key))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
