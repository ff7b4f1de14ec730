package io.mqlab.lab.host;

import io.mqlab.api.deploy.NodePlan;
import io.mqlab.lab.Commands;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * This whole machine, as one node's host. Its processes carry a mark in their environment, by which
 * they can be found when whoever started them is dead.
 */
public final class WholeMachineHost extends LocalHost {
  private static final String MARKED = "export MQLAB_NODE=\"$1\"; shift; exec \"$@\" </dev/null";
  private static final String KILL_MARKED =
      "for try in $(seq 100); do"
          + " ids=$(grep -lszxF \"MQLAB_NODE=$1\" /proc/[0-9]*/environ | cut -d / -f 3);"
          + " [ -n \"$ids\" ] || exit 0; kill -s KILL $ids; sleep 0.1; done; exit 1";

  private final String address;
  private final String mark = UUID.randomUUID().toString();

  public WholeMachineHost(String name, Path scratch, String address) {
    super(name, scratch);
    this.address = address;
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public List<String> enter(List<String> command) {
    return Commands.script(MARKED, Commands.join(List.of(mark), command));
  }

  /** An agent has no terminal to keep clear of. */
  @Override
  public ProcessBuilder builder(List<String> command, Optional<NodePlan.StopSignal> stop) {
    return new ProcessBuilder(enter(command));
  }

  /** The command that kills all that was ever started here, and nothing else. */
  public List<String> killAll() {
    return Commands.script(KILL_MARKED, List.of(mark));
  }
}
