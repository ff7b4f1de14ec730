package io.mqlab.check.log;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Builds a log's history. A client's operation takes two lines, and a reassignment one. */
final class LogScript {
  private final List<Op> ops = new ArrayList<>();
  private final Map<String, Object> lastRead = new HashMap<>(Map.of("starts", List.of()));
  private int partition;

  /** What follows happens in this partition. */
  LogScript in(int partition) {
    this.partition = partition;
    return this;
  }

  /** An acknowledged send. A negative offset is left out. */
  LogScript send(int process, long value, long offset) {
    return add(process, "enqueue", value, Op.Type.OK, value, place(offset));
  }

  LogScript send(int process, long value, Op.Type outcome) {
    return add(process, "enqueue", value, outcome, value, Map.of());
  }

  /** An acknowledged send by a process that has taken another's place. */
  LogScript sendFor(int producer, int process, long value, long offset) {
    ops.add(
        new Op(
            Op.Type.INVOKE, process, "enqueue", value, Op.NO_TIME, Map.of("producer", producer)));
    ops.add(new Op(Op.Type.OK, process, "enqueue", value, Op.NO_TIME, place(offset)));
    return this;
  }

  LogScript poll(int process, long value, long offset) {
    return add(process, "dequeue", null, Op.Type.OK, value, place(offset));
  }

  /** A delivery that says nothing of where it came from. */
  LogScript receive(String f, Object value) {
    return add(4, f, null, Op.Type.OK, value, Map.of());
  }

  LogScript reassign(int process) {
    ops.add(new Op(Op.Type.INFO, Op.NEMESIS, "reassign", process, Op.NO_TIME, Map.of()));
    return this;
  }

  LogScript retainedFrom(long offset) {
    return lastReadSays("starts", List.of(place(offset)));
  }

  LogScript lastReadSays(String key, Object value) {
    lastRead.put(key, value);
    return this;
  }

  /** The last read, which finds pairs of a value and its offset, and then a finished drain. */
  History endsWith(long... pairs) {
    return read(Op.Type.OK, pairs).drain(Op.Type.OK, Map.of()).history();
  }

  LogScript read(Op.Type outcome, long... pairs) {
    Map<Long, Long> found = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      found.put(pairs[i + 1], pairs[i]);
    }
    return read(outcome, Map.of(partition, found));
  }

  /** For each partition, the value at each offset. */
  LogScript read(Op.Type outcome, Map<Integer, Map<Long, Long>> log) {
    List<Long> values = new ArrayList<>();
    List<Object> partitions = new ArrayList<>();
    log.forEach(
        (index, found) -> {
          values.addAll(found.values());
          partitions.add(
              Map.of("topic", 0, "partition", index, "offsets", List.copyOf(found.keySet())));
        });
    lastRead.putIfAbsent("partitions", partitions);
    return add(9, "read-log", null, outcome, values, lastRead);
  }

  /** A last read that gives neither offsets nor what retention took. */
  LogScript readValues(long... values) {
    return add(9, "read-log", null, Op.Type.OK, LongStream.of(values).boxed().toList(), Map.of());
  }

  LogScript removed(long value) {
    return add(9, "read-removed", null, Op.Type.OK, List.of(value), Map.of());
  }

  LogScript drain(Op.Type outcome, Map<String, Object> extra) {
    return add(9, "drain", null, outcome, List.of(), extra);
  }

  History history() {
    return History.of(ops);
  }

  private LogScript add(
      int process,
      String f,
      Object input,
      Op.Type outcome,
      Object output,
      Map<String, Object> extra) {
    ops.add(Op.invoke(process, f, input));
    ops.add(new Op(outcome, process, f, output, Op.NO_TIME, extra));
    return this;
  }

  private Map<String, Object> place(long offset) {
    return offset < 0
        ? Map.of("topic", 0, "partition", partition)
        : Map.of("topic", 0, "partition", partition, "offset", offset);
  }
}
