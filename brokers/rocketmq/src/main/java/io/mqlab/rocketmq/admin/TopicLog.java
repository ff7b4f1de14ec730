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
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.rocketmq.client.impl.consumer.PullResultExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.admin.TopicOffset;

/** The run's part of its queues, as the masters now have it. */
public record TopicLog(Probes probes, DrainGoals goals, QueueNumbers queues, boolean compacted)
    implements Log {
  private static final Duration MARKING_TIME = Duration.ofSeconds(30);
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(200);
  private static final Duration CONFIRMING_TIME = Duration.ofSeconds(10);

  @Override
  public boolean readFromStart(Consumer.Handler handler, BooleanSupplier giveUp) {
    Optional<DrainGoals.Markers> marked = goals.writeMarkers(Clock.SYSTEM.after(MARKING_TIME));
    while (marked.isEmpty()) {
      if (giveUp.getAsBoolean()) {
        return false;
      }
      Clock.SYSTEM.after(BETWEEN_TRIES).sleep();
      marked = goals.writeMarkers(Clock.SYSTEM.after(MARKING_TIME));
    }
    DrainGoals.Markers ends = marked.get();
    return ends.offsets().keySet().stream().allMatch(queue -> read(ends, queue, handler, giveUp))
        && Clock.SYSTEM.after(CONFIRMING_TIME).await(() -> goals.current(ends));
  }

  private boolean read(
      DrainGoals.Markers ends,
      MessageQueue queue,
      Consumer.Handler handler,
      BooleanSupplier giveUp) {
    long end = Objects.requireNonNull(ends.offsets().get(queue));
    long offset = queues.firstOffset(queue);
    while (offset < end) {
      if (giveUp.getAsBoolean()) {
        return false;
      }
      long next = offset;
      try {
        PullResultExt pulled = probes.pull(ends.masterOf(queue), queue, 0, offset);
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
    Optional<Map<MessageQueue, TopicOffset>> spans = queues.spans(probes.admin(), deadline);
    spans.ifPresent(
        all ->
            all.entrySet()
                .removeIf(it -> it.getValue().getMinOffset() <= queues.firstOffset(it.getKey())));
    return spans.map(moved -> numbered(moved, TopicOffset::getMinOffset));
  }

  @Override
  public Optional<Map<Partition, Bounds>> bounds(Deadline deadline) {
    return queues
        .spans(probes.admin(), deadline)
        .map(all -> numbered(all, span -> new Bounds(span.getMinOffset(), span.getMaxOffset())));
  }

  private <T> Map<Partition, T> numbered(
      Map<MessageQueue, TopicOffset> spans, Function<TopicOffset, T> value) {
    Map<Partition, T> numbered = new HashMap<>();
    spans.forEach((queue, span) -> numbered.put(queues.partition(queue), value.apply(span)));
    return numbered;
  }
}
