// Command standin has the process tree of webworks and nothing else, to test the harness on.
package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

func main() {
	switch os.Args[1] {
	case "echo":
		input, _ := io.ReadAll(os.Stdin)
		file, _ := os.ReadFile("in/file")
		_ = json.NewEncoder(os.Stdout).Encode(map[string]any{
			"outcome": "NEEDS_MENTOR",
			"blocker": map[string]string{"category": "timeout"},
			"data":    map[string]any{"seen": []string{string(input), string(file), os.Getenv("WORD"), os.Getenv("HTTPS_PROXY")}},
		})
		os.Exit(3)
	case "exec":
		host := exec.Command(os.Args[0], "host")
		host.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		ready, _ := host.StdoutPipe()
		_ = host.Start()
		_, _ = io.ReadAll(ready)
	case "host":
		// Like Chromium's processes, this one shows no mark.
		browser := exec.Command("sleep", "60")
		browser.Env = []string{}
		_ = browser.Start()
		_ = os.Stdout.Close()
		time.Sleep(time.Minute)
	case "hang":
		time.Sleep(time.Minute)
	}
}
