package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Imbalance of traffic and of stored bytes among brokers, and the topic behind it. */
final class LoadRules {
  private static final String HOT = "hot-topic";
  private static final String UNCLEAR = "uneven-brokers";

  // Four partitions on three brokers give a ratio of 2, and there is nothing wrong with them.
  private static final double UNEVEN_TRAFFIC = 3;
  private static final double UNEVEN_BYTES = 2.5;
  private static final double EXPLAINS = 0.7;
  private static final double NOTED_BYTES_PER_SECOND = 16 << 10;
  private static final double WARNED_BYTES_PER_SECOND = 1 << 20;
  private static final double WARNED_MESSAGES_PER_SECOND = 1000;
  private static final double NOTED_GAP_BYTES = 16 << 20;
  private static final double WARNED_GAP_BYTES = 10L << 30;

  static final List<Rule<Snapshot>> ALL =
      Stream.of(HOT, UNCLEAR).map(rule -> new Rule<Snapshot>(rule, LoadRules::report)).toList();

  /** A broker that has too much, and each topic's part in what it has over the others. */
  private record Excess(
      int broker, boolean warned, boolean stored, String evidence, Map<String, Double> byTopic) {}

  private LoadRules() {}

  private static void report(Snapshot cluster, RuleOutput output) {
    List<TopicSnapshot> topics = cluster.everyUserTopic();
    TopicSnapshot.needOffsets(topics);
    topics.stream()
        .filter(topic -> topic.written() > 0 && topic.messageBytes().isEmpty())
        .forEach(topic -> output.skip("The size of its messages is not known.", topic.subject()));
    List<Integer> empty = PlacementRules.empty(cluster);
    List<Integer> brokers =
        cluster.brokers().stream()
            .filter(broker -> !broker.cordoned() && !empty.contains(broker.id()))
            .map(Snapshot.BrokerNode::id)
            .toList();
    if (brokers.size() < 2) {
      return;
    }
    Stream.of(traffic(topics, brokers, cluster.span()), stored(topics, brokers))
        .flatMap(Optional::stream)
        .max(Comparator.comparing(Excess::warned))
        .ifPresent(excess -> explain(excess, cluster, brokers, output));
  }

  /**
   * It must be uneven both as seen, and with each topic's traffic shared evenly among its preferred
   * leaders. That rules out sticky partitioning, and what the rules on skew already name.
   */
  private static Optional<Excess> traffic(
      List<TopicSnapshot> topics, List<Integer> brokers, Snapshot.Span span) {
    BrokerTotals seen = new BrokerTotals();
    BrokerTotals messages = new BrokerTotals();
    BrokerTotals steady = new BrokerTotals();
    Map<String, BrokerTotals> placed = new TreeMap<>();
    for (TopicSnapshot topic : topics) {
      double size = topic.messageBytes().orElse(0) / span.seconds();
      double even = size * (double) topic.written() / topic.partitions().size();
      BrokerTotals own = placed.computeIfAbsent(topic.name(), unused -> new BrokerTotals());
      for (TopicSnapshot.Partition part : topic.partitions()) {
        double bytes = size * (double) part.written();
        seen.add(part.leader(), bytes);
        steady.add(part.leader(), part.offsets().orElseThrow().steady() ? bytes : 0);
        messages.add(part.leader(), (double) part.written() / span.seconds());
        own.add(part.replicas().get(0), even);
      }
    }
    int top = Collections.max(brokers, Comparator.comparing(seen::of));
    if (seen.of(top) < NOTED_BYTES_PER_SECOND
        || seen.of(top) < UNEVEN_TRAFFIC * seen.meanBeside(top, brokers)) {
      return Optional.empty();
    }
    boolean warned =
        steady.of(top) * 2 >= seen.of(top)
            && (seen.of(top) >= WARNED_BYTES_PER_SECOND
                || messages.of(top) >= WARNED_MESSAGES_PER_SECOND);
    String evidence =
        "As leader, %s took %s/s (%s in messages), and the others %s/s on average."
            .formatted(
                Snapshot.BrokerNode.name(top),
                Words.bytes(seen.of(top)),
                Words.rate(messages.of(top)),
                Words.bytes(seen.meanBeside(top, brokers)));
    return shares(placed, top, brokers, UNEVEN_TRAFFIC)
        .map(byTopic -> new Excess(top, warned, false, evidence, byTopic));
  }

  private static Optional<Excess> stored(List<TopicSnapshot> topics, List<Integer> brokers) {
    BrokerTotals seen = new BrokerTotals();
    Map<String, BrokerTotals> placed = new TreeMap<>();
    for (TopicSnapshot topic : topics) {
      long even =
          topic.partitions().stream().mapToLong(TopicSnapshot.Partition::leaderBytes).sum()
              / topic.partitions().size();
      BrokerTotals own = placed.computeIfAbsent(topic.name(), unused -> new BrokerTotals());
      for (TopicSnapshot.Partition part : topic.partitions()) {
        part.bytes().forEach((broker, bytes) -> seen.add(broker, (double) bytes));
        own.addEach(part.replicas(), even);
      }
    }
    int top = Collections.max(brokers, Comparator.comparing(seen::of));
    double others = seen.meanBeside(top, brokers);
    if (seen.of(top) - others < NOTED_GAP_BYTES || seen.of(top) < UNEVEN_BYTES * others) {
      return Optional.empty();
    }
    boolean warned = seen.of(top) - others >= WARNED_GAP_BYTES;
    String evidence =
        "The topics take %s on %s, and %s on the others on average."
            .formatted(
                Words.bytes(seen.of(top)), Snapshot.BrokerNode.name(top), Words.bytes(others));
    return shares(placed, top, brokers, UNEVEN_BYTES)
        .map(byTopic -> new Excess(top, warned, true, evidence, byTopic));
  }

