package io.mqlab.kafka.doctor.rules;

import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.ToolCommands;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.kafka.common.TopicPartition;

/**
 * A reassignment in the making. It keeps each partition's number of replicas and of racks, and
 * leaves alone any partition that is out of sync or already moving.
 */
final class ReassignmentPlan {
  private static final String HOW =
      " Run it in the report's folder, with --throttle on a busy cluster. Apply one plan, and ask"
          + " the doctor again before the next.";

  private static final String ELECT_LATER =
      " Once the data has moved, elect the preferred leaders, or wait 5 minutes for Kafka to.";

  private final Map<Integer, Snapshot.BrokerNode> brokers = new TreeMap<>();
  private final ToolCommands tools;
  private final List<TopicSnapshot> topics;
  private final Map<TopicPartition, List<Integer>> changed = new LinkedHashMap<>();
  private boolean movesData;

  ReassignmentPlan(Snapshot cluster, List<TopicSnapshot> topics) {
    cluster.brokers().forEach(broker -> brokers.put(broker.id(), broker));
    this.tools = cluster.tools();
    this.topics = topics;
  }

  /** Moves replicas to these brokers until each topic, and then the whole, is even in number. */
  ReassignmentPlan spreadOnto(Collection<Integer> targets) {
    BrokerTotals all = new BrokerTotals();
    topics.forEach(topic -> topic.partitions().forEach(part -> all.addEach(part.replicas(), 1)));
    for (TopicSnapshot topic : topics) {
      BrokerTotals own = new BrokerTotals();
      topic.partitions().forEach(part -> own.addEach(part.replicas(), 1));
      Comparator<Integer> byLoad = Comparator.comparing(own::of).thenComparing(all::of);
      for (TopicSnapshot.Partition part : movable(topic)) {
        for (int from : part.replicas().stream().sorted(byLoad.reversed()).toList()) {
          destinations(topic, part, from, targets)
              .min(byLoad)
              .filter(to -> evensOut(own, all, from, to))
              .ifPresent(
                  to -> {
                    replace(topic, part, from, to);
                    own.move(from, to, 1);
                    all.move(from, to, 1);
                  });
        }
      }
    }
    return this;
  }

  /** Moves the largest replicas that fit from brokers above the mean to those below it. */
  ReassignmentPlan evenBytes() {
    record Sized(TopicSnapshot topic, TopicSnapshot.Partition part) {}
    BrokerTotals bytes = new BrokerTotals();
    topics.forEach(
        topic ->
            topic.partitions().forEach(part -> bytes.addEach(part.replicas(), part.leaderBytes())));
    double mean = bytes.total() / brokers.size();
    List<Sized> largestFirst =
        topics.stream()
            .flatMap(topic -> movable(topic).stream().map(part -> new Sized(topic, part)))
            .sorted(Comparator.comparingLong(it -> -it.part().leaderBytes()))
            .toList();
    for (Sized it : largestFirst) {
      double size = it.part().leaderBytes();
      for (int from : it.part().replicas()) {
        destinations(it.topic(), it.part(), from, brokers.keySet())
            .min(Comparator.comparing(bytes::of))
            .filter(to -> size > mean / 1000 && bytes.of(from) - size / 2 > mean)
            .filter(to -> bytes.of(to) + size / 2 < mean)
            .ifPresent(
                to -> {
                  replace(it.topic(), it.part(), from, to);
                  bytes.move(from, to, size);
                });
      }
    }
    return this;
  }

  /** Reorders replicas so that preferred leaders are even. This moves no data. */
  ReassignmentPlan evenLeaders() {
    BrokerTotals all = new BrokerTotals();
    topics.forEach(
        topic -> topic.partitions().forEach(part -> all.add(replicas(topic, part).get(0), 1)));
    for (TopicSnapshot topic : topics) {
      BrokerTotals own = new BrokerTotals();
      topic.partitions().forEach(part -> own.add(replicas(topic, part).get(0), 1));
      for (TopicSnapshot.Partition part : movable(topic)) {
        List<Integer> order = new ArrayList<>(replicas(topic, part));
        int from = order.get(0);
        int to = Collections.min(order, Comparator.comparing(own::of).thenComparing(all::of));
        if (evensOut(own, all, from, to)) {
          Collections.swap(order, 0, order.indexOf(to));
          changed.put(new TopicPartition(topic.name(), part.index()), order);
          own.move(from, to, 1);
          all.move(from, to, 1);
        }
      }
    }
    return this;
  }

  /** Adds a finding, with this plan if it changes anything. */
  void advise(
      RuleOutput output,
      Finding.Severity severity,
      String subject,
      String evidence,
      String why,
      String remedy) {
    if (changed.isEmpty()) {
      output.add(severity, subject, evidence, why, remedy);
      return;
    }
    String file = "reassign-" + output.rule() + ".json";
    output.file(file, json());
    String plan =
        " The plan " + file + " changes " + Words.count(changed.size(), "partition") + ".";
    // A plan changes the preferred leaders, and not the leaders.
    output.add(
        severity,
        subject,
        evidence,
        why,
        remedy + plan + HOW + (movesData ? ELECT_LATER : ""),
        output.together(
            movesData
                ? List.of(tools.reassign(file))
                : List.of(tools.reassign(file), tools.electPreferredLeaders())));
  }

  /** In the format of {@code kafka-reassign-partitions}. */
  private String json() {
    return changed.entrySet().stream()
        .map(
            it ->
                "  {\"topic\": \"%s\", \"partition\": %s, \"replicas\": %s}"
                    .formatted(
                        StringEscapeUtils.escapeJson(it.getKey().topic()),
                        it.getKey().partition(),
                        it.getValue()))
        .collect(Collectors.joining(",\n", "{\"version\": 1, \"partitions\": [\n", "\n]}\n"));
  }

  private static boolean evensOut(BrokerTotals own, BrokerTotals all, int from, int to) {
    double gap = own.of(from) - own.of(to);
    return gap > 1 || (gap > 0 && all.of(from) - all.of(to) > 1);
  }

  private List<TopicSnapshot.Partition> movable(TopicSnapshot topic) {
    return topic.partitions().stream()
        .filter(part -> part.healthy() && !part.moving())
        .filter(part -> brokers.keySet().containsAll(part.replicas()))
        .toList();
  }

  private Stream<Integer> destinations(
      TopicSnapshot topic, TopicSnapshot.Partition part, int from, Collection<Integer> targets) {
    List<Integer> now = replicas(topic, part);
    long racks = racks(now.stream());
    return targets.stream()
        .filter(to -> !now.contains(to) && !Objects.requireNonNull(brokers.get(to)).cordoned())
        .filter(to -> racks(now.stream().map(id -> id == from ? to : id)) >= racks);
  }

  private long racks(Stream<Integer> ids) {
    return ids.map(id -> Objects.requireNonNull(brokers.get(id)).rack()).distinct().count();
  }

  private List<Integer> replicas(TopicSnapshot topic, TopicSnapshot.Partition part) {
    return changed.getOrDefault(new TopicPartition(topic.name(), part.index()), part.replicas());
  }

  private void replace(TopicSnapshot topic, TopicSnapshot.Partition part, int from, int to) {
    movesData = true;
    changed.put(
        new TopicPartition(topic.name(), part.index()),
        replicas(topic, part).stream().map(id -> id == from ? to : id).toList());
  }
}
