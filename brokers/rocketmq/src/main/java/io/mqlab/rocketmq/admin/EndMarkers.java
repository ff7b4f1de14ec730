package io.mqlab.rocketmq.admin;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.rocketmq.client.ConsumerGroup;
import io.mqlab.rocketmq.client.Messages;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.MessageQueue;

/**
 * Finds the certain end of the queues, by writing to them. The end that a master reports stops at
 * what it has confirmed and indexed, which after a restart can be well short of what it has
 * acknowledged; a marker is queued behind all of that.
 */
public record EndMarkers(Probes probes, NodeLeaders masters, QueueNumbers queues) {
  private static final Duration BETWEEN_MARKERS = Duration.ofSeconds(2);

  /** Markers at these offsets, on these masters by broker. */
  public record Written(String id, Map<String, String> masters, Map<MessageQueue, Long> offsets) {
    String masterOf(MessageQueue queue) {
      return Objects.requireNonNull(masters.get(queue.getBrokerName()));
    }
  }

  public Optional<Written> write(Deadline deadline) {
    return queues.lookForMore(probes.admin(), deadline)
        ? write(UUID.randomUUID().toString(), queues.all(), deadline)
        : Optional.empty();
  }

  /**
   * Reached once the group has been handed a marker from each queue. A position beyond one is no
   * proof, as it may date from before the log was cut back. Such a consumer is moved to the end,
   * past the marker, so more are written until it has seen one.
   */
  public DrainGoal goal(Written first, List<ConsumerGroup> groups) {
    return new DrainGoal() {
      private Deadline again = Clock.SYSTEM.after(BETWEEN_MARKERS);

      @Override
      public boolean reachedBy(int group) {
        List<MessageQueue> unseen =
            first.offsets().keySet().stream()
                .filter(queue -> !groups.get(group).hasSeenMarker(queue, first.id()))
                .toList();
        if (!unseen.isEmpty() && again.passed()) {
          write(first.id(), unseen, Clock.SYSTEM.after(BETWEEN_MARKERS));
          again = Clock.SYSTEM.after(BETWEEN_MARKERS);
        }
        return unseen.isEmpty();
      }
    };
  }

  /** Whether the masters that took the markers are the masters still. */
  boolean current(Written written) {
    return masters
        .undisputed()
        .filter(
            now ->
                written.offsets().keySet().stream()
                    .allMatch(
                        queue -> written.masterOf(queue).equals(now.get(queue.getBrokerName()))))
        .isPresent();
  }

  private Optional<Written> write(String id, List<MessageQueue> where, Deadline deadline) {
    Map<String, String> addresses = masters.undisputed().orElse(Map.of());
    Map<MessageQueue, Long> offsets = new LinkedHashMap<>();
    for (MessageQueue queue : where) {
      String master = addresses.get(queue.getBrokerName());
      if (master == null || deadline.passed()) {
        return Optional.empty();
      }
      try {
        SendResult result = probes.send(master, queue, Messages.marker(queue.getTopic(), id));
        if (result.getSendStatus() != SendStatus.SEND_OK) {
          return Optional.empty();
        }
        offsets.put(queue, result.getQueueOffset());
      } catch (AdminClient.Failure e) {
        return Optional.empty();
      }
    }
    return Optional.of(new Written(id, addresses, offsets)).filter(this::current);
  }
}
