package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Imbalance in the number of replicas and of leaders. */
final class PlacementRules {
  private static final int FEWEST_REPLICAS_EACH = 2;
  private static final double LEADERS_OFF_BY = 0.5;
  private static final int FEWEST_LEADERS_OFF = 3;
  private static final double DEVIATIONS_WARNED = 3;

  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("empty-broker", PlacementRules::emptyBrokers),
          new Rule<>("leader-skew", PlacementRules::leaders));

  private PlacementRules() {}

  /** The brokers that hold nothing while there is enough to go round. */
  static List<Integer> empty(Snapshot cluster) {
    BrokerTotals replicas = replicas(cluster);
    return replicas.total() < FEWEST_REPLICAS_EACH * cluster.brokers().size()
        ? List.of()
        : cluster.brokerIds().stream().filter(id -> replicas.of(id) == 0).toList();
  }

  private static BrokerTotals replicas(Snapshot cluster) {
    BrokerTotals replicas = new BrokerTotals();
    for (TopicSnapshot topic : cluster.everyUserTopic()) {
      for (TopicSnapshot.Partition part : topic.partitions()) {
        // A replica that is being added is so far only on the disk.
        Stream.concat(part.replicas().stream(), part.bytes().keySet().stream())
            .distinct()
            .forEach(broker -> replicas.add(broker, 1));
      }
    }
    return replicas;
  }

  private static void emptyBrokers(Snapshot cluster, RuleOutput output) {
    List<Integer> unused = empty(cluster);
    List<Integer> empty =
        cluster.brokers().stream()
            .filter(broker -> unused.contains(broker.id()) && !broker.cordoned())
            .map(Snapshot.BrokerNode::id)
            .toList();
    if (empty.isEmpty()) {
      return;
    }
    String names = Words.some(empty.stream().map(Snapshot.BrokerNode::name).toList());
    new ReassignmentPlan(cluster, cluster.userTopics())
        .spreadOnto(empty)
        .evenLeaders()
        .advise(
            output,
            WARNING,
            names,
            ("No replica of the applications' topics is on %s, while the rest of the cluster holds"
                    + " %s.")
                .formatted(names, Words.count((long) replicas(cluster).total(), "replica")),
            "Kafka moves nothing to a broker that is added, so the others still carry all the"
                + " load.",
            "Unless it is being retired, give it partitions.");
  }

  /** A broker's due is its share of the partitions that it could lead, so placement cancels out. */
  private static void leaders(Snapshot cluster, RuleOutput output) {
    cluster.noteDownBrokers(output);
    BrokerTotals due = new BrokerTotals();
    BrokerTotals variance = new BrokerTotals();
    BrokerTotals leads = new BrokerTotals();
    BrokerTotals preferred = new BrokerTotals();
    for (TopicSnapshot topic : cluster.everyUserTopic()) {
      for (TopicSnapshot.Partition part : topic.partitions()) {
        // A lone replica has no choice but to lead, and would only water the figures down.
        if (part.healthy() && !part.moving() && part.replicas().size() > 1) {
          double chance = 1.0 / part.replicas().size();
          part.replicas().forEach(id -> due.add(id, chance));
          part.replicas().forEach(id -> variance.add(id, chance * (1 - chance)));
          leads.add(part.leader(), 1);
          preferred.add(part.replicas().get(0), 1);
        }
      }
    }

    Optional<Integer> worst =
        cluster.brokerIds().stream()
            .filter(id -> off(leads.of(id), due.of(id)))
            .max(
                Comparator.<Integer>comparingLong(
                        id -> Math.round(Math.abs(leads.of(id) - due.of(id))))
                    .thenComparing(leads::of));
    if (worst.isEmpty()) {
      return;
    }
    int id = worst.get();
    String name = Snapshot.BrokerNode.name(id);
    String evidence =
        "Of %s, %s leads %s, where its due is %s."
            .formatted(
                Words.count((long) leads.total(), "replicated partition"),
                name,
                Words.count((long) leads.of(id)),
                Words.count(Math.round(due.of(id))));
    String why = "Leaders take all the writes and most reads, so some brokers work for the others.";
    if (!off(preferred.of(id), due.of(id))) {
      output.add(
          WARNING,
          name,
          ("%s It is the preferred leader of %s: leadership has moved, as it does when a broker"
                  + " restarts.")
              .formatted(evidence, Words.count((long) preferred.of(id))),
          why,
          "Elect the preferred leaders. With auto.leader.rebalance.enable=true, Kafka does so"
              + " itself every 5 minutes.",
          cluster.tools().electPreferredLeaders());
      return;
    }
    boolean beyondChance =
        Math.abs(leads.of(id) - due.of(id)) >= DEVIATIONS_WARNED * Math.sqrt(variance.of(id));
    new ReassignmentPlan(cluster, cluster.userTopics())
        .evenLeaders()
        .advise(
            output,
            beyondChance ? WARNING : INFO,
            name,
            evidence + " The order of the replicas makes it so.",
            why,
            "Reorder the replicas, which moves no data, and then elect the preferred leaders.");
  }

  private static boolean off(double leads, double due) {
    // Thirds do not add up exactly.
    return Math.abs(leads - due) + 1e-6 >= Math.max(FEWEST_LEADERS_OFF, LEADERS_OFF_BY * due);
  }
}
