package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Partitions that lack a leader or copies. */
final class ReplicaRules {
  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("offline-partitions", ReplicaRules::offline),
          new Rule<>("under-min-isr", ReplicaRules::underMinimum),
          new Rule<>("under-replicated", ReplicaRules::underReplicated));

  private record Unhealthy(TopicSnapshot topic, TopicSnapshot.Partition part) {
    String name() {
      return topic.name() + "-" + part.index();
    }

    boolean led() {
      return part.leader() != TopicSnapshot.NO_LEADER;
    }
  }

  private ReplicaRules() {}

  private static void offline(Snapshot cluster, RuleOutput output) {
    List<Unhealthy> offline = unhealthy(cluster, output).filter(it -> !it.led()).toList();
    if (!offline.isEmpty()) {
      output.add(
          CRITICAL,
          subject(offline),
          "There is no leader for " + names(offline) + ". " + absent(offline, cluster),
          "They can be neither written nor read.",
          "Bring back a broker that was in sync. An unclean election would end the outage, and lose"
              + " what its replica lacks.",
          cluster.tools().command("kafka-topics", "--describe", "--unavailable-partitions"));
      link(offline, cluster, output);
    }
  }

  private static void underMinimum(Snapshot cluster, RuleOutput output) {
    List<Unhealthy> below =
        unhealthy(cluster, output)
            .filter(Unhealthy::led)
            .filter(it -> belowMinimum(it.part().inSync().size(), it.topic(), output))
            .toList();
    tooFewReplicas(cluster, output);
    if (!below.isEmpty()) {
      output.add(
          CRITICAL,
          subject(below),
          "Fewer replicas than min.insync.replicas are in sync for %s. %s"
              .formatted(names(below), absent(below, cluster)),
          "Producers with acks=all are refused.",
          "Bring the missing replicas back. Lowering min.insync.replicas would trade this for"
              + " loss.",
          cluster.tools().command("kafka-topics", "--describe", "--under-min-isr-partitions"));
      link(below, cluster, output);
    }
  }

  private static boolean belowMinimum(int replicas, TopicSnapshot topic, RuleOutput output) {
    return replicas
        < output
            .need(topic.need(TopicRules.MIN_IN_SYNC), topic.subject())
            .map(Integer::parseInt)
            .orElse(0);
  }

  /** From 3.7 a leader asks for no more replicas in sync than the partition has. */
  private static void tooFewReplicas(Snapshot cluster, RuleOutput output) {
    List<String> topics =
        cluster.topics().get().stream()
            .filter(topic -> belowMinimum(topic.replication(), topic, output))
            .map(TopicSnapshot::name)
            .toList();
    if (!topics.isEmpty()) {
      output.add(
          cluster.tools().version().map(it -> it.atLeast(3, 7) ? INFO : CRITICAL).orElse(WARNING),
          Words.count(topics.size(), "topic"),
          "The replication factor is below min.insync.replicas for " + Words.some(topics) + ".",
          "Before Kafka 3.7, producers with acks=all are always refused. From 3.7 they are"
              + " acknowledged with fewer copies than the setting asks for.",
          "Add replicas with kafka-reassign-partitions, until there is one more than"
              + " min.insync.replicas.");
    }
  }

  private static void underReplicated(Snapshot cluster, RuleOutput output) {
    List<Unhealthy> behind = unhealthy(cluster, output).filter(Unhealthy::led).toList();
    if (!behind.isEmpty()) {
      List<Integer> up = cluster.brokerIds();
      boolean lasting =
          behind.stream()
              .anyMatch(it -> !it.part().healthyAtFirst() || !up.containsAll(it.part().replicas()));
      output.add(
          lasting ? WARNING : INFO,
          subject(behind),
          "Replicas are out of sync for %s. %s".formatted(names(behind), absent(behind, cluster))
              + (lasting ? "" : " It began during the watch, and may pass."),
          "There are fewer copies than planned, so the next failure may stop writes or lose them.",
          "Start any broker that is down. On one that is up, look at the disk, the network and any"
              + " replication throttle.",
          cluster.tools().command("kafka-topics", "--describe", "--under-replicated-partitions"));
      link(behind, cluster, output);
    }
  }

  private static void link(List<Unhealthy> partitions, Snapshot cluster, RuleOutput output) {
    Set<Integer> down = cluster.downBrokers();
    if (partitions.stream().anyMatch(it -> !Collections.disjoint(it.part().replicas(), down))) {
      output.causedBy(NodeRules.BROKER_DOWN);
    }
  }

  private static Stream<Unhealthy> unhealthy(Snapshot cluster, RuleOutput output) {
    cluster.noteHiddenTopics(output);
    return cluster.topics().get().stream()
        .flatMap(topic -> topic.partitions().stream().map(part -> new Unhealthy(topic, part)))
        .filter(it -> !it.part().healthy());
  }

  private static String subject(List<Unhealthy> partitions) {
    return Words.count(partitions.size(), "partition");
  }

  private static String names(List<Unhealthy> partitions) {
    return Words.some(partitions.stream().map(Unhealthy::name).toList());
  }

  private static String absent(List<Unhealthy> partitions, Snapshot cluster) {
    List<Integer> up = cluster.brokerIds();
    List<String> brokers =
        partitions.stream()
            .flatMap(
                it ->
                    it.part().replicas().stream()
                        .filter(id -> !it.led() || !it.part().inSync().contains(id)))
            .distinct()
            .sorted()
            .map(id -> Snapshot.BrokerNode.name(id) + (up.contains(id) ? " (up)" : " (down)"))
            .toList();
    return "The missing replicas are on " + Words.some(brokers) + ".";
  }
}
