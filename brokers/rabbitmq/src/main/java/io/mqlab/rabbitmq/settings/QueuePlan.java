package io.mqlab.rabbitmq.settings;

import io.mqlab.api.scenario.Scenario;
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
    if (options.has(ClientKey.PRIORITY)
        && rules.type() == QueueType.QUORUM
        && !version.atLeast("4.0")) {
      throw version.refusal("quorum queues have priorities from RabbitMQ 4.0 on");
    }
  }
}
