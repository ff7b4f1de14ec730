package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot.Position;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The rules on consumer groups' members and commits. */
final class GroupRules {
  static final String REBALANCING = "frequent-rebalances";

  private static final int FEWEST_REBALANCES = 3;
  private static final double WARNED_SECONDS_APART = 30;

  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("idle-consumers", GroupRules::idleConsumers),
          new Rule<>(REBALANCING, GroupRules::rebalances),
          new Rule<>("commit-beyond-end", GroupRules::commitsBeyondEnd));

  private GroupRules() {}

  /** Empty for a group that is calm, or only gains or loses members. */
  static Optional<Finding.Severity> rebalancing(GroupSnapshot group, Snapshot.Span span) {
    GroupSnapshot.Rebalances seen = group.rebalances();
    if (seen.throughout() && span.seconds() >= GroupLag.SHORTEST_WATCH_SECONDS) {
      return Optional.of(WARNING);
    }
    boolean often = seen.count() * WARNED_SECONDS_APART >= span.seconds();
    return seen.unexplained() >= FEWEST_REBALANCES
        ? Optional.of(often && seen.lately() ? WARNING : INFO)
        : Optional.empty();
  }

  private static void rebalances(Snapshot cluster, RuleOutput output) {
    for (GroupSnapshot group : cluster.groups().get()) {
      String subject = "group " + group.name();
      Optional<Finding.Severity> severity = rebalancing(group, cluster.span());
      GroupSnapshot.Rebalances seen = group.rebalances();
      if (severity.isPresent()) {
        output.add(
            severity.get(),
            subject,
            seen.unexplained() >= FEWEST_REBALANCES
                ? "It rebalanced at least %s in %s."
                    .formatted(Words.count(seen.count(), "time"), cluster.span().text())
                : "It was rebalancing at every poll for " + cluster.span().text() + ".",
            "Partitions that change hands are not read meanwhile, and what was not committed is"
                + " processed again.",
            "Look in the consumers' logs for why they leave or join: a crash loop, a consumer for"
                + " each request, or polls further apart than max.poll.interval.ms. With a"
                + " group.instance.id, a consumer restarts without a rebalance.",
            cluster.tools().describeGroup(group.name()));
      } else if (group.joins() && cluster.span().seconds() < GroupLag.SHORTEST_WATCH_SECONDS) {
        output.skip("The watch was too short to count rebalances.", subject);
      }
    }
    cluster.unseenGroups().forEach(output::notChecked);
  }

  private static void commitsBeyondEnd(Snapshot cluster, RuleOutput output) {
    for (GroupSnapshot group : cluster.groups().get()) {
      for (GroupSnapshot.Progress progress : group.topics()) {
        List<Position> beyond =
            progress.positions().stream().filter(it -> it.overshoot() > 0).toList();
        if (!beyond.isEmpty() && group.reads(progress.topic())) {
          output.add(
              WARNING,
              "group " + group.name() + " on topic " + progress.topic(),
              "It has committed "
                  + Words.some(beyond.stream().map(GroupRules::overshoot).toList())
                  + ".",
              "Messages that are written below the commit are skipped, and show as no lag. The log"
                  + " was cut back or made anew, or the application commits wrong offsets.",
              "Stop the group's consumers, and move the commit back. The command moves it to the"
                  + " log's start, so nothing is skipped and some is read again.",
              cluster
                  .tools()
                  .rewindGroup(
                      group.name(),
                      progress.topic(),
                      beyond.stream().map(Position::partition).toList()));
        }
      }
    }
    cluster.unseenGroups().forEach(output::notChecked);
  }

  private static String overshoot(Position it) {
    return "offset %s where partition %s ended at %s"
        .formatted(
            Words.count(it.commit()), it.partition(), Words.count(it.commit() - it.overshoot()));
  }

  private static void idleConsumers(Snapshot cluster, RuleOutput output) {
    Map<String, TopicSnapshot> topics = LagRules.byName(cluster);
    for (GroupSnapshot group : cluster.groups().get()) {
      long idle = group.members().stream().filter(Set::isEmpty).count();
      // An idle member of Kafka Streams may be keeping a standby copy of its state.
      if (!group.stable()
          || idle == 0
          || group.assignor().equals("stream")
          || group.assignedTopics().isEmpty()
          || !topics.keySet().containsAll(group.assignedTopics())) {
        continue;
      }
      int members = group.members().size();
      int partitions =
          group.assignedTopics().stream()
              .mapToInt(it -> Objects.requireNonNull(topics.get(it)).partitions().size())
              .sum();
      String evidence =
          "It has %s for %s, and %s%s none."
              .formatted(
                  Words.count(members, "consumer"),
                  Words.count(partitions, "partition"),
                  idle,
                  idle == 1 ? " has" : " have");
      String why = "A partition goes to one consumer of a group, so the idle ones add no speed.";
      String subject = "group " + group.name();
      if (members > partitions) {
        output.add(
            WARNING,
            subject,
            evidence,
            why,
            "Unless they are standbys, run at most %s, or add partitions to %s."
                .formatted(partitions, Words.some(group.assignedTopics())));
      } else if (group.assignor().equals("range")) {
        output.add(
            INFO,
            subject,
            evidence + " The range assignor shares out each topic alone.",
            why,
            "Unless the topics are joined by partition, set "
                + (group.consumerProtocol()
                    ? "group.remote.assignor=uniform."
                    : "partition.assignment.strategy="
                        + "org.apache.kafka.clients.consumer.CooperativeStickyAssignor, which is"
                        + " cooperative-sticky in librdkafka."));
      }
    }
    cluster.unseenGroups().forEach(output::notChecked);
  }
}
