package io.mqlab.kafka.wire;

import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.ConsumerSet;
import io.mqlab.api.broker.Gauges;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.ClientMetrics;
import io.mqlab.kafka.client.ConsumerGroup;
import io.mqlab.kafka.client.Messages;
import io.mqlab.kafka.settings.ClientSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A session's wire clients, once its topics exist.
 *
 * @param gauges is given those of each loop that is made
 * @param workers whether other processes share the run
 */
public record WireClients(
    RunTopics topics, List<ConsumerGroup> groups, Consumer<Gauges> gauges, boolean workers) {
  private static final List<String> OF_A_GROUP =
      List.of(
          "enable.auto.commit",
          "group.protocol",
          "max.poll.records",
          "session.timeout.ms",
          "heartbeat.interval.ms",
          "group.id");

  public boolean sends() {
    return scenario().client() == ClientKind.WIRE;
  }

  public boolean reads() {
    return sends() && whyOfficialConsumer().isEmpty();
  }

  public List<?> abilities() {
    BatchProducer.Factory producers = this::producers;
    return reads() ? List.of(producers, (ConsumerSet.Factory) this::consumers) : List.of(producers);
  }

  /** The run's clients, as its report names them. */
  public String name(String official) {
    return !sends()
        ? official
        : "mqlab wire client"
            + whyOfficialConsumer()
                .filter(any -> scenario().load().consumers() > 0)
                .map(why -> ", read by " + official + " since " + why)
                .orElse("");
  }

  /** Makes the official clients' settings into those that are in force. */
  public void amend(Map<String, String> settings) {
    if (reads()) {
      OF_A_GROUP.forEach(it -> settings.remove(Scope.CONSUMER + "." + it));
    }
    if (sends()) {
      long most = SendLoop.mostBufferBytes(scenario().load().producers());
      settings.computeIfPresent(
          "producer.buffer.memory",
          (name, bytes) -> String.valueOf(Math.min(Long.parseLong(bytes), most)));
    }
  }

  private BatchProducer producers(List<? extends BatchProducer.Messages> all) {
    ClientSettings clients = topics.clients();
    SendLoop.Job job =
        new SendLoop.Job(
            Math.max(1, scenario().load().producers()),
            Messages.ENVELOPE_HEADER,
            topics.names(),
            topics.settings());
    Map<String, Object> common = clients.producer();
    SendLoop loop =
        ClientErrors.construct(
            () ->
                SendLoop.connect(
                    index -> clients.named(new HashMap<>(common), "producer-" + index), job, all));
    gauges.accept(() -> ClientMetrics.throttle("producers", loop.takeThrottleMs()));
    return loop;
  }

  private ConsumerSet consumers(List<ConsumerSet.Member> members) {
    FetchLoop loop = ClientErrors.construct(() -> FetchLoop.connect(topics, groups, members));
    gauges.accept(() -> ClientMetrics.throttle("consumers", loop.takeThrottleMs()));
    return loop;
  }

  private Optional<String> whyOfficialConsumer() {
    return WireRules.whyOfficialConsumer(scenario(), topics.firstPartitions().size(), workers);
  }

  private Scenario scenario() {
    return topics.clients().scenario();
  }
}
