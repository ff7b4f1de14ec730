package io.mqlab.rocketmq.admin;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Partition;
import io.mqlab.rocketmq.client.Messages;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.rocketmq.client.impl.consumer.PullResultExt;
import org.apache.rocketmq.common.message.MessageQueue;

/** The run's part of its queues, as the masters now have it. */
public record TopicLog(Probes probes, EndMarkers markers, QueueNumbers queues, boolean compacted)
    implements Log {
  private static final Duration MARKING_TIME = Duration.ofSeconds(30);
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(200);
  private static final Duration CONFIRMING_TIME = Duration.ofSeconds(10);

  @Override
  public boolean readFromStart(Consumer.Handler handler, BooleanSupplier giveUp) {
    Optional<EndMarkers.Written> marked = markers.write(Clock.SYSTEM.after(MARKING_TIME));
    while (marked.isEmpty()) {
      if (giveUp.getAsBoolean()) {
        return false;
      }
      Clock.SYSTEM.after(BETWEEN_TRIES).sleep();
      marked = markers.write(Clock.SYSTEM.after(MARKING_TIME));
    }
    EndMarkers.Written ends = marked.get();
    return ends.offsets().entrySet().stream()
            .allMatch(
                end ->
                    read(
                        ends.masterOf(end.getKey()), end.getKey(), end.getValue(), handler, giveUp))
        && Clock.SYSTEM.after(CONFIRMING_TIME).await(() -> markers.current(ends));
  }

  private boolean read(
      String master,
      MessageQueue queue,
      long end,
      Consumer.Handler handler,
      BooleanSupplier giveUp) {
    long offset = queues.firstOffset(queue);
    while (offset < end) {
      if (giveUp.getAsBoolean()) {
        return false;
      }
      long next = offset;
      try {
        PullResultExt pulled = probes.pull(master, queue, 0, offset);
        probes
            .unpack(pulled)
            .forEach(message -> Messages.deliver(message, queues.partition(queue), handler));
        next = pulled.getNextBeginOffset();
      } catch (AdminClient.Failure e) {
        // It is tried again.
      }
      if (next <= offset) {
        Clock.SYSTEM.after(BETWEEN_TRIES).sleep();
      }
      offset = Math.max(offset, next);
    }
    return true;
  }

  @Override
  public Optional<Map<Partition, Long>> startOffsets(Deadline deadline) {
    return queues
        .spans(probes.admin(), deadline)
        .map(
            spans -> {
              Map<Partition, Long> starts = new HashMap<>();
              spans.forEach(
                  (queue, span) -> {
                    if (span.getMinOffset() > queues.firstOffset(queue)) {
                      starts.put(queues.partition(queue), span.getMinOffset());
                    }
                  });
              return starts;
            });
  }

  @Override
  public Optional<Map<Partition, Bounds>> bounds(Deadline deadline) {
    return queues
        .spans(probes.admin(), deadline)
        .map(
            spans -> {
              Map<Partition, Bounds> bounds = new HashMap<>();
              spans.forEach(
                  (queue, span) ->
                      bounds.put(
                          queues.partition(queue),
                          new Bounds(span.getMinOffset(), span.getMaxOffset())));
              return bounds;
            });
  }
}
