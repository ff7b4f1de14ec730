package io.mqlab.engine.record;

import io.mqlab.api.broker.Partition;
import io.mqlab.api.broker.SendError;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Is told of everything that happens to a run's messages. Any thread may call it. */
public interface Recorder extends AutoCloseable {
  /** A producer's sequence numbers count up from 0. This one and all before it are under way. */
  void attempted(int producer, long sequence);

  /**
   * For consecutive messages, which lie at consecutive offsets from the place of the first. The
   * node is the one that acknowledged, where that is known.
   */
  void acknowledged(
      int producer, long first, int count, Place place, @Nullable String node, long nanos);

  void unacknowledged(int producer, long first, int count, SendError error);

  /** Returns whether this is the message's first delivery to the reader's group. */
  boolean delivered(Reader reader, int producer, long sequence, Place place);

  /**
   * For consecutive messages at consecutive offsets. It records them only if all are first
   * deliveries, in order, and says whether it did.
   */
  default boolean deliveredAnew(Reader reader, int producer, long first, int count, Place place) {
    return false;
  }

  void corrupted(Reader reader);

  /** The last read of the log found this message. */
  void inLog(int producer, long sequence, Place place);

  /** The broker removed this message by a rule before the group had it. */
  void removed(int group, int producer, long sequence);

  /** Whether every group has had every acknowledged message. */
  boolean allDelivered();

  /**
   * How many messages that had been acknowledged by the previous call some group still lacks. Empty
   * where other shards may have them. One thread calls it.
   */
  OptionalLong overdue();

  /** Whether the last read is known to have found every acknowledged message. */
  default boolean allInLog() {
    return false;
  }

  default void pollBegan(Reader reader) {}

  default void pollEnded(Reader reader) {}

  /** The reader's partitions have changed, or it is being killed. */
  default void reassigned(Reader reader) {}

  default void fault(boolean started, String name, List<String> nodes) {}

  /**
   * Whether what was recorded hints that the log lost messages, given where its partitions end. A
   * recorder whose runs always read the log again need not say.
   */
  default boolean hintsAtErasure(List<Place> logEnds) {
    return false;
  }

  /** Ends the record and saves it. All clients have stopped. */
  void finish(Evidence evidence);

  @Override
  default void close() {}

  /** One consumer of one group. */
  record Reader(int group, int member) {}

  /** Where a message is. A partition or offset that is not known is -1. */
  record Place(int topic, int partition, long offset) {
    public static List<Place> of(Map<Partition, Long> offsets) {
      return offsets.entrySet().stream()
          .map(it -> new Place(it.getKey().topic(), it.getKey().index(), it.getValue()))
          .toList();
    }

    public Partition inPartition() {
      return new Partition(topic, partition);
    }
  }
}
