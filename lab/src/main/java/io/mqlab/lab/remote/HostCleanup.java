package io.mqlab.lab.remote;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.ssh.Scripts;
import io.mqlab.lab.ssh.SshConnection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Undoes what the login's dead runs have left on hosts. It needs no Java there. */
public final class HostCleanup {
  private static final Duration CLEAN_TIME = Duration.ofMinutes(10);

  private HostCleanup() {}

  /** One thing that was done on a host, or could not be. */
  public record Step(SshHost host, String text, boolean failed) {}

  /** With {@code uploads}, the programs that are kept for later runs go too. */
  public static List<Step> clean(Hosts hosts, boolean uploads) {
    return hosts.all().stream()
        .map(host -> Parallel.ask(() -> clean(host, hosts.sshConfig(), uploads)))
        .toList()
        .stream()
        .flatMap(steps -> Parallel.join(steps).stream())
        .toList();
  }

  private static List<Step> clean(SshHost host, Optional<Path> config, boolean uploads) {
    try (SshConnection ssh = SshConnection.open(host, config)) {
      String said = ssh.run(Scripts.named("clean", List.of(uploads ? "uploads" : "")), CLEAN_TIME);
      return (said.isEmpty() ? "nothing to clean" : said)
          .lines()
          .map(line -> new Step(host, line, line.startsWith("could not")))
          .toList();
    } catch (CannotRunException e) {
      return List.of(new Step(host, String.valueOf(e.getMessage()), true));
    }
  }
}
