package io.mqlab.kafka.settings;

import io.mqlab.ability.support.UnsafeSettings;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Settings;
import io.mqlab.kafka.files.KafkaFormats;
import java.util.Map;
import java.util.Optional;

/** Explains an anomaly by the settings that were really in force. */
public record KafkaAdvice(Map<String, String> settings, FaultPlan faults, Settings given)
    implements Advice {
  @Override
  public Optional<Cause> explain(Anomaly anomaly) {
    return switch (anomaly) {
      case ERASED -> erased();
      case SKIPPED -> committedFirst().or(this::resetToLatest).or(this::deliveryLimit);
      case DUPLICATED ->
          withoutIdempotence("a retried send is written again if the first attempt had arrived");
      case REORDERED ->
          withoutIdempotence("a retried batch can land behind a later one")
              .filter(any -> !is("producer.max.in.flight.requests.per.connection", "1"));
    };
  }

  private Optional<Cause> committedFirst() {
    String name = "consumer." + SettingRules.COMMIT_FIRST;
    return UnsafeSettings.when(
        is(name, "true"),
        "The consumers commit offsets before they process the messages, so the group passes over"
            + " whatever one held when it died.",
        "Commit after processing: " + spell(name, "false") + ".");
  }

  private Optional<Cause> deliveryLimit() {
    return UnsafeSettings.when(
        is("consumer.group.protocol", "share"),
        "A share group gives a message up after group.share.delivery.count.limit attempts, 5 by"
            + " default, and an attempt whose answer was lost counts.",
        "Raise broker.group.share.delivery.count.limit, and see whether the loss remains.");
  }

  private Optional<Cause> resetToLatest() {
    return UnsafeSettings.when(
        is("consumer.auto.offset.reset", "latest"),
        "With consumer.auto.offset.reset=latest, a consumer that loses its place jumps to the end"
            + " of the log.",
        "Set " + spell("consumer.auto.offset.reset", "earliest") + ".");
  }

  private Optional<Cause> erased() {
    UnsafeSettings unsafe = new UnsafeSettings();
    boolean oneReplica = is("topic.replication.factor", "1");
    unsafe.addIf(
        is("producer.acks", "0"),
        spell("producer.acks", "all"),
        "With producer.acks=0, a send counts as done before any broker has it.");
    unsafe.addIf(
        is("producer.acks", "1"),
        spell("producer.acks", "all"),
        "With producer.acks=1, a leader acknowledges before any follower has a copy, and what the"
            + " next leader lacks is discarded.");
    unsafe.addIf(
        oneReplica,
        "3 replicas with topic.min.insync.replicas=2",
        "With one replica, there is no other copy.");
    unsafe.addIf(
        !oneReplica && is("topic.min.insync.replicas", "1"),
        spell("topic.min.insync.replicas", "2"),
        "With topic.min.insync.replicas=1, even acks=all may be satisfied by a single copy.");
    unsafe.addIf(
        is("topic.unclean.leader.election.enable", "true"),
        spell("topic.unclean.leader.election.enable", "false"),
        "With topic.unclean.leader.election.enable=true, a replica that lacks acknowledged messages"
            + " can become the leader.");
    unsafe.addIf(
        faults.cutsPower() && !is("topic.flush.messages", "1"),
        spell("topic.flush.messages", "1"),
        "Kafka acknowledges from the page cache and leaves it to the system to sync, so a power cut"
            + " on every replica takes what they all held.");
    return unsafe.cause();
  }

  private Optional<Cause> withoutIdempotence(String consequence) {
    return UnsafeSettings.when(
        is("producer.enable.idempotence", "false") && !is("producer.retries", "0"),
        "With producer.enable.idempotence=false, " + consequence + ".",
        "Set %s, which needs %s."
            .formatted(
                spell("producer.enable.idempotence", "true"),
                is("producer.acks", "all") ? "producer.acks=all" : spell("producer.acks", "all")));
  }

  private String spell(String name, String value) {
    return KafkaFormats.spell(given, name, value);
  }

  private boolean is(String name, String value) {
    return value.equalsIgnoreCase(settings.get(name));
  }
}
