package io.mqlab.lab.cluster;

import io.mqlab.lab.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Processes are only ever signalled by id. */
public final class Signals {
  public static final Duration TAKE_EFFECT = Duration.ofSeconds(10);

  private Signals() {}

  /** A process, and then its descendants. */
  public static Stream<ProcessHandle> family(ProcessHandle parent) {
    return Stream.concat(Stream.of(parent), parent.descendants());
  }

  /** The command that sends a signal. It fails if one of them has ended meanwhile. */
  public static List<String> command(String signal, List<ProcessHandle> processes) {
    return Commands.script(
        "kill -s \"$@\"",
        Commands.join(
            List.of(signal), processes.stream().map(it -> Long.toString(it.pid())).toList()));
  }

  public static boolean frozen(long pid) {
    if (!Files.isDirectory(Path.of("/proc/self"))) {
      return Commands.run(List.of("ps", "-o", "state=", "-p", String.valueOf(pid)))
          .text()
          .startsWith("T");
    }
    try {
      return Files.readString(Path.of("/proc", String.valueOf(pid), "status"))
          .contains("State:\tT");
    } catch (IOException gone) {
      return false;
    }
  }
}
