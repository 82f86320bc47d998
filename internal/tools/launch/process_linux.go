package launch

import (
	"os/exec"
	"syscall"
)

// endWithParent keeps a server from outliving a test that was killed.
func endWithParent(command *exec.Cmd) {
	if command.SysProcAttr == nil {
		command.SysProcAttr = &syscall.SysProcAttr{}
	}
	command.SysProcAttr.Pdeathsig = syscall.SIGINT
}
