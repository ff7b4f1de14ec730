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
import org.apache.rocketmq.remoting.protocol.admin.TopicOffset;

/**
 * Finds the ends of the queues, up to which the groups must read. The end that a master reports
 * stops at what it has confirmed and indexed, which after a restart can be well short of what it
 * has acknowledged; a marker is queued behind all of that.
 */
public record DrainGoals(
    Probes probes, NodeLeaders masters, QueueNumbers queues, List<ConsumerGroup> groups) {
  private static final Duration BETWEEN_MARKERS = Duration.ofSeconds(2);

  /** Markers at these offsets, on these masters by broker. */
  public record Markers(String id, Map<String, String> masters, Map<MessageQueue, Long> offsets) {
    String masterOf(MessageQueue queue) {
      return Objects.requireNonNull(masters.get(queue.getBrokerName()));
    }
  }

  /** The ends that the masters report. It writes nothing. */
  public Optional<DrainGoal> offered(Deadline deadline) {
    if (!queues.refresh(probes.admin(), deadline)) {
      return Optional.empty();
    }
    shareOutAddedQueues();
    return queues
        .spans(probes.admin(), deadline)
        .map(ends -> group -> reached(groups.get(group), ends));
  }

  /** A marker behind all that was acknowledged. */
  public Optional<DrainGoal> certain(Deadline deadline) {
    Optional<Markers> markers = writeMarkers(deadline);
    shareOutAddedQueues();
    return markers.map(this::goal);
  }

  private static boolean reached(ConsumerGroup group, Map<MessageQueue, TopicOffset> ends) {
    return ends.entrySet().stream()
        .allMatch(end -> group.position(end.getKey()) >= end.getValue().getMaxOffset());
  }

  private void shareOutAddedQueues() {
    if (queues.grown()) {
      groups.forEach(ConsumerGroup::findQueues);
    }
  }

  public Optional<Markers> writeMarkers(Deadline deadline) {
    return queues.refresh(probes.admin(), deadline)
        ? writeMarkers(UUID.randomUUID().toString(), queues.all(), deadline)
        : Optional.empty();
  }

  /**
   * Reached once the group has been handed a marker from each queue. A position beyond one is no
   * proof, as it may date from before the log was cut back. Such a consumer is moved to the end,
   * past the marker, so more are written until it has seen one.
   */
  private DrainGoal goal(Markers first) {
    return new DrainGoal() {
      private Deadline again = Clock.SYSTEM.after(BETWEEN_MARKERS);

      @Override
      public boolean reachedBy(int group) {
        List<MessageQueue> unseen =
            first.offsets().keySet().stream()
                .filter(queue -> !groups.get(group).hasSeenMarker(queue, first.id()))
                .toList();
        if (!unseen.isEmpty() && again.passed()) {
          writeMarkers(first.id(), unseen, Clock.SYSTEM.after(BETWEEN_MARKERS));
          again = Clock.SYSTEM.after(BETWEEN_MARKERS);
        }
        return unseen.isEmpty();
      }
    };
  }

  /** Whether the masters that took the markers are the masters still. */
  boolean current(Markers markers) {
    Map<String, String> now = masters.undisputed().orElse(Map.of());
    return markers.offsets().keySet().stream()
        .allMatch(queue -> markers.masterOf(queue).equals(now.get(queue.getBrokerName())));
  }

  private Optional<Markers> writeMarkers(String id, List<MessageQueue> where, Deadline deadline) {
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
    return Optional.of(new Markers(id, addresses, offsets)).filter(this::current);
  }
}
