package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.Snapshot.BrokerNode;
import java.util.List;
import java.util.Set;

/** Brokers and controllers that are missing. */
final class NodeRules {
  static final String BROKER_DOWN = "broker-down";

  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>(BROKER_DOWN, NodeRules::brokers),
          new Rule<>("controller-down", NodeRules::controllers));

  private NodeRules() {}

  private static void brokers(Snapshot cluster, RuleOutput output) {
    Set<Integer> down = cluster.downBrokers();
    for (int id : down) {
      long replicas =
          cluster.topics().orElse(List.of()).stream()
              .flatMap(topic -> topic.partitions().stream())
              .filter(part -> part.replicas().contains(id))
              .count();
      output.add(
          CRITICAL,
          BrokerNode.name(id),
          "It is not among the %s that %s up, and should hold %s."
              .formatted(
                  Words.count(cluster.brokers().size(), "broker"),
                  cluster.brokers().size() == 1 ? "is" : "are",
                  Words.count(replicas, "replica")),
          "The others carry its load, and one more failure may stop writes or lose them.",
          "Start it. If it is gone for good, start a new broker with the same id, which then copies"
              + " its replicas.");
    }
    for (int id : cluster.absences().fenced()) {
      if (!down.contains(id)) {
        output.add(
            WARNING,
            BrokerNode.name(id),
            "It is registered and not up. No replica that can be seen is assigned to it.",
            "The cluster has fewer brokers than it was given.",
            "Start it or, if it was retired, unregister it with kafka-cluster.sh.");
      }
    }
    for (int id : cluster.absences().silent()) {
      output.add(
          cluster.absences().quorumIsSilent() ? CRITICAL : WARNING,
          BrokerNode.name(id),
          "It is listed as up, and did not answer in time.",
          "It may be frozen or cut off. With no controller in charge, a dead broker stays listed.",
          "See whether it runs, and whether its advertised address can be reached from here.");
    }
    // Before Kafka 4, only a replica tells of a broker that is down.
    if (cluster.topics().isMissing() && down.isEmpty()) {
      throw new Observed.Unseen(cluster.topics().reason());
    }
    cluster.noteHiddenTopics(output);
  }

  private static void controllers(Snapshot cluster, RuleOutput output) {
    if (cluster.absences().quorumIsSilent()) {
      output.add(
          CRITICAL,
          "the controllers",
          "No leader of their quorum answered in time.",
          "Without one, no leader is elected and no dead broker is noticed.",
          "Start the missing controllers, until a majority is up.");
      return;
    }
    for (int id : cluster.absences().controllers().get()) {
      output.add(
          CRITICAL,
          "controller " + id,
          "It has not fetched from the quorum's leader of late.",
          "Without a majority of its controllers, a cluster elects no leaders.",
          "Start it, or mend its link to the other controllers.",
          cluster.tools().command("kafka-metadata-quorum", "describe", "--replication"));
      if (cluster.downBrokers().contains(id)) {
        output.causedBy(BROKER_DOWN);
      }
    }
  }
}
