package io.mqlab.rabbitmq.settings;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import java.util.List;
import java.util.Optional;

/** A scenario in RabbitMQ's terms, with its settings found to fit together. */
public record QueuePlan(Scenario scenario, ClientSettings options, QueueArguments rules) {
  public static final String PARTITION = "{partition}";

  public static QueuePlan of(Scenario scenario) {
    QueuePlan plan =
        new QueuePlan(scenario, new ClientSettings(scenario), new QueueArguments(scenario));
    new SettingRules(plan, scenario, plan.options, plan.rules).check();
    return plan;
  }

  /** The name of the user's queue, if the run is to use one. */
  public Optional<String> existing() {
    return scenario.topics() instanceof Topics.Existing queue
        ? Optional.of(queue.name())
        : Optional.empty();
  }

  public int partitions() {
    return scenario.topics() instanceof Topics.Created topics ? topics.partitions() : 1;
  }

  /** The groups that have queues: with no consumers there is still one, to hold the messages. */
  public int groups() {
    return Math.max(1, scenario.load().readingGroups());
  }

  public List<Integer> priorities() {
    return options.list(ClientKey.PRIORITY).stream().map(Integer::valueOf).toList();
  }

  /** Refuses what this release would ignore or reject. */
  public void checkAgainst(ServerVersion version) {
    if (!version.atLeast("3.10")) {
      throw version.refusal("mqlab needs RabbitMQ 3.10 or later");
    }
    if (existing().isPresent()) {
      return;
    }
    rules.checkAgainst(version);
    if (options.off(ClientKey.DURABLE)) {
      refuseIfDenied(version, "transient_nonexcl_queues", "a queue that is not durable");
    }
    if (rules.arguments().containsKey("x-queue-master-locator")
        || rules.policy().containsKey("queue-master-locator")) {
      refuseIfDenied(
          version,
          "queue_master_locator",
          "queue-master-locator, which queue-leader-locator replaces");
    }
    if (options.has(ClientKey.PRIORITY)
        && rules.type() == QueueType.QUORUM
        && !version.atLeast("4.0")) {
      throw version.refusal("quorum queues have priorities from RabbitMQ 4.0 on");
    }
  }

  /** A running cluster does not tell what it permits, and refuses the declaration itself. */
  private void refuseIfDenied(ServerVersion version, String feature, String what) {
    String permit = "deprecated_features.permit." + feature;
    if (version.atLeast("4.3")
        && scenario.startsCluster()
        && !"true".equals(scenario.settings().in(Scope.BROKER).get(permit))) {
      throw new CannotRunException(
          "RabbitMQ %s denies %s. To test it all the same, give --set broker.%s=true."
              .formatted(version, what, permit));
    }
  }
}
