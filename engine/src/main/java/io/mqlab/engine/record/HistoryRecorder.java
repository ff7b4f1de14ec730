package io.mqlab.engine.record;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.SendError;
import io.mqlab.check.Op;
import io.mqlab.check.log.LogOps;
import io.mqlab.check.queue.QueueOps;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Streams every operation to {@code history.edn}, in Jepsen's conventions. A process has one
 * operation open, so a producer with several sends in flight is several processes.
 */
public final class HistoryRecorder implements Recorder {
  /** Stands for a delivery that cannot be told from its bytes. No enqueue has it. */
  static final long CORRUPTED = -1;

  private static final long NEVER_SENT = -2;

  private final HistoryFile history;

  private final boolean keepsLog;
  private final Clock clock;
  private final int clients;
  private final long[] nextProcesses;
  private final List<Deque<Long>> idleProcesses;
  private final Map<Long, Long> sendingProcesses = new HashMap<>();
  private final long[] attempts;
  private final Set<Reader> polling = new HashSet<>();
  private final BitSet acknowledged = new BitSet();
  private final BitSet delivered = new BitSet();
  private final BitSet awaited = new BitSet();
  private final LogContents inLog = new LogContents();
  private final List<Long> removed = new ArrayList<>();

  public HistoryRecorder(int producers, int consumers, boolean keepsLog, Path file, Clock clock) {
    this.keepsLog = keepsLog;
    this.clock = clock;
    this.clients = producers + consumers;
    this.nextProcesses = LongStream.range(0, producers).toArray();
    this.idleProcesses = Stream.<Deque<Long>>generate(ArrayDeque::new).limit(producers).toList();
    this.attempts = new long[producers];
    // If the run is killed, this tells a checker that missing messages prove nothing.
    this.history =
        new HistoryFile(
            file,
            new Op(Op.Type.INFO, Op.NEMESIS, QueueOps.EXPECT_DRAIN, null, 0, Map.of()),
            clock);
  }

  @Override
  public synchronized void attempted(int producer, long sequence) {
    attempts[producer] = sequence + 1;
    Deque<Long> idle = idleProcesses.get(producer);
    if (idle.isEmpty()) {
      idle.push(nextProcesses[producer]);
      nextProcesses[producer] += clients;
    }
    long process = idle.pop();
    sendingProcesses.put(value(producer, sequence), process);
    Map<String, Object> extra = process == producer ? Map.of() : Map.of(LogOps.PRODUCER, producer);
    history.append(Op.Type.INVOKE, process, QueueOps.ENQUEUE, value(producer, sequence), extra);
  }

  @Override
  public synchronized void acknowledged(
      int producer, long sequence, int one, Place place, @Nullable String node, long nanos) {
    long value = value(producer, sequence);
    acknowledged.set(Math.toIntExact(value));
    Map<String, Object> extra = describe(place);
    if (node != null) {
      extra.put("node", node);
    }
    endSend(Op.Type.OK, producer, value, extra);
  }

  @Override
  public synchronized void unacknowledged(int producer, long sequence, int one, SendError error) {
    Op.Type type = error.certainlyNotWritten() ? Op.Type.FAIL : Op.Type.INFO;
    endSend(type, producer, value(producer, sequence), Map.of("error", error.name()));
  }

  private void endSend(Op.Type type, int producer, long value, Map<String, Object> extra) {
    long process = Objects.requireNonNull(sendingProcesses.remove(value));
    history.append(type, process, QueueOps.ENQUEUE, value, extra);
    // A send in doubt may still take effect, so its process can never do anything else.
    if (type != Op.Type.INFO) {
      idleProcesses.get(producer).push(process);
    }
  }

  @Override
  public synchronized void pollBegan(Reader reader) {
    // Polls while the group forms, before the first send, would be timed by another clock.
    if (begun()) {
      openPoll(reader);
    }
  }

  @Override
  public synchronized void pollEnded(Reader reader) {
    if (polling.remove(reader)) {
      history.append(
          Op.Type.FAIL, process(reader), QueueOps.DEQUEUE, null, Map.of("error", "empty"));
    }
  }

  @Override
  public synchronized void reassigned(Reader reader) {
    // It comes in the middle of a poll, and a process has only one operation open at a time.
    long nanos = begun() ? clock.nanos() : 0;
    history.append(
        new Op(Op.Type.INFO, Op.NEMESIS, LogOps.REASSIGN, process(reader), nanos, Map.of()));
  }

