package io.mqlab.rocketmq.doctor;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.Clock;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.rocketmq.admin.AdminClient;
import io.mqlab.rocketmq.admin.QueueNumbers;
import io.mqlab.rocketmq.client.SendWaits;
import io.mqlab.rocketmq.doctor.inspect.OffsetListing;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.rules.Rules;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;

/**
 * The doctor's rules, applied to a benchmark's own topics and to the broker that holds the first.
 *
 * @param inForce the run's settings, as {@code scope.key}
 */
public record RunRemarks(
    ClientSettings clients,
    AdminClient admin,
    QueueNumbers queues,
    Map<String, String> inForce,
    SendWaits waits)
    implements Remarks {
  private static final Duration WAIT = Duration.ofSeconds(3);

  @Override
  public List<Finding> findings(Instant start) {
    return Stream.concat(cap().stream(), diagnosis(start).stream()).toList();
  }

  /** A fault lengthens the waits on purpose, and stress has no one rate. */
  private Optional<Finding> cap() {
    Scenario scenario = clients.scenario();
    OptionalDouble rate = scenario.load().ratePerSecond();
    return rate.isEmpty() || scenario.faults().any() || scenario.mode() == Mode.STRESS
        ? Optional.empty()
        : waits.capBelow(rate.getAsDouble(), scenario.load().producers());
  }

  private List<Finding> diagnosis(Instant start) {
    Scenario scenario = clients.scenario();
    if (scenario.mode() == Mode.VERIFY) {
      return List.of();
    }
    Map<MessageQueue, Snapshot.Queue> written = new TreeMap<>();
    // A fault leaves traffic uneven on purpose.
    if (scenario.load().producers() > 0 && !scenario.faults().any()) {
      queues
          .spans(admin, Clock.SYSTEM.after(WAIT))
          .orElse(Map.of())
          .forEach(
              (queue, span) -> {
                List<Long> ends = List.of(queues.firstOffset(queue), span.getMaxOffset());
                written.put(queue, Snapshot.Queue.of(queue, true, span, ends, 0));
              });
    }
    Map<String, String> config = new HashMap<>();
    inForce.forEach((name, value) -> config.put(name.replaceFirst("^broker\\.", ""), value));
    Snapshot.BrokerSet broker =
        Snapshot.BrokerSet.described(
            queues.all().get(0).getBrokerName(),
            Integer.parseInt(inForce.getOrDefault("topic.replicas", "1")),
            config,
            Observed.missing("A run does not ask."));
    double seconds = Math.max(1, (double) Duration.between(start, Instant.now()).toMillis() / 1000);
    Observed<List<Snapshot.Topic>> topics = Observed.of(OffsetListing.topics(written));
    return Rules.annotate(
        Snapshot.described(List.of(broker), topics, clients.nameServers(), seconds));
  }
}
