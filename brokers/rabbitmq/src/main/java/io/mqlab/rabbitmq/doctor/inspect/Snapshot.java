package io.mqlab.rabbitmq.doctor.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Version;
import io.mqlab.api.Words;
import io.mqlab.rabbitmq.doctor.inspect.ApiListing.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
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

  private final List<ApiListing> listings;
  private final double seconds;
  private final boolean monitoring;
  private final boolean exact;
  private final Map<Kind, List<WatchedItem>> lists = new EnumMap<>(Kind.class);

  /** The listings are oldest first, and span so many seconds. */
  public Snapshot(List<ApiListing> listings, double seconds, boolean monitoring) {
    this(listings, seconds, monitoring, false);
  }

  private Snapshot(List<ApiListing> listings, double seconds, boolean monitoring, boolean exact) {
    this.exact = exact;
    this.listings = listings;
    this.seconds = seconds;
    this.monitoring = monitoring;
  }

  /** Of counts that do not lag, as a run has of its own clients. */
  public static Snapshot exact(ApiListing before, ApiListing after, double seconds) {
    return new Snapshot(List.of(before, after), seconds, true, true);
  }

  public double seconds() {
    return seconds;
  }

  public WatchedItem overview() {
    return new WatchedItem(usable(ApiListing::overview), seconds, true);
  }

  public Version version() {
    return Version.parse(overview().text("rabbitmq_version"))
        .orElseThrow(() -> new Observed.Unseen("The broker did not give its version."));
  }

  /** A figure for the whole cluster. */
  public long total(String objects) {
    needMonitoring();
    WatchedItem overview = overview();
    if (!overview.has("object_totals." + objects)) {
      throw new Observed.Unseen("The management API gave no count of " + objects + ".");
    }
    return overview.number("object_totals." + objects);
  }

  public List<WatchedItem> nodes() {
    needMonitoring();
    return list(Kind.NODES);
  }

  public List<WatchedItem> runningNodes() {
    return nodes().stream().filter(node -> node.is("running")).toList();
  }

  /** Connections, channels or consumers. */
  public List<WatchedItem> clients(Kind kind) {
    needMonitoring();
    needStatistics();
    return list(kind);
  }

  public List<QueueSnapshot> visibleQueues() {
    return list(Kind.QUEUES).stream().map(QueueSnapshot::new).toList();
  }

  /** The queues of which these fields are known. The others are noted as not checked. */
  public List<QueueSnapshot> queues(RuleOutput output, String... fields) {
    List<QueueSnapshot> all = visibleQueues();
    if (!monitoring) {
      output.notChecked(
          "Without the tag 'monitoring', only the user's own virtual hosts were seen.");
    } else if (hiddenQueues() > 0) {
      output.notChecked("The user may not see " + Words.count(hiddenQueues(), "queue") + ".");
    }
    Predicate<QueueSnapshot> known = queue -> Stream.of(fields).allMatch(queue.item()::has);
    List<String> unknown = all.stream().filter(known.negate()).map(QueueSnapshot::name).toList();
    if (!unknown.isEmpty()) {
      String reason =
          overview().is("disable_stats")
              ? NO_STATISTICS
              : "The broker has no statistics of " + Words.some(unknown) + ": new, or down.";
      if (unknown.size() == all.size()) {
        throw new Observed.Unseen(reason);
      }
      output.notChecked(reason);
    }
    return all.stream().filter(known).toList();
  }

  public void needMonitoring() {
    if (!monitoring && listings.stream().anyMatch(it -> it.overview().ifSeen().isPresent())) {
      throw new Observed.Unseen(NOT_MONITORING);
    }
  }

  public void needStatistics() {
    if (overview().is("disable_stats")) {
      throw new Observed.Unseen(NO_STATISTICS);
    }
  }

  /** For a rule that compares the start of the watch with its end. */
  public void needChange() {
    needStatistics();
    // A node's uptime is renewed with its statistics.
    List<WatchedItem> timed =
        Observed.attempt(this::runningNodes).orElse(List.of()).stream()
            .filter(it -> it.has("uptime"))
            .toList();
    if ((seconds < SHORTEST_WATCH_SECONDS && !exact)
        || (!timed.isEmpty() && timed.stream().allMatch(node -> node.rise("uptime") == 0))) {
      throw new Observed.Unseen(TOO_SHORT);
    }
  }

  /** For a rule that reads message rates, which are absent both when idle and when not kept. */
  public void needRates() {
    needChange();
    if (overview().text("rates_mode").equals("none")) {
      throw new Observed.Unseen(
          "The broker keeps no message rates (management.rates_mode = none).");
    }
  }

  public boolean hasRates() {
    try {
      needRates();
      return true;
    } catch (Observed.Unseen e) {
      return false;
    }
  }

  /** Why the nodes gave no readings. */
  String whyNoReadings() {
    try {
      needStatistics();
      nodes();
      return "The nodes did not report it.";
    } catch (Observed.Unseen e) {
      return e.reason();
    }
  }

  private List<WatchedItem> list(Kind kind) {
    return lists.computeIfAbsent(kind, this::follow);
  }

  /** Queues come and go between two requests, so only a gap in every listing counts. */
  private long hiddenQueues() {
    return listings.stream()
        .filter(it -> !it.list(Kind.QUEUES).isMissing())
        .mapToLong(
            it ->
                it.overview().get().at("/object_totals/queues").asLong()
                    - it.list(Kind.QUEUES).get().size())
        .min()
        .orElse(0);
  }

  /** The first and the last listing must have answered, since rates are taken between them. */
  private <T> List<T> usable(Function<ApiListing, Observed<T>> part) {
    List<T> answers = new ArrayList<>();
    for (int index = 0; index < listings.size(); index++) {
      Observed<T> answer = part.apply(listings.get(index));
      if (index == 0 || index == listings.size() - 1 || answer.ifSeen().isPresent()) {
        answers.add(answer.get());
      }
    }
    return answers;
  }

  private List<WatchedItem> follow(Kind kind) {
    List<List<JsonNode>> rounds = usable(listing -> listing.list(kind));
    Map<List<String>, List<JsonNode>> byKey = new LinkedHashMap<>();
    rounds.get(rounds.size() - 1).forEach(item -> byKey.put(kind.keyOf(item), new ArrayList<>()));
    for (List<JsonNode> round : rounds) {
      round.forEach(
          item -> Optional.ofNullable(byKey.get(kind.keyOf(item))).ifPresent(it -> it.add(item)));
    }
    return byKey.values().stream()
        .map(seen -> new WatchedItem(seen, seconds, seen.size() == rounds.size()))
        .toList();
  }
}
