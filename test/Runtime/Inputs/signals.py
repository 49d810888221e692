"""Sends signals to a program that was started through the command that is named."""

import os
import pty
import signal
import subprocess
import sys
from collections.abc import Callable

THROUGH = sys.argv[1]
# Real-time signals queue, so one that comes twice is seen twice. The last ends the list.
LISTENER = """
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
if sys.argv[1:]: os.setpgid(0, 0)
print(flush=True)
while (number := signal.sigwait(signal.valid_signals())) != signal.SIGRTMAX: print(int(number), flush=True)
"""


def start(*command: str, new_session: bool = True) -> subprocess.Popen[bytes]:
    group = None if new_session else 0
    child = subprocess.Popen(
        [THROUGH, *command], stdout=subprocess.PIPE, bufsize=0, start_new_session=new_session, process_group=group
    )
    assert child.stdout and child.stdout.readline() == b"\n"
    return child


def received(send: Callable[[int, int], None], numbers: list[int], *arguments: str) -> list[int]:
    child = start(sys.executable, "-c", LISTENER, *arguments)
    assert child.stdout
    lines = []
    for number in numbers:
        send(child.pid, number)
        lines.append(child.stdout.readline())
    child.send_signal(signal.SIGRTMAX)
    return [int(line) for line in lines + child.communicate()[0].split()]


catchable = sorted(map(int, signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP, signal.SIGRTMAX}))
assert received(os.kill, catchable) == catchable
assert received(os.killpg, catchable) == catchable
if THROUGH != "env":
    assert received(os.killpg, [signal.SIGTERM], "leaves its group") == [signal.SIGTERM]

# A shell's job stops and goes on, also if it stops itself once it has restored the terminal.
for script in "echo; exec sleep 600", "trap 'kill -STOP $$' TSTP; echo; while :; do :; done":
    job = start("bash", "-c", script, new_session=False)
    os.killpg(job.pid, signal.SIGTSTP)
    assert os.WIFSTOPPED(os.waitpid(job.pid, os.WUNTRACED)[1])
    os.killpg(job.pid, signal.SIGCONT)
    job.terminate()
    assert job.wait() == -signal.SIGTERM

leader, terminal = pty.fork()
if not leader:
    os.execvp(THROUGH, [THROUGH, "sh", "-c", "echo; exec sleep 600"])
os.read(terminal, 1)
os.close(terminal)
assert os.WTERMSIG(os.waitpid(leader, 0)[1]) == signal.SIGHUP

# The program can take an alarm back, or die of it.
cancel = [THROUGH, sys.executable, "-c", "import signal; assert signal.alarm(0) > 100"]
assert subprocess.run(cancel, preexec_fn=lambda: signal.alarm(600)).returncode == 0
assert subprocess.run([THROUGH, "sleep", "600"], preexec_fn=lambda: signal.alarm(1)).returncode == -signal.SIGALRM
