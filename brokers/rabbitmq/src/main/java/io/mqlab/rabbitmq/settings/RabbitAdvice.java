package io.mqlab.rabbitmq.settings;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.files.RabbitFormats;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Explains an anomaly by the settings that were in force. */
public record RabbitAdvice(Topology topology) implements Advice {
  @Override
  public Optional<Cause> explain(Anomaly anomaly) {
    return switch (anomaly) {
      case ERASED -> lost();
      case SKIPPED -> Optional.empty();
      case DUPLICATED ->
          Optional.of(
              new Cause(
                  "RabbitMQ delivers a message again when its acknowledgement has not arrived by"
                      + " the time that a consumer, a connection or a leader is lost.",
                  options().number(ClientKey.ACK_EVERY) > 1
                      ? "Make the consumers idempotent. A lower consumer.ack-every repeats fewer."
                      : "Make the consumers idempotent: no setting rules this out."));
      case REORDERED -> reordered();
    };
  }

  /** Names every hole, since closing only one would leave the others open. */
  private Optional<Cause> lost() {
    Map<String, String> holes = new LinkedHashMap<>();
    ClientSettings settings = options();
    if (settings.on(ClientKey.AUTO_ACK)) {
      holes.put(
          RabbitFormats.spell(scenario().settings(), ClientKey.AUTO_ACK, "false"),
          "With consumer.auto-ack=true, the broker forgets a message as it sends it, so what a"
              + " consumer has buffered dies with the consumer or its connection.");
    }
    if (settings.off(ClientKey.CONFIRMS)) {
      holes.put(
          RabbitFormats.spell(scenario().settings(), ClientKey.CONFIRMS, "true"),
          "With producer.confirms=false, a send counts as done once it is written to the socket.");
    }
    if (settings.off(ClientKey.MANDATORY)) {
      holes.put(
          RabbitFormats.spell(scenario().settings(), ClientKey.MANDATORY, "true"),
          "With producer.mandatory=false, a message that reaches no queue is confirmed and"
              + " dropped.");
    }
    if (topology.own() && topology.type == QueueType.CLASSIC) {
      classicHoles(holes);
    } else if (!topology.own() && settings.off(ClientKey.PERSISTENT)) {
      transientMessages(holes);
    } else if (topology.type == QueueType.STREAM && scenario().faults().cutsPower()) {
      holes.put(
          "queue.x-queue-type=quorum",
          "A stream confirms what a majority has in its page cache, and never waits for a disk.");
    }
    return holes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Cause(
                String.join(" ", holes.values()),
                scenario().settings().respell("Set " + Words.list(holes.keySet()) + ".")));
  }

  private void classicHoles(Map<String, String> holes) {
    ClientSettings settings = options();
    if (settings.off(ClientKey.PERSISTENT)) {
      transientMessages(holes);
    }
    if (settings.off(ClientKey.DURABLE)) {
      holes.put(
          "queue.durable=true",
          "With queue.durable=false, the queue and all in it end when its node stops.");
    }
    if (settings.on(ClientKey.AUTO_DELETE)) {
      holes.put(
          "queue.auto-delete=false",
          "With queue.auto-delete=true, the queue and all in it go when its last consumer does.");
    }
    String quorum = "queue.x-queue-type=quorum";
    if (topology.plan.rules().mirrored()) {
      holes.put(
          quorum,
          "A mirrored classic queue needs no majority: in a partition each side has a master that"
              + " confirms messages, and a node that rejoins discards its own copy of the queue.");
    } else if (scenario().faults().cutsPower()) {
      holes.put(
          quorum,
          "A classic queue has one copy, and may confirm a message that is not yet on the disk.");
    } else if (holes.isEmpty() && topology.plan.groups() > 1) {
      holes.put(
          quorum,
          "While a classic queue's node is down, a message is confirmed once the other groups'"
              + " queues have it.");
    }
  }

  private static void transientMessages(Map<String, String> holes) {
    holes.put(
        "producer.persistent=true",
        "With producer.persistent=false, a classic queue confirms a message at once and drops it"
            + " when its node restarts, though the queue itself is durable.");
  }

  private Optional<Cause> reordered() {
    if (new TreeSet<>(topology.plan.priorities()).size() > 1) {
      return Optional.of(
          new Cause("A message of a higher priority overtakes the others.", "Use one priority."));
    }
    boolean compete =
        topology.type != QueueType.STREAM
            && scenario().load().consumers() > topology.queuesOf(0).size()
            && !Boolean.TRUE.equals(topology.arguments().get("x-single-active-consumer"));
    return compete
        ? Optional.of(
            new Cause(
                "Several consumers take turns at one queue, and each goes at its own pace.",
                "Set queue.x-single-active-consumer=true, or give each consumer a partition."))
        : Optional.empty();
  }

  private ClientSettings options() {
    return topology.plan.options();
  }

  private Scenario scenario() {
    return topology.plan.scenario();
  }
}
