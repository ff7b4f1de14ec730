package io.mqlab.kafka.settings;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Settings;
import io.mqlab.kafka.files.KafkaFormats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Explains an anomaly by the settings that were really in force. */
public record KafkaAdvice(Map<String, String> settings, FaultPlan faults, Settings given)
    implements Advice {
  @Override
  public Optional<Cause> explain(Anomaly anomaly) {
    return switch (anomaly) {
      case ERASED -> erased();
      case SKIPPED ->
          when(
                  is("consumer." + ClientSettings.COMMIT_FIRST, "true"),
                  "The consumers commit offsets before they process the messages, so the group"
                      + " passes over whatever one held when it died.",
                  "Commit after processing: "
                      + spell("consumer." + ClientSettings.COMMIT_FIRST, "false")
                      + ".")
              .or(
                  () ->
                      when(
                          is("consumer.auto.offset.reset", "latest"),
                          "With consumer.auto.offset.reset=latest, a consumer that loses its place"
                              + " jumps to the end of the log.",
                          "Set " + spell("consumer.auto.offset.reset", "earliest") + "."));
      case DUPLICATED ->
          withoutIdempotence("a retried send is written again if the first attempt had arrived");
      case REORDERED ->
          is("producer.max.in.flight.requests.per.connection", "1")
              ? Optional.empty()
              : withoutIdempotence("a retried batch can land behind a later one");
    };
  }

  /** Names every hole, since closing only one would leave the others open. */
  private Optional<Cause> erased() {
    List<String> mechanisms = new ArrayList<>();
    List<String> changes = new ArrayList<>();
    if (is("producer.acks", "0")) {
      mechanisms.add("With producer.acks=0, a send counts as done before any broker has it.");
      changes.add(spell("producer.acks", "all"));
    } else if (is("producer.acks", "1")) {
      mechanisms.add(
          "With producer.acks=1, a leader acknowledges before any follower has a copy, and what"
              + " the next leader lacks is discarded.");
      changes.add(spell("producer.acks", "all"));
    }
    if (is("topic.replication.factor", "1")) {
      mechanisms.add("With one replica, there is no other copy.");
      changes.add("3 replicas with topic.min.insync.replicas=2");
    } else if (is("topic.min.insync.replicas", "1")) {
      mechanisms.add(
          "With topic.min.insync.replicas=1, even acks=all may be satisfied by a single copy.");
      changes.add(spell("topic.min.insync.replicas", "2"));
    }
    if (is("topic.unclean.leader.election.enable", "true")) {
      mechanisms.add(
          "With topic.unclean.leader.election.enable=true, a replica that lacks acknowledged"
              + " messages can become the leader.");
      changes.add(spell("topic.unclean.leader.election.enable", "false"));
    }
    if (faults.cutsPower() && !is("topic.flush.messages", "1")) {
      mechanisms.add(
          "Kafka acknowledges from the page cache and leaves it to the system to sync, so a power"
              + " cut on every replica takes what they all held.");
      changes.add(spell("topic.flush.messages", "1"));
    }
    return when(
        !changes.isEmpty(), String.join(" ", mechanisms), "Set " + Words.list(changes) + ".");
  }

  private Optional<Cause> withoutIdempotence(String consequence) {
    return when(
        is("producer.enable.idempotence", "false") && !is("producer.retries", "0"),
        "With producer.enable.idempotence=false, " + consequence + ".",
        "Set "
            + spell("producer.enable.idempotence", "true")
            + ", which needs "
            + (is("producer.acks", "all") ? "producer.acks=all" : spell("producer.acks", "all"))
            + ".");
  }

  private String spell(String name, String value) {
    return KafkaFormats.spell(given, name, value);
  }

  private boolean is(String name, String value) {
    return value.equalsIgnoreCase(settings.get(name));
  }

  private static Optional<Cause> when(boolean applies, String mechanism, String remedy) {
    return applies ? Optional.of(new Cause(mechanism, remedy)) : Optional.empty();
  }
}
