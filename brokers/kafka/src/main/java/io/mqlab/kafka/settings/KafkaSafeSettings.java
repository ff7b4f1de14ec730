package io.mqlab.kafka.settings;

import io.mqlab.ability.SafeSettings;
import io.mqlab.api.scenario.ClientRelease;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All of these keep acks=all, idempotence, two replicas in sync and clean elections. */
public final class KafkaSafeSettings implements SafeSettings {
  private static final String PROTOCOL = "consumer.group.protocol";
  private static final String FLUSH = "log.flush.interval.messages";

  @Override
  public List<Choice> choices(Scenario scenario) {
    List<Choice> choices = new ArrayList<>();
    choices.add(Choice.of("controllers", "1", "3"));
    choices.add(Choice.of("broker." + FLUSH, "1"));
    choices.add(Choice.of("producer.compression.type", "lz4", "zstd", "gzip"));
    choices.add(Choice.of("producer.linger.ms", "20"));
    choices.add(Choice.of("producer.delivery.timeout.ms", "2500", "30000"));
    choices.add(Choice.of("consumer.max.poll.records", "1", "50"));
    List<Map<String, String>> batches =
        new ArrayList<>(List.of(Map.of("producer.batch.size", "512")));
    if (scenario.app().isEmpty()
        && scenario.load().payload() instanceof Payload.Generated it
        && it.bytes() < 20_000) {
      // A batch beyond the topic's limit is split, and sent again.
      batches.add(Map.of("producer.batch.size", "262144", "topic.max.message.bytes", "40000"));
    }
    choices.add(new Choice(batches));
    List<Map<String, String>> groups = new ArrayList<>();
    groups.add(Map.of(PROTOCOL, "consumer"));
    groups.add(
        Map.of(
            "consumer.partition.assignment.strategy",
            "org.apache.kafka.clients.consumer.CooperativeStickyAssignor"));
    if (scenario.queues() && scenario.app().isEmpty()) {
      groups.add(Map.of("guarantee", "ordered"));
      groups.add(Map.of("guarantee", "ordered", PROTOCOL, "consumer"));
      // A share group may give a message up after so many attempts.
      groups.add(Map.of(PROTOCOL, "share", "broker.group.share.delivery.count.limit", "10"));
      choices.add(Choice.of("consumer.enable.auto.commit", "false"));
    }
    // The protocol consumer is complete only from 4.0 on.
    if (Stream.concat(
            Stream.ofNullable(scenario.cluster().version()),
            scenario.clientRelease().map(ClientRelease::version).stream())
        .anyMatch(release -> release.matches("[23]\\..*"))) {
      groups.removeIf(it -> it.containsKey(PROTOCOL));
    }
    choices.add(new Choice(groups));
    return choices;
  }

  @Override
  public List<String> requests(Scenario scenario) {
    if (!scenario.queues()) {
      return List.of("Produce", "TxnOffsetCommit", "EndTxn");
    }
    // Each lost fetch uses up one of a share group's attempts, and it promises only so many.
    return GroupProtocol.of(scenario) == GroupProtocol.SHARE || scenario.app().isPresent()
        ? List.of("Produce")
        : List.of("Produce", "Fetch", "OffsetCommit");
  }

  /** A controller that forgets its log and its votes breaks Raft's assumptions. */
  @Override
  public Tolerance tolerance(Scenario scenario) {
    return scenario.cluster().controllers() > 0
        ? Tolerance.ONE_REPLICA_DURING_FAULTS
        : Tolerance.ONE_REPLICA;
  }

  /** The brokers' setting covers the topics of offsets and transactions too. */
  @Override
  public boolean syncs(Scenario scenario) {
    return "1".equals(scenario.settings().in(Scope.BROKER).get(FLUSH))
        && "1".equals(scenario.settings().in(Scope.TOPIC).getOrDefault("flush.messages", "1"));
  }
}
