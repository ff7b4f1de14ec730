package io.mqlab.lab.app;

import io.mqlab.api.Clock;
import io.mqlab.lab.Commands;
import io.mqlab.lab.cluster.Signals;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** One of the user's commands, with all the processes that have come of it. */
final class Job {
  private final Shell shell;
  private final Process leader;
  private final InputStream output;

  Job(Shell shell, Process leader, InputStream output) {
    this.shell = shell;
    this.leader = leader;
    this.output = output;
  }

  ProcessHandle leader() {
    return leader.toHandle();
  }

  InputStream output() {
    return output;
  }

  InputStream errors() {
    return leader.getErrorStream();
  }

  /** That of the command itself, once it has ended. Others of its processes may go on. */
  OptionalInt exitCode() {
    return leader.isAlive() ? OptionalInt.empty() : OptionalInt.of(leader.exitValue());
  }

  List<ProcessHandle> processes() {
    return shell.processes().entrySet().stream()
        .filter(process -> process.getValue() == this)
        .map(Map.Entry::getKey)
        .toList();
  }

  void signal(String name) {
    List<ProcessHandle> living = processes();
    if (!living.isEmpty()) {
      Commands.run(Signals.command(name, living));
    }
  }

  /** Says whether nothing is left of it. */
  boolean kill() {
    boolean gone =
        Clock.SYSTEM
            .after(Signals.TAKE_EFFECT)
            .await(
                () -> {
                  List<ProcessHandle> living = processes();
                  living.forEach(ProcessHandle::destroyForcibly);
                  return living.isEmpty();
                });
    if (gone) {
      shell.forget(this);
    }
    return gone;
  }
}
