package io.mqlab.kafka.settings;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Timeouts;
import java.util.Map;
import java.util.TreeMap;

/** The settings that all nodes of a started cluster share: mqlab's, and over them the user's. */
public record ServerSettings(Scenario scenario) {
  /** These work as a set: each time-out leaves room for the ones beneath it. */
  private static final Map<String, String> SHORT_TIMEOUTS =
      Map.ofEntries(
          Map.entry("broker.heartbeat.interval.ms", "500"),
          Map.entry("broker.session.timeout.ms", "3000"),
          Map.entry("replica.lag.time.max.ms", "4000"),
          Map.entry("replica.socket.timeout.ms", "3000"),
          Map.entry("request.timeout.ms", "3000"),
          Map.entry("controller.socket.timeout.ms", "3000"),
          Map.entry("controller.quorum.fetch.timeout.ms", "1500"),
          Map.entry("controller.quorum.election.timeout.ms", "750"),
          Map.entry("controller.quorum.request.timeout.ms", "1000"),
          Map.entry("socket.connection.setup.timeout.ms", "1000"),
          Map.entry("socket.connection.setup.timeout.max.ms", "2000"));

  /** Over the short ones. Segments roll by time, since the least size is 1 MiB. */
  private static final Map<String, String> FRANTIC =
      Map.ofEntries(
          Map.entry("broker.heartbeat.interval.ms", "200"),
          Map.entry("broker.session.timeout.ms", "1500"),
          Map.entry("replica.lag.time.max.ms", "1500"),
          Map.entry("replica.fetch.wait.max.ms", "100"),
          Map.entry("replica.fetch.backoff.ms", "100"),
          Map.entry("replica.high.watermark.checkpoint.interval.ms", "200"),
          Map.entry("controller.quorum.fetch.timeout.ms", "1000"),
          Map.entry("controller.quorum.election.timeout.ms", "400"),
          Map.entry("leader.imbalance.check.interval.seconds", "3"),
          Map.entry("log.roll.ms", "1000"),
          Map.entry("log.segment.bytes", "1048576"),
          Map.entry("log.index.size.max.bytes", "4096"),
          Map.entry("log.index.interval.bytes", "256"),
          Map.entry("log.flush.offset.checkpoint.interval.ms", "500"),
          Map.entry("log.cleaner.backoff.ms", "500"),
          Map.entry("log.initial.task.delay.ms", "500"),
          Map.entry("log.retention.check.interval.ms", "1000"),
          Map.entry("metadata.log.segment.ms", "2000"),
          Map.entry("metadata.log.max.record.bytes.between.snapshots", "1024"),
          Map.entry("metadata.log.max.snapshot.interval.ms", "2000"),
          Map.entry("metadata.max.retention.ms", "5000"));

  private static final String CLEANER_BUFFER = "log.cleaner.dedupe.buffer.size";

  /** Whether mqlab's value stands over that of a user's file. */
  public static boolean decides(String name, Timeouts timeouts, boolean verify) {
    return (verify && name.equals(CLEANER_BUFFER))
        || (timeouts.shortened() && SHORT_TIMEOUTS.containsKey(name))
        // A follower that waits longer than the lag allows is out of sync.
        || (timeouts.shortened() && name.equals("replica.fetch.wait.max.ms"))
        || (timeouts == Timeouts.FRANTIC && FRANTIC.containsKey(name));
  }

  public Map<String, String> all() {
    int copies = Math.min(3, scenario.cluster().nodes());
    Map<String, String> settings = new TreeMap<>();
    settings.put("auto.create.topics.enable", "false");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("offsets.topic.replication.factor", Integer.toString(copies));
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", Integer.toString(copies));
    settings.put("transaction.state.log.min.isr", Integer.toString(Math.min(2, copies)));
    if (scenario.mode() == Mode.VERIFY) {
      // The cleaner's usual 128 MiB would not fit a small heap.
      settings.put(CLEANER_BUFFER, "4194304");
    }
    if (scenario.cluster().timeouts().shortened()) {
      settings.putAll(SHORT_TIMEOUTS);
    }
    if (scenario.cluster().timeouts() == Timeouts.FRANTIC) {
      settings.putAll(FRANTIC);
    }
    forGroups(GroupProtocol.of(scenario), copies, settings);
    settings.putAll(scenario.settings().in(Scope.BROKER));
    return settings;
  }

  /** Under the newer protocols it is the broker that sets a group's time-outs. */
  private void forGroups(GroupProtocol protocol, int copies, Map<String, String> settings) {
    Map<String, String> times = new TreeMap<>();
    if (protocol != GroupProtocol.CLASSIC) {
      times.putAll(Map.of("heartbeat.interval.ms", "500", "session.timeout.ms", "6000"));
    }
    if (protocol == GroupProtocol.SHARE) {
      settings.put("share.coordinator.state.topic.num.partitions", "1");
      settings.put("share.coordinator.state.topic.replication.factor", Integer.toString(copies));
      settings.put("share.coordinator.state.topic.min.isr", Integer.toString(Math.min(2, copies)));
      times.put("record.lock.duration.ms", "6000");
    }
    if (scenario.cluster().timeouts().shortened()) {
      String prefix = "group." + Names.of(protocol) + ".";
      times.forEach(
          (key, millis) -> {
            settings.put(prefix + key, millis);
            settings.put(prefix + "min." + key, millis);
          });
    }
  }
}
