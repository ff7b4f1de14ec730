package io.mqlab.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Io;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** A small process that kills the user's programs, and their descendants, if mqlab dies. */
public final class ProcessWatcher implements AutoCloseable {
  // It reads lines of ids from a pipe that only mqlab holds, and acts on the last once that closes.
  // Each generation is frozen before its children are looked up, so that none is born or orphaned
  // unseen.
  private static final String SCRIPT =
      """
      found=
      while read -r line; do found=$line; done
      [ -z "$1" ] || found=$(echo $found $(grep -lsz "^$1" /proc/[0-9]*/environ | cut -d/ -f3))
      parents() {
        [ -d /proc/self ] || { ps -A -o pid= -o ppid=; return; }
        for file in /proc/[0-9]*/stat; do
          read -r stat <"$file" && rest=${stat##*) } && rest=${rest#* } && echo "${stat%% *} ${rest%% *}"
        done
      }
      children() {
        parents | while read -r pid parent; do
          case " $found " in *" $parent "*) printf '%s ' "$pid" ;; esac
        done
      }
      all=
      while [ -n "$found" ]; do
        kill -s STOP $found
        all="$all $found"
        found=$(children)
      done
      [ -z "$all" ] || kill -s KILL $all
      """;

  private final Process process;

  /**
   * Starts it.
   *
   * @param mark how a variable starts that only the programs have; empty for none
   */
  public ProcessWatcher(String mark) {
    // In a session of its own, it outlives a SIGKILL to mqlab's whole group.
    List<String> command =
        Commands.join(
            Commands.find("setsid").stream().toList(), Commands.script(SCRIPT, List.of(mark)));
    process =
        Io.attempt(
            "run sh",
            Commands.builder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                ::start);
  }

  /** These take the place of those that it watched before. */
  public synchronized void watch(Collection<ProcessHandle> programs) {
    String ids =
        programs.stream().map(it -> Long.toString(it.pid())).collect(Collectors.joining(" "));
    try {
      process.getOutputStream().write((ids + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException killedBySomeoneElse) {
      // The programs then outlive only a SIGKILL of mqlab.
    }
  }

  /** Call it once the programs have ended. */
  @Override
  public void close() {
    process.destroyForcibly();
  }
}
