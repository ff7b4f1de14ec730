package io.mqlab.rocketmq.settings;

import io.mqlab.ability.SafeSettings;
import io.mqlab.api.scenario.Scenario;
import java.util.List;
import java.util.Map;

/** All of these keep synchronous replication to a majority. */
public final class RocketSafeSettings implements SafeSettings {
  @Override
  public List<Choice> choices(Scenario scenario) {
    return List.of(
        Choice.of(Map.of("controllers", "3"), Map.of("broker.enableDLegerCommitLog", "true")),
        Choice.of("producer.pollNameServerInterval", "30000"),
        Choice.of("producer.retryTimesWhenSendAsyncFailed", "2"),
        Choice.of("producer.sendMsgTimeout", "15000"),
        Choice.of("producer.compressMsgBodyOverHowmuch", "256"));
  }

  @Override
  public List<String> requests(Scenario scenario) {
    return List.of();
  }

  @Override
  public Tolerance tolerance(Scenario scenario) {
    return ClusterLayout.of(scenario).elects() ? Tolerance.ONE_REPLICA : Tolerance.NONE;
  }

  @Override
  public boolean syncs(Scenario scenario) {
    return "SYNC_FLUSH".equals(new ServerSettings(scenario).all().get("flushDiskType"));
  }
}
