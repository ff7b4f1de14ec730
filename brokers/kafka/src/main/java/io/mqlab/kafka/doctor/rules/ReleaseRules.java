package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Version;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import java.util.List;

/**
 * The catalogue's bugs in brokers. Each is mended by a feature, and a cluster that was upgraded has
 * it only once that is turned on.
 */
final class ReleaseRules {
  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("late-transaction-requests", ReleaseRules::transactions),
          new Rule<>("last-replica-standing", ReleaseRules::lastReplica));

  /** A feature's level, and the first release that has it. */
  private record Fix(String feature, int level, Version release) {}

  private ReleaseRules() {}

  private static void transactions(Snapshot cluster, RuleOutput output) {
    boolean inUse =
        cluster.topics().get().stream().anyMatch(it -> it.name().equals("__transaction_state"));
    unlessFixed(
        cluster,
        output,
        new Fix("transaction.version", 2, new Version(4, 0)),
        inUse ? WARNING : INFO,
        "A delayed request to commit or abort can end a producer's next transaction, so that"
            + " readers see aborted or torn ones (KAFKA-17754). Clients before 4.0 have this on any"
            + " cluster."
            + RuleOutput.demonstration("kafka-17754"));
  }

  private static void lastReplica(Snapshot cluster, RuleOutput output) {
    boolean replicated =
        cluster.userTopics().stream()
            .flatMap(topic -> topic.partitions().stream())
            .anyMatch(it -> it.replicas().size() > 1);
    if (replicated) {
      unlessFixed(
          cluster,
          output,
          new Fix("eligible.leader.replicas.version", 1, new Version(4, 0)),
          WARNING,
          "If the last replica in sync loses its disk or its power, it leads again, and the others"
              + " discard acknowledged messages to match it (KIP-966)."
              + RuleOutput.demonstration("kafka-last-replica-standing"));
    }
  }

  private static void unlessFixed(
      Snapshot cluster, RuleOutput output, Fix fix, Finding.Severity severity, String why) {
    int level = cluster.features().get().getOrDefault(fix.feature, (short) 0);
    if (level >= fix.level) {
      return;
    }
    Version release =
        cluster
            .tools()
            .version()
            .orElseThrow(() -> new Observed.Unseen("The brokers do not tell their release."));
    if (release.compareTo(fix.release) < 0) {
      String upgrade = "Upgrade to Kafka 4.1 or later, and then finalize the upgrade.";
      output.add(severity, "cluster", "The brokers run Kafka " + release + ".", why, upgrade);
    } else {
      output.add(
          severity,
          "cluster",
          "The brokers run Kafka %s, but %s is %s.".formatted(release, fix.feature, level),
          why,
          "Raise it to %s. If the last upgrade was never finalized, raise metadata.version first."
              .formatted(fix.level),
          cluster
              .tools()
              .command("kafka-features", "upgrade", "--feature", fix.feature + "=" + fix.level));
    }
  }
}
