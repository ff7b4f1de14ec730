package io.mqlab.check.log;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.ValueIds;
import io.mqlab.check.Wording;
import io.mqlab.check.format.Values;
import io.mqlab.check.queue.QueueOps;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A history, sorted by message. Arrays are indexed by message, and hold {@link History#NONE} where
 * there is nothing. Values that nobody sent are left out: they are other traffic, or for {@code
 * total-queue} to judge.
 */
final class MessageIndex {
  private static final Occurrences.Partition NOWHERE = new Occurrences.Partition(null, null);

  final History history;
  final LastRead lastRead;
  final ConsumerChanges reassignments;
  final Occurrences occurrences = new Occurrences();
  final int messages;

  /** The occurrences that are deliveries, in the order of the history. */
  final IntArrayList deliveries = new IntArrayList();

  /** The occurrences of the last read, by partition and offset. */
  final IntArrayList log = new IntArrayList();

  final int[] acknowledgement;
  final int[] firstDelivery;
  final int[] firstInLog;

  /** The first occurrence with an offset, and the first at any other place. */
  final int[] firstPlaced;

  final int[] elsewhere;

  private final ValueIds values = new ValueIds();
  private final ValueIds producers = new ValueIds();
  private final IntArrayList sends = new IntArrayList();
  private final BitSet inNoPartition = new BitSet();

  MessageIndex(History history) {
    this.history = history;
    lastRead = LastRead.of(history);
    reassignments = new ConsumerChanges(history);
    for (int at = 0; at < history.size(); at++) {
      if (history.isInvocation(at) && history.f(at).equals(QueueOps.ENQUEUE)) {
        sent(at);
      }
    }
    messages = values.size();
    acknowledgement = History.none(messages);
    firstDelivery = History.none(messages);
    firstInLog = History.none(messages);
    firstPlaced = History.none(messages);
    elsewhere = History.none(messages);
    for (int at = 0; at < history.size(); at++) {
      if (history.isClient(at) && !history.isInvocation(at)) {
        completed(at);
      }
    }
    log.sort(
        (int a, int b) ->
            occurrences.partition(a) == occurrences.partition(b)
                ? Long.compare(occurrences.offset(a), occurrences.offset(b))
                : Integer.compare(occurrences.partition(a), occurrences.partition(b)));
  }

  @Nullable Object value(int message) {
    return values.value(message);
  }

  /** The message that has this value, or {@link History#NONE}. */
  int message(@Nullable Object value) {
    int id = values.of(value);
    return id < messages ? id : History.NONE;
  }

  /** The invocation of the message's send. */
  int sentAt(int message) {
    return sends.getInt(message);
  }

  /** The producer and the partition of an occurrence, within which order is promised. */
  long stream(int occurrence) {
    int send = sentAt(occurrences.message(occurrence));
    Object producer = history.extra(send, LogOps.PRODUCER);
    return Occurrences.pair(
        producers.of(producer != null ? producer : history.process(send)),
        occurrences.partition(located(occurrence)));
  }

  /** Whether the occurrence, or else its message's acknowledgement, names a partition. */
  boolean hasPartition(int occurrence) {
    return !inNoPartition.get(located(occurrence));
  }

  private int located(int occurrence) {
    int message = occurrences.message(occurrence);
    return inNoPartition.get(occurrence) && acknowledged(message)
        ? acknowledgement[message]
        : occurrence;
  }

  Object process(int occurrence) {
    return history.process(occurrences.position(occurrence));
  }

  boolean acknowledged(int message) {
    return acknowledgement[message] != History.NONE;
  }

  boolean delivered(int message) {
    return firstDelivery[message] != History.NONE;
  }

  boolean inLog(int message) {
    return firstInLog[message] != History.NONE;
  }

  boolean copied(int message) {
    return elsewhere[message] != History.NONE;
  }

  private void sent(int at) {
    int message = values.of(history.value(at));
    if (message == sends.size()) {
      sends.add(at);
    } else if (history.outcome(sentAt(message)) == Op.Type.FAIL) {
      sends.set(message, at);
    } else {
      throw new LineFields(history, at)
          .problem(
              "%s is sent again after line %s, but log needs each message to have its own value"
                  .formatted(Values.brief(history.value(at)), history.line(sentAt(message))));
    }
  }

  private void completed(int at) {
    boolean ok = history.type(at) == Op.Type.OK;
    String f = history.f(at);
    if (ok && f.equals(QueueOps.ENQUEUE)) {
      int message = message(history.value(history.partner(at)));
      acknowledgement[message] = see(at, message, partitionAt(history, at), offsetAt(at));
    } else if (ok && f.equals(QueueOps.DEQUEUE)) {
      deliver(at, history.value(at), partitionAt(history, at), offsetAt(at));
    } else if (f.equals(QueueOps.DRAIN)
        && history.type(at) != Op.Type.FAIL
        && history.value(at) instanceof Collection<?> drained) {
      drained.forEach(value -> deliver(at, value, NOWHERE, Occurrences.NO_OFFSET));
    } else if (at == lastRead.position() && (ok || history.value(at) instanceof List<?>)) {
      // What an unfinished read did find was there all the same.
      readLog(new LineFields(history, at));
    }
  }

  private void deliver(int at, @Nullable Object value, Occurrences.Partition where, long offset) {
    int message = message(value);
    if (message != History.NONE) {
      int occurrence = see(at, message, where, offset);
      deliveries.add(occurrence);
      firstDelivery[message] = delivered(message) ? firstDelivery[message] : occurrence;
    }
  }

  private void readLog(LineFields fields) {
    List<?> found = fields.vector("the value", history.value(fields.position()));
    if (!lastRead.hasOffsets()) {
      found.forEach(value -> keep(value, NOWHERE, Occurrences.NO_OFFSET));
      return;
    }
    int count = 0;
    for (Map<?, ?> entry : fields.maps(LogOps.PARTITIONS)) {
      Occurrences.Partition where = LastRead.partitionOf(entry);
      for (Object offset : fields.vector(LogOps.OFFSETS, entry.get(LogOps.OFFSETS))) {
        if (count < found.size()) {
          keep(found.get(count), where, fields.offset(offset));
        }
        count++;
      }
    }
    if (count != found.size()) {
      throw fields.problem(
          "the last read has %s but %s"
              .formatted(Wording.count(found.size(), "value"), Wording.count(count, "offset")));
    }
  }

  private void keep(@Nullable Object value, Occurrences.Partition where, long offset) {
    int message = message(value);
    if (message != History.NONE) {
      int occurrence = see(lastRead.position(), message, where, offset);
      log.add(occurrence);
      firstInLog[message] = inLog(message) ? firstInLog[message] : occurrence;
    }
  }

  private int see(int at, int message, Occurrences.Partition where, long offset) {
    int occurrence = occurrences.add(at, message, where, offset);
    inNoPartition.set(occurrence, where.equals(NOWHERE));
    if (!occurrences.placed(occurrence) || copied(message)) {
      return occurrence;
    }
    if (firstPlaced[message] == History.NONE) {
      firstPlaced[message] = occurrence;
    } else if (occurrences.place(occurrence) != occurrences.place(firstPlaced[message])) {
      elsewhere[message] = occurrence;
    }
    return occurrence;
  }

  static Occurrences.Partition partitionAt(History history, int at) {
    return new Occurrences.Partition(
        reported(history, at, LogOps.TOPIC), reported(history, at, LogOps.PARTITION));
  }

  /** A client that chooses the partition may name it on the invocation alone. */
  private static @Nullable Object reported(History history, int at, String key) {
    Object value = history.extra(at, key);
    return value != null ? value : history.extra(history.partner(at), key);
  }

  private long offsetAt(int at) {
    Object offset = history.extra(at, LogOps.OFFSET);
    return offset == null ? Occurrences.NO_OFFSET : new LineFields(history, at).offset(offset);
  }
}
