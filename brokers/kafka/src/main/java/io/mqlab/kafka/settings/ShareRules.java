package io.mqlab.kafka.settings;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.Version;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.check.Guarantee;
import java.util.Set;
import java.util.stream.Stream;

/** What cannot go with a share group. */
final class ShareRules {
  /** A share consumer refuses these. */
  static final Set<String> OF_OTHER_GROUPS =
      Set.of(
          "auto.offset.reset",
          "enable.auto.commit",
          "auto.commit.interval.ms",
          "isolation.level",
          "partition.assignment.strategy",
          "interceptor.classes",
          "session.timeout.ms",
          "heartbeat.interval.ms",
          "group.remote.assignor",
          SettingRules.COMMIT_FIRST);

  private static final String SHARE = "consumer.group.protocol=share";

  private ShareRules() {}

  static void check(Scenario scenario) {
    refuseIf(!scenario.queues(), SHARE + ": a share group cannot take part in a transaction.");
    refuseIf(
        scenario.guarantee() != Guarantee.AT_LEAST_ONCE,
        SHARE
            + " promises only at-least-once, in any order, so it cannot go with that --guarantee.");
    refuseIf(
        scenario.topics() instanceof Topics.Existing,
        SHARE + " reads from a topic's start, so it cannot go with --topic.");
    Stream.concat(
            Stream.ofNullable(scenario.cluster().version()),
            scenario.clientRelease().map(it -> it.version()).stream())
        .forEach(
            release ->
                refuseIf(
                    Version.isBefore(release, 4, 2),
                    SHARE + " needs Kafka 4.2 or later, and not " + release + "."));
    scenario
        .settings()
        .check(
            setting ->
                refuseIf(
                    (setting.scope() == Scope.CONSUMER || setting.scope() == Scope.CLIENT)
                        && OF_OTHER_GROUPS.contains(setting.key()),
                    setting.name() + " means nothing in a share group."));
  }
}
