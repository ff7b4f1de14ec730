package io.mqlab.rocketmq.doctor.rules;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.settings.ClusterFiles;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import java.util.List;
import java.util.Set;

/** The rules on brokers, applied to those that a user's files describe. */
public final class FileRules {
  private static final Set<String> ANSWERABLE =
      Set.of(
          "single-replica",
          "unclean-election",
          "async-flush",
          "async-replication",
          "min-insync-replicas",
          "controller-defect",
          "dledger-deprecated");

  private FileRules() {}

  public static Diagnosis diagnose(List<Snapshot.BrokerSet> brokers) {
    Snapshot cluster =
        Snapshot.described(brokers, Observed.missing(ClusterFiles.NEEDS_CLUSTER), "", 0);
    return ClusterFiles.diagnose(cluster, Rules.ALL, ANSWERABLE);
  }
}
