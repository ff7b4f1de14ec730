package io.mqlab.cli.kafkatools;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.kafka.tools.ToolClients;
import io.mqlab.store.scenario.Secrets;
import io.mqlab.store.settings.ClientConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What the stand-ins share: client properties, the two streams, and keeping secrets off them. */
abstract class ToolCommand implements Callable<Integer>, ToolOutput {
  // Longer waits than this, some 30 years, would overflow in nanoseconds.
  private static final long LONGEST_MS = 1_000_000_000_000L;

  @Spec private CommandSpec spec;

  private volatile Secrets secrets = Secrets.inArguments(List.of());

  /** Returns the exit code. */
  abstract int run();

  @Override
  public final Integer call() {
    // Not a method reference: the secrets are known only once it has read its properties.
    return Secrets.hiding(text -> secrets.scrub(text), this::run);
  }

  @Override
  public final void line(String text) {
    spec.commandLine().getOut().println(text);
  }

  @Override
  public final void note(String text) {
    spec.commandLine().getErr().println("mqlab: " + secrets.scrub(text));
  }

  /** The file's properties, and over them those of the command line. */
  final Map<String, String> properties(@Nullable Path file, List<String> assignments) {
    Map<String, String> properties = new HashMap<>();
    if (file != null) {
      ClientConfig.asWritten(file, System.getenv())
          .all()
          .forEach(setting -> properties.put(setting.key(), setting.value()));
    }
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      // The word is not repeated: it may be part of a password that lacks its quotes.
      require(
          parts.length == 2,
          "each client property must be NAME=VALUE. Put quotes round a value that has spaces.");
      properties.put(parts[0], parts[1]);
    }
    secrets =
        Secrets.inArguments(
            properties.entrySet().stream().map(it -> it.getKey() + "=" + it.getValue()).toList());
    return properties;
  }

  static Duration millis(long millis) {
    return Duration.ofMillis(Math.min(millis, LONGEST_MS));
  }

  /** Kafka's tools print their version bare, and it is that of their client. */
  static final class ClientVersion implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {ToolClients.version()};
    }
  }
}
