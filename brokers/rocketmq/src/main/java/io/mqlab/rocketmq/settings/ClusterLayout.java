package io.mqlab.rocketmq.settings;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import java.util.Map;
import java.util.Set;

/** How a started cluster's nodes are arranged: in brokers of so many replicas each. */
public record ClusterLayout(ClusterLayout.Replication replication, int nodes, int replicas) {
  static final Set<String> KEYS =
      Set.of("enableDLegerCommitLog", "enableControllerMode", "brokerRole");

  /** What copies the log and chooses the master. */
  public enum Replication {
    NONE("no replication"),
    CONTROLLER("controller mode"),
    DLEDGER("DLedger"),
    /** The master is named in the configuration, and nothing takes over from it. */
    FIXED("a fixed master");

    public final String words;

    Replication(String words) {
      this.words = words;
    }
  }

  public static ClusterLayout of(Scenario scenario) {
    int nodes = scenario.cluster().nodes();
    int replicas =
        scenario.topics() instanceof Topics.Created created
            ? created.replicas().orElse(nodes)
            : nodes;
    Map<String, String> given = scenario.settings().in(Scope.BROKER);
    boolean dledger = Boolean.parseBoolean(given.get("enableDLegerCommitLog"));
    boolean controlled =
        Boolean.parseBoolean(
            given.getOrDefault("enableControllerMode", String.valueOf(replicas > 1 && !dledger)));
    refuseIf(
        dledger && controlled,
        "give broker.enableDLegerCommitLog or broker.enableControllerMode, not both.");
    Replication uncontrolled = replicas > 1 ? Replication.FIXED : Replication.NONE;
    return new ClusterLayout(
        dledger ? Replication.DLEDGER : controlled ? Replication.CONTROLLER : uncontrolled,
        nodes,
        replicas);
  }

  public void check(Scenario scenario) {
    refuseIf(
        nodes % replicas != 0,
        ("a RocketMQ node is a replica of exactly one broker, so --nodes (%s) must be a multiple"
                + " of --replicas (%s). Without --replicas, every node is a replica of the same"
                + " broker.")
            .formatted(nodes, replicas));
    refuseIf(
        scenario.cluster().controllers() > 0 && replication != Replication.CONTROLLER,
        "--controllers is for controller mode, and this cluster has " + replication.words + ".");
    String role = scenario.settings().in(Scope.BROKER).get("brokerRole");
    refuseIf(
        role != null && elects(),
        "broker.brokerRole has no effect with "
            + replication.words
            + ". Asynchronous replication is broker.allAckInSyncStateSet=false in controller mode,"
            + " and broker.enableControllerMode=false gives a fixed master.");
    refuseIf(
        "SLAVE".equals(role), "broker.brokerRole is the master's: SYNC_MASTER or ASYNC_MASTER.");
  }

  boolean elects() {
    return replication == Replication.CONTROLLER || replication == Replication.DLEDGER;
  }

  /** Nodes are counted from 0. */
  public String brokerName(int node) {
    return "broker-" + (char) ('a' + node / replicas);
  }

  /** The node's place among its broker's replicas. */
  public int rank(int node) {
    return node % replicas;
  }
}
