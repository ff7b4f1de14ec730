package io.mqlab.rabbitmq.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.api.Version;
import io.mqlab.api.Words;
import io.mqlab.api.doctor.Notes;
import io.mqlab.api.doctor.Seen;
import io.mqlab.rabbitmq.doctor.Census.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A watch over a cluster. A method whose evidence is missing ends the rule that called it, which is
 * then listed as not checked.
 */
public final class Snapshot {
  static final String NOT_MONITORING =
      "The user lacks the tag 'monitoring', and so sees no nodes and no other user's clients.";
  static final String NO_STATISTICS =
      "The management API's statistics are disabled (management.disable_stats or"
          + " management_agent.disable_metrics_collector).";
  static final String TOO_SHORT =
      "The broker's statistics were not renewed during the watch. Give a --duration of twice"
          + " collect_statistics_interval, and at least 10s.";

  /** Counters are kept in steps of 5 s, however often they are collected. */
  private static final double SHORTEST_WATCH_SECONDS = 5;

  private final List<Census> censuses;
  private final double seconds;
  private final boolean monitoring;
  private final boolean exact;
  private final Map<Kind, Seen<List<Watched>>> lists = new EnumMap<>(Kind.class);

  /** The censuses are oldest first, and span so many seconds. */
  public Snapshot(List<Census> censuses, double seconds, boolean monitoring) {
    this(censuses, seconds, monitoring, false);
  }

  private Snapshot(List<Census> censuses, double seconds, boolean monitoring, boolean exact) {
    this.exact = exact;
    this.censuses = censuses;
    this.seconds = seconds;
    this.monitoring = monitoring;
    for (Kind kind : Kind.values()) {
      lists.put(kind, attempt(() -> follow(kind)));
    }
  }

  /** Of counts that do not lag, as a run has of its own clients. */
  public static Snapshot exact(Census before, Census after, double seconds) {
    return new Snapshot(List.of(before, after), seconds, true, true);
  }

  static <T> Seen<T> attempt(Supplier<T> part) {
    try {
      return Seen.of(part.get());
    } catch (Seen.Unseen e) {
      return Seen.missing(String.valueOf(e.getMessage()));
    }
  }

  double seconds() {
    return seconds;
  }

  Watched overview() {
    return new Watched(usable(Census::overview), seconds, true);
  }

  Version version() {
    return Version.parse(overview().text("rabbitmq_version"))
        .orElseThrow(() -> new Seen.Unseen("The broker did not give its version."));
  }

  /** A figure for the whole cluster. */
  long total(String objects) {
    needMonitoring();
    Watched overview = overview();
    if (!overview.has("object_totals." + objects)) {
      throw new Seen.Unseen("The management API gave no count of " + objects + ".");
    }
    return overview.number("object_totals." + objects);
  }

  List<Watched> nodes() {
    needMonitoring();
    return list(Kind.NODES);
  }

  List<Watched> runningNodes() {
    return nodes().stream().filter(node -> node.is("running")).toList();
  }

  /** Connections, channels or consumers. */
  List<Watched> clients(Kind kind) {
    needMonitoring();
    needStatistics();
    return list(kind);
  }

  List<Queue> visibleQueues() {
    return list(Kind.QUEUES).stream().map(Queue::new).toList();
  }

  /** The queues of which these fields are known. The others are noted as not checked. */
  List<Queue> queues(Notes notes, String... fields) {
    List<Queue> all = visibleQueues();
    if (!monitoring) {
      notes.notChecked(
          "Without the tag 'monitoring', only the user's own virtual hosts were seen.");
    } else if (hiddenQueues() > 0) {
      notes.notChecked("The user may not see " + Words.count(hiddenQueues(), "queue") + ".");
    }
    Predicate<Queue> known = queue -> Stream.of(fields).allMatch(queue.facts()::has);
    List<String> unknown = all.stream().filter(known.negate()).map(Queue::name).toList();
    if (!unknown.isEmpty()) {
      String reason =
          overview().is("disable_stats")
              ? NO_STATISTICS
              : "The broker has no statistics of " + Words.some(unknown) + ": new, or down.";
      if (unknown.size() == all.size()) {
        throw new Seen.Unseen(reason);
      }
      notes.notChecked(reason);
    }
    return all.stream().filter(known).toList();
  }

  void needMonitoring() {
    if (!monitoring && censuses.stream().anyMatch(it -> it.overview().ifSeen().isPresent())) {
      throw new Seen.Unseen(NOT_MONITORING);
    }
  }

  void needStatistics() {
    if (overview().is("disable_stats")) {
      throw new Seen.Unseen(NO_STATISTICS);
    }
  }

  /** For a rule that compares the start of the watch with its end. */
  void needChange() {
    needStatistics();
    // A node's uptime is renewed with its statistics.
    List<Watched> timed =
        attempt(this::runningNodes).ifSeen().orElse(List.of()).stream()
            .filter(it -> it.has("uptime"))
            .toList();
    if ((seconds < SHORTEST_WATCH_SECONDS && !exact)
        || (!timed.isEmpty() && timed.stream().allMatch(node -> node.rise("uptime") == 0))) {
      throw new Seen.Unseen(TOO_SHORT);
    }
  }

  /** For a rule that reads message rates, which are absent both when idle and when not kept. */
  void needRates() {
    needChange();
    if (overview().text("rates_mode").equals("none")) {
      throw new Seen.Unseen("The broker keeps no message rates (management.rates_mode = none).");
    }
  }

  boolean hasRates() {
    try {
      needRates();
      return true;
    } catch (Seen.Unseen e) {
      return false;
    }
  }

  private List<Watched> list(Kind kind) {
    return Objects.requireNonNull(lists.get(kind)).get();
  }

  /** Queues come and go between two requests, so only a gap in every census counts. */
  private long hiddenQueues() {
    return censuses.stream()
        .filter(it -> it.list(Kind.QUEUES).ifSeen().isPresent())
        .mapToLong(
            it ->
                it.overview().get().at("/object_totals/queues").asLong()
                    - it.list(Kind.QUEUES).get().size())
        .min()
        .orElse(0);
  }

  /** The first and the last census must have answered, since rates are taken between them. */
  private <T> List<T> usable(Function<Census, Seen<T>> part) {
    List<T> answers = new ArrayList<>();
    for (int index = 0; index < censuses.size(); index++) {
      Seen<T> answer = part.apply(censuses.get(index));
      if (index == 0 || index == censuses.size() - 1 || answer.ifSeen().isPresent()) {
        answers.add(answer.get());
      }
    }
    return answers;
  }

  private List<Watched> follow(Kind kind) {
    List<List<JsonNode>> rounds = usable(census -> census.list(kind));
    Map<List<String>, List<JsonNode>> byKey = new LinkedHashMap<>();
    rounds.get(rounds.size() - 1).forEach(item -> byKey.put(kind.keyOf(item), new ArrayList<>()));
    for (List<JsonNode> round : rounds) {
      round.forEach(
          item -> Optional.ofNullable(byKey.get(kind.keyOf(item))).ifPresent(it -> it.add(item)));
    }
    return byKey.values().stream()
        .map(seen -> new Watched(seen, seconds, seen.size() == rounds.size()))
        .toList();
  }
}
