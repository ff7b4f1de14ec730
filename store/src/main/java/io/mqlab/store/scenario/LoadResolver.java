package io.mqlab.store.scenario;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Topics;
import io.mqlab.api.scenario.Zones;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Resolves the options that describe the traffic. */
final class LoadResolver {
  static final int MOST_CLIENTS = 100_000;
  static final int MOST_GROUPS = 1000;
  private static final int MOST_VERIFYING_CLIENTS = 1000;

  // The ledger has an entry for each.
  private static final long MOST_PAIRS = 1_000_000;

  // Every operation of a history is held in memory while it is checked.
  private static final long MOST_VERIFIED_MESSAGES = 1_000_000;

  private static final int SMALLEST_JSON_BYTES = 100;

  enum Content {
    RANDOM,
    JSON
  }

  private final OptionReader reader;
  private final Mode mode;
  private final boolean verify;
  private final boolean stress;
  private final Topics topics;
  private final Zones zones;

  LoadResolver(OptionReader reader, Mode mode, Topics topics, Zones zones) {
    this.zones = zones;
    this.reader = reader;
    this.mode = mode;
    this.verify = mode == Mode.VERIFY;
    this.stress = mode == Mode.STRESS;
    this.topics = topics;
  }

  Load resolve(int consumers) {
    int producers = reader.count(Option.PRODUCERS, verify ? 4 : 1);
    if (producers == 0 && (verify || stress)) {
      throw reader.problem(Option.PRODUCERS, "only bench can run with no producers.");
    }
    if (producers == 0 && consumers == 0) {
      throw reader.problem(Option.PRODUCERS, "a run needs producers, consumers or both.");
    }
    int groups = reader.count(Option.GROUPS);
    if (verify && groups > 1) {
      throw reader.problem(Option.GROUPS, "verify follows one group. Use bench for several.");
    }
    limitClients(producers, consumers, groups);
    OptionalLong backlog = backlog(producers, consumers);
    OptionalDouble rate =
        reader.orDefault(
            Option.RATE,
            usualRate(producers, producers == 0 || backlog.isPresent()),
            OptionalDouble.class);
    checkStress(reader, mode, rate);
    if (producers == 0 && rate.isPresent()) {
      throw reader.problem(Option.RATE, "a rate is for producers; consumers read at full speed.");
    }
    boolean counted = reader.has(Option.MESSAGES) || producers == 0;
    Optional<Duration> duration =
        counted
            ? reader.optional(Option.DURATION, Duration.class)
            : Optional.of(
                reader.orDefault(
                    // With a backlog the load lasts until it is read, so this is only the least.
                    Option.DURATION,
                    backlog.isPresent() ? "1s" : usualDuration(mode),
                    Duration.class));
    Duration warmup =
        reader.orDefault(
            Option.WARMUP, verify || counted || backlog.isPresent() ? "0s" : "5s", Duration.class);
    // Without keys a client keeps to one partition for seconds, and a fault could miss the load.
    boolean spread =
        verify && !(topics instanceof Topics.Created created && created.partitions() == 1);
    return new Load(
        duration,
        messages(producers, rate, duration.map(warmup::plus)),
        warmup,
        rate,
        payload(),
        reader.count(Option.KEYS, spread ? 1000 : 0),
        producers,
        consumers,
        groups,
        backlog,
        reader.get(Option.PROCESSING_TIME, Duration.class),
        inFlight());
  }

  static int mostClients(boolean verify) {
    return verify ? MOST_VERIFYING_CLIENTS : MOST_CLIENTS;
  }

  private void limitClients(int producers, int consumers, int groups) {
    reader.narrow(Option.PRODUCERS, 0, mostClients(verify));
    if (groups * consumers > MOST_CLIENTS) {
      throw reader.problem(
          Option.GROUPS, "the groups may have " + Words.count(MOST_CLIENTS) + " consumers in all.");
    }
    if ((long) groups * producers > MOST_PAIRS) {
      throw reader.problem(
          Option.GROUPS, "groups times producers may be at most " + Words.count(MOST_PAIRS) + ".");
    }
    if (producers > MOST_VERIFYING_CLIENTS
        && topics instanceof Topics.Created created
        && (long) producers
                * created.partitions()
                * (Load.keepsToOneTopic(producers, topics.count()) ? 1 : topics.count())
            > MOST_PAIRS) {
      throw reader.problem(
          Option.PRODUCERS,
          "so many producers, times the partitions that each writes to, may be at most "
              + Words.count(MOST_PAIRS)
              + ".");
    }
  }

