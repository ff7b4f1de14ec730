package io.mqlab.rabbitmq.admin;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.Partition;
import io.mqlab.rabbitmq.client.Messages;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** The run's streams, read again from their first offsets. */
public record TopicLog(Topology topology, MarkedRead reader) implements Log {
  private static final String FROM = "x-stream-offset";

  @Override
  public boolean readFromStart(Consumer.Handler handler, BooleanSupplier giveUp) {
    for (Topology.Queue stream : topology.queues()) {
      AtomicLong next = new AtomicLong();
      MarkedRead.Sink sink =
          (properties, body) -> {
            long offset = Messages.offset(properties);
            next.set(offset + 1);
            if (Messages.marker(properties, topology.runName) == null) {
              handler.delivered(
                  stream.topic(), stream.partition(), offset, body, Messages.envelope(properties));
            }
            return true;
          };
      if (!reader.read(stream.name(), () -> Map.of(FROM, next.get()), sink, giveUp)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Optional<Map<Partition, Long>> startOffsets(Deadline deadline) {
    Map<Partition, Long> starts = new HashMap<>();
    for (Topology.Queue stream : topology.queues()) {
      MarkedRead.Sink first =
          (properties, body) -> {
            if (Messages.offset(properties) > 0) {
              starts.put(
                  new Partition(stream.topic(), stream.partition()), Messages.offset(properties));
            }
            return false;
          };
      if (!reader.read(stream.name(), () -> Map.of(FROM, "first"), first, deadline::passed)) {
        return Optional.empty();
      }
    }
    return Optional.of(starts);
  }

  @Override
  public boolean compacted() {
    return false;
  }
}