  /** Each topic's share of the broker's excess; empty if placement does not make it uneven. */
  private static Optional<Map<String, Double>> shares(
      Map<String, BrokerTotals> placed, int top, List<Integer> brokers, double ratio) {
    double own = placed.values().stream().mapToDouble(it -> it.of(top)).sum();
    double others = placed.values().stream().mapToDouble(it -> it.meanBeside(top, brokers)).sum();
    if (own <= ratio * others) {
      return Optional.empty();
    }
    Map<String, Double> shares = new TreeMap<>();
    placed.forEach(
        (topic, it) ->
            shares.put(topic, (it.of(top) - it.meanBeside(top, brokers)) / (own - others)));
    return Optional.of(shares);
  }

  /** What to do where more partitions would be useless, or may do harm. */
  private static Optional<String> insteadOfPartitions(TopicSnapshot topic, Excess excess) {
    String makeRoom = " Move other topics off that broker.";
    if (excess.stored()) {
      return Optional.of(
          "More partitions would not move what is stored. Keep less of it, or move other topics off"
              + " that broker.");
    }
    if (topic.name().endsWith("-changelog") || topic.name().endsWith("-repartition")) {
      return Optional.of(
          "It is named like a topic of Kafka Streams, which fails if partitions are added."
              + makeRoom);
    }
    String policy = topic.setting("cleanup.policy").orElse(null);
    if (policy == null) {
      return Optional.of(
          "Its cleanup.policy could not be read. Give it a partition for each broker only if it is"
              + " not compacted, and its keys may move.");
    }
    return policy.contains("compact")
        ? Optional.of(
            "It is compacted, so more partitions would leave keys' old values behind for ever."
                + makeRoom)
        : Optional.empty();
  }

  private static void explain(
      Excess excess, Snapshot cluster, List<Integer> brokers, RuleOutput output) {
    ToDoubleFunction<TopicSnapshot> share =
        topic -> excess.byTopic().getOrDefault(topic.name(), 0.0);
    List<TopicSnapshot> culprits =
        cluster.userTopics().stream()
            .filter(topic -> share.applyAsDouble(topic) > 0)
            .sorted(Comparator.comparingDouble(share).reversed())
            .toList();
    TopicSnapshot first = culprits.get(0);
    boolean oneTopic = share.applyAsDouble(first) >= EXPLAINS;
    if (oneTopic != output.rule().equals(HOT)) {
      return;
    }
    Finding.Severity severity = excess.warned() ? WARNING : INFO;
    String broker = Snapshot.BrokerNode.name(excess.broker());
    String why = "That broker reaches its limit while the others have room to spare.";
    if (!oneTopic) {
      String evidence =
          excess.evidence()
              + " No one topic explains it. This fits several causes: busy topics with"
              + " few partitions; replicas that were placed by hand; brokers that were added later."
              + " The most comes from "
              + Words.some(culprits.stream().map(TopicSnapshot::name).toList())
              + ".";
      ReassignmentPlan plan =
          excess.stored()
              ? new ReassignmentPlan(cluster, cluster.userTopics()).evenBytes()
              : new ReassignmentPlan(cluster, culprits).spreadOnto(brokers).evenLeaders();
      plan.advise(output, severity, broker, evidence, why, "Spread those topics.");
      return;
    }
    int partitions = first.partitions().size();
    String evidence =
        "%s The topic %s, with %s for %s brokers, makes %s of the difference."
            .formatted(
                excess.evidence(),
                first.name(),
                Words.count(partitions, "partition"),
                brokers.size(),
                Words.percent(Math.min(1, share.applyAsDouble(first))));
    Optional<String> otherRemedy = insteadOfPartitions(first, excess);
    if (partitions < brokers.size() && otherRemedy.isPresent()) {
      output.add(severity, first.subject(), evidence, why, otherRemedy.get());
    } else if (partitions < brokers.size()) {
      output.add(
          severity,
          first.subject(),
          evidence,
          why,
          "Give it a partition for each broker. This cannot be undone, and moves keys to other"
              + " partitions, so their order breaks once. Kafka may put them on the same broker, so"
              + " run the doctor again.",
          cluster.tools().setPartitions(first.name(), brokers.size()));
    } else {
      new ReassignmentPlan(cluster, List.of(first))
          .spreadOnto(brokers)
          .evenLeaders()
          .advise(
              output,
              severity,
              first.subject(),
              evidence,
              why,
              "Spread its partitions over the brokers.");
    }
  }
}