  @Override
  public synchronized boolean delivered(Reader reader, int producer, long sequence, Place place) {
    if (!wasAttempted(producer, sequence)) {
      dequeued(reader, NEVER_SENT, describe(place));
      return false;
    }
    int value = Math.toIntExact(value(producer, sequence));
    dequeued(reader, value, describe(place));
    boolean first = !delivered.get(value);
    delivered.set(value);
    return first;
  }

  @Override
  public synchronized void corrupted(Reader reader) {
    dequeued(reader, CORRUPTED, Map.of("error", "corrupted"));
  }

  @Override
  public synchronized void inLog(int producer, long sequence, Place place) {
    if (wasAttempted(producer, sequence)) {
      inLog.add(value(producer, sequence), place);
    }
  }

  @Override
  public synchronized void removed(int group, int producer, long sequence) {
    if (wasAttempted(producer, sequence)) {
      removed.add(value(producer, sequence));
    }
  }

  @Override
  public synchronized boolean allDelivered() {
    return acknowledged.stream().allMatch(delivered::get);
  }

  @Override
  public synchronized OptionalLong overdue() {
    awaited.andNot(delivered);
    long overdue = awaited.cardinality();
    awaited.or(acknowledged);
    return OptionalLong.of(overdue);
  }

  @Override
  public synchronized void fault(boolean started, String name, List<String> nodes) {
    history.fault(started, name, nodes);
  }

  @Override
  public synchronized void finish(Evidence evidence) {
    // No client has this number, not even one whose last poll never returned.
    long process = (long) clients + attempts.length;
    history.append(Op.Type.INVOKE, process, QueueOps.READ_LOG, null, Map.of());
    history.append(
        evidence.logRead() ? Op.Type.OK : Op.Type.FAIL,
        process,
        QueueOps.READ_LOG,
        inLog.values(),
        keepsLog ? inLog.describe(evidence) : Map.of());
    if (!removed.isEmpty()) {
      history.append(Op.Type.INVOKE, process, LogOps.READ_REMOVED, null, Map.of());
      history.append(Op.Type.OK, process, LogOps.READ_REMOVED, removed, Map.of());
    }
    // What the drain delivered stands as dequeues, which keeps their order; this only closes it.
    // A checker calls whatever is missing after a finished drain lost, so it is finished only if
    // nothing else could have taken a message.
    boolean conclusive =
        evidence.drained()
            && (allDelivered() || (removed.isEmpty() && evidence.explainsAbsence(false)));
    history.append(Op.Type.INVOKE, process, QueueOps.DRAIN, null, Map.of());
    history.append(
        conclusive ? Op.Type.OK : Op.Type.INFO,
        process,
        QueueOps.DRAIN,
        List.of(),
        evidence.drained() && !conclusive ? Map.of(LogOps.DRAINED, true) : Map.of());
  }

  @Override
  public void close() {
    history.close();
  }

  /** A poll that returns several messages is written as several dequeues. */
  private void dequeued(Reader reader, long value, Map<String, Object> extra) {
    openPoll(reader);
    polling.remove(reader);
    history.append(Op.Type.OK, process(reader), QueueOps.DEQUEUE, value, extra);
  }

  private void openPoll(Reader reader) {
    if (polling.add(reader)) {
      history.append(Op.Type.INVOKE, process(reader), QueueOps.DEQUEUE, null, Map.of());
    }
  }

  private boolean begun() {
    return Arrays.stream(attempts).anyMatch(count -> count > 0);
  }

  private boolean wasAttempted(int producer, long sequence) {
    return producer >= 0
        && producer < attempts.length
        && sequence >= 0
        && sequence < attempts[producer];
  }

  private long value(int producer, long sequence) {
    return sequence * attempts.length + producer;
  }

  private long process(Reader reader) {
    return attempts.length + (long) reader.member();
  }

  private static Map<String, Object> describe(Place place) {
    Map<String, Object> extra = new LinkedHashMap<>();
    extra.put(LogOps.TOPIC, (long) place.topic());
    extra.put(LogOps.PARTITION, (long) place.partition());
    if (place.offset() >= 0) {
      extra.put(LogOps.OFFSET, place.offset());
    }
    return extra;
  }
}
