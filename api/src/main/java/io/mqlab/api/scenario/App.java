package io.mqlab.api.scenario;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The user's application, which takes the place of mqlab's consumers.
 *
 * @param command for {@code sh -c}, in the folder
 * @param startTimeout the longest wait for a first message to come through
 * @param quiet how long no missing message must have come out before any is called lost
 * @param fitsRate no rate was asked for, so the usual one is lowered if it is too slow for that
 */
public record App(
    String command,
    Path folder,
    int instances,
    Input input,
    Output output,
    Optional<String> deadLetters,
    Template message,
    Duration startTimeout,
    Duration quiet,
    boolean fitsRate) {

  /** Each message is accounted for in memory. */
  public static final int MOST_MESSAGES = 20_000_000;

  public static final int MOST_OUTPUTS = 8;

  /** What a template has in place of each message's id. */
  public static final String ID = "{id}";

  /** What a command or a URL has in place of an instance's port. */
  public static final String PORT = "{port}";

  /** How messages go in. */
  public sealed interface Input {}

  /** The application reads this topic or queue. */
  public record Reads(String topic) implements Input {}

  /** It takes HTTP requests, and a status of 2xx is its acknowledgement. */
  public record Post(String url) implements Input {}

  /** How results come out. */
  public sealed interface Output {}

  /** The application writes to these topics or queues. */
  public record Writes(List<String> topics) implements Output {}

  /** This command prints all that it has stored, with a line for each result. */
  public record Results(String command) implements Output {}

  /** What the ids look like. */
  public enum IdForm {
    TEXT,
    NUMBER,
    UUID
  }

  /** A message with {@link #ID} somewhere in it. */
  public record Template(String key, Map<String, String> headers, String body, IdForm ids) {}

  public Optional<String> reads() {
    return input instanceof Reads reads ? Optional.of(reads.topic()) : Optional.empty();
  }

  public List<String> writes() {
    return output instanceof Writes writes ? writes.topics() : List.of();
  }

  /**
   * All that are named. Faults on the leader go by the first, where the application's sends are.
   */
  public List<String> topics() {
    return Stream.of(writes().stream(), reads().stream(), deadLetters.stream())
        .flatMap(names -> names)
        .toList();
  }

  /** The user's commands, which may hold secrets. */
  public List<String> commands() {
    return output instanceof Results results
        ? List.of(command, results.command())
        : List.of(command);
  }

  /** Leaves out the commands. */
  @Override
  public String toString() {
    return "the application in " + folder;
  }
}
