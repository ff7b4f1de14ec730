package io.mqlab.rabbitmq.settings;

import io.mqlab.ability.support.UnsafeSettings;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.rabbitmq.admin.Topology;
import io.mqlab.rabbitmq.files.RabbitFormats;
import java.util.Optional;
import java.util.TreeSet;

/** Explains an anomaly by the settings that were in force. */
public record RabbitAdvice(Topology topology) implements Advice {
  private static final String QUORUM = "queue.x-queue-type=quorum";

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

  private Optional<Cause> lost() {
    UnsafeSettings unsafe = new UnsafeSettings();
    ClientSettings settings = options();
    unsafe.addIf(
        settings.on(ClientKey.AUTO_ACK),
        spell(ClientKey.AUTO_ACK, "false"),
        "With consumer.auto-ack=true, the broker forgets a message as it sends it, so what a"
            + " consumer has buffered dies with the consumer or its connection.");
    unsafe.addIf(
        settings.off(ClientKey.CONFIRMS),
        spell(ClientKey.CONFIRMS, "true"),
        "With producer.confirms=false, a send counts as done once it is written to the socket.");
    unsafe.addIf(
        settings.off(ClientKey.MANDATORY),
        spell(ClientKey.MANDATORY, "true"),
        "With producer.mandatory=false, a message that reaches no queue is confirmed and dropped.");
    boolean classic = topology.type == QueueType.CLASSIC;
    boolean transientSends = (classic || !topology.own()) && settings.off(ClientKey.PERSISTENT);
    unsafe.addIf(
        transientSends,
        "producer.persistent=true",
        "With producer.persistent=false, a classic queue confirms a message at once and drops it"
            + " when its node restarts, though the queue itself is durable.");
    unsafe.addIf(
        !transientSends && topology.type == QueueType.STREAM && scenario().faults().cutsPower(),
        QUORUM,
        "A stream confirms what a majority has in its page cache, and never waits for a disk.");
    if (topology.own() && classic) {
      addClassic(unsafe);
    }
    return unsafe
        .cause()
        .map(it -> new Cause(it.mechanism(), scenario().settings().respell(it.remedy())));
  }

  private void addClassic(UnsafeSettings unsafe) {
    unsafe.addIf(
        options().off(ClientKey.DURABLE),
        "queue.durable=true",
        "With queue.durable=false, the queue and all in it end when its node stops.");
    unsafe.addIf(
        options().on(ClientKey.AUTO_DELETE),
        "queue.auto-delete=false",
        "With queue.auto-delete=true, the queue and all in it go when its last consumer does.");
    boolean mirrored = topology.plan.rules().mirrored();
    unsafe.addIf(
        mirrored,
        QUORUM,
        "A mirrored classic queue needs no majority: in a partition each side has a master that"
            + " confirms messages, and a node that rejoins discards its own copy of the queue.");
    unsafe.addIf(
        !mirrored && scenario().faults().cutsPower(),
        QUORUM,
        "A classic queue has one copy, and may confirm a message that is not yet on the disk.");
    unsafe.addIf(
        unsafe.isEmpty() && topology.plan.groups() > 1,
        QUORUM,
        "While a classic queue's node is down, a message is confirmed once the other groups' queues"
            + " have it.");
  }

  private String spell(ClientKey key, String value) {
    return RabbitFormats.spell(scenario().settings(), key, value);
  }

  private Optional<Cause> reordered() {
    if (new TreeSet<>(topology.plan.priorities()).size() > 1) {
      return Optional.of(
          new Cause("A message of a higher priority overtakes the others.", "Use one priority."));
    }
    boolean compete =
        topology.type != QueueType.STREAM
            && scenario().load().consumers() > topology.queuesOf(0).size()
            && !topology.limits().singleActiveConsumer();
    return UnsafeSettings.when(
        compete,
        "Several consumers take turns at one queue, and each goes at its own pace.",
        "Set queue.x-single-active-consumer=true, or give each consumer a partition.");
  }

  private ClientSettings options() {
    return topology.plan.options();
  }

  private Scenario scenario() {
    return topology.plan.scenario();
  }
}