  private int inFlight() {
    if (!verify && reader.has(Option.IN_FLIGHT)) {
      throw reader.problem(
          Option.IN_FLIGHT, "this is for verify. A benchmark sends all that its client takes.");
    }
    return verify ? reader.get(Option.IN_FLIGHT, Long.class).intValue() : Integer.MAX_VALUE;
  }

  private String usualRate(int producers, boolean flatOut) {
    return flatOut ? "max" : verify ? awaitedRate(producers, zones) : stress ? "1k" : "10k";
  }

  /** For clients that wait for each answer, which may take two round trips over each delay. */
  static String awaitedRate(int clients, Zones zones) {
    double seconds =
        5e-9 * (double) zones.between().mean().plus(zones.toClients().mean()).toNanos();
    return String.valueOf(Math.max(1, (long) Math.min(200, clients / seconds)));
  }

  static String usualDuration(Mode mode) {
    return switch (mode) {
      case VERIFY -> "10s";
      case STRESS -> "5s";
      case BENCH -> "30s";
    };
  }

  static void checkStress(OptionReader reader, Mode mode, OptionalDouble rate) {
    if (mode == Mode.STRESS && rate.isEmpty()) {
      throw reader.problem(
          Option.RATE, "in stress this is the first step's rate, so it must be a number.");
    }
    if (mode == Mode.STRESS && reader.has(Option.MESSAGES)) {
      throw reader.problem(Option.MESSAGES, "stress goes on until it has found the limit.");
    }
  }

  private OptionalLong backlog(int producers, int consumers) {
    Optional<Long> bytes = reader.optional(Option.BACKLOG, Long.class).filter(size -> size > 0);
    if (bytes.isPresent() && (verify || stress || producers == 0 || consumers == 0)) {
      throw reader.problem(
          Option.BACKLOG, "a backlog needs a bench with both producers and consumers.");
    }
    return bytes.stream().mapToLong(Long::longValue).findFirst();
  }

  private OptionalLong messages(int producers, OptionalDouble rate, Optional<Duration> length) {
    if (verify) {
      reader.narrow(Option.MESSAGES, 1, MOST_VERIFIED_MESSAGES);
    }
    if (producers == 0 && topics instanceof Topics.Created) {
      reader.setDefault(Option.MESSAGES, "500k");
    } else if (verify && rate.isEmpty()) {
      reader.setDefault(Option.MESSAGES, MOST_VERIFIED_MESSAGES);
    }
    if (verify
        && !reader.has(Option.MESSAGES)
        && rate.orElseThrow() * length.orElseThrow().toSeconds() > MOST_VERIFIED_MESSAGES) {
      throw reader.problem(
          Option.RATE,
          "verify keeps a history of at most "
              + Words.count(MOST_VERIFIED_MESSAGES, "message")
              + ". Lower the rate or the duration, or use bench, which also takes --fault.");
    }
    return reader.optional(Option.MESSAGES, Long.class).stream()
        .mapToLong(Long::longValue)
        .findFirst();
  }

  private Payload payload() {
    Optional<Path> file = reader.absolutePath(Option.PAYLOAD_FILE);
    if (file.isPresent()) {
      return new Payload.Lines(file.get());
    }
    ValueType.Sizes sizes =
        reader.orDefault(Option.SIZE, verify ? "100B" : "1KiB", ValueType.Sizes.class);
    int size = sizes.most();
    boolean json = reader.get(Option.CONTENT, Content.class) == Content.JSON;
    if (sizes.fewest() < size && (json || !verify)) {
      throw reader.problem(
          Option.SIZE,
          "a range is for random content in verify. Otherwise give one size, or a --payload-file.");
    }
    if (json) {
      if (size < SMALLEST_JSON_BYTES) {
        throw reader.problem(Option.SIZE, "a JSON event needs " + SMALLEST_JSON_BYTES + " bytes.");
      }
      if (reader.get(Option.COMPRESSIBILITY, Double.class) > 0) {
        throw reader.problem(
            Option.COMPRESSIBILITY, "this is for random content. JSON compresses as it does.");
      }
      return new Payload.Json(size);
    }
    return new Payload.Generated(
        sizes.fewest(), size, reader.orDefault(Option.COMPRESSIBILITY, Double.class));
  }
}
