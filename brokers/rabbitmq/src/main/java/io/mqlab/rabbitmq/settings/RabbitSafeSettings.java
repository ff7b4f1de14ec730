package io.mqlab.rabbitmq.settings;

import io.mqlab.ability.SafeSettings;
import io.mqlab.api.scenario.Scenario;
import java.util.List;

/** All of these keep quorum queues, confirms and manual acknowledgements. */
public final class RabbitSafeSettings implements SafeSettings {
  @Override
  public List<Choice> choices(Scenario scenario) {
    return List.of(
        Choice.of(ClientKey.PREFETCH.toString(), "20", "1000"),
        Choice.of(ClientKey.ACK_EVERY.toString(), "10"),
        Choice.of("broker.raft.segment_max_entries", "64"),
        Choice.of("broker.raft.wal_max_size_bytes", "262144"),
        Choice.of("topic.x-single-active-consumer", "true"));
  }

  @Override
  public List<String> requests(Scenario scenario) {
    return List.of("Publish", "Ack");
  }

  /** Raft counts on what a member has once written, so a second fault may cost a majority. */
  @Override
  public Tolerance tolerance(Scenario scenario) {
    return syncs(scenario) ? Tolerance.ONE_REPLICA : Tolerance.NONE;
  }

  /** A stream confirms from the page cache. */
  @Override
  public boolean syncs(Scenario scenario) {
    return QueuePlan.of(scenario).rules().type() == QueueType.QUORUM;
  }
}
