package io.mqlab.kafka.settings;

import io.mqlab.ability.support.UnsafeSettings;
import io.mqlab.api.Version;
import io.mqlab.api.broker.Advice.Cause;
import io.mqlab.api.scenario.ClientRelease;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The catalogue's bugs that a run's releases have, and that its faults could have brought out. */
public record KnownBugs(Scenario scenario) {
  public Optional<Cause> inTransactions() {
    Stream<String> releases =
        Stream.concat(
            Stream.ofNullable(scenario.cluster().version()),
            scenario.clientRelease().map(ClientRelease::version).stream());
    return UnsafeSettings.when(
        scenario.faults().any() && releases.anyMatch(it -> Version.isBefore(it, 4, 0)),
        "Before Kafka 4.0, a late request can end a producer's next transaction (KAFKA-17754).",
        "Run both the brokers and the clients on 4.0 or later.");
  }

  /** The settings are those in force, as {@code scope.key}. */
  public Optional<Cause> inStorage(Map<String, String> settings) {
    return UnsafeSettings.when(
            scenario.faults().cutsPower()
                && "1".equals(settings.get("topic.flush.messages"))
                && !"-1".equals(settings.get("topic.retention.ms")),
            "With flush.messages=1, Kafka does not sync a segment's time index as it closes it."
                + " After a power cut just then, retention can take a small segment for old, and"
                + " deletes it.",
            "Set topic.retention.ms=-1, and limit the topic by its size.")
        .or(this::inReplication);
  }

  private Optional<Cause> inReplication() {
    return UnsafeSettings.when(
        scenario.faults().kinds().stream().anyMatch(FaultKind::losesData)
            && Stream.ofNullable(scenario.cluster().version())
                .anyMatch(it -> Version.isBefore(it, 4, 1)),
        "Before Kafka 4.1, the last replica in sync leads again even if it has lost data"
            + " (KIP-966).",
        "Run 4.1 or later, with eligible leader replicas.");
  }
}
