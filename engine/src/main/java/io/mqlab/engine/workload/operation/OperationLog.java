package io.mqlab.engine.workload.operation;

import io.mqlab.api.Clock;
import io.mqlab.api.workload.Completion;
import io.mqlab.api.workload.Operation;
import io.mqlab.check.Op;
import io.mqlab.check.format.Values;
import io.mqlab.engine.record.HistoryFile;
import io.mqlab.engine.record.WorkloadLine;
import io.mqlab.result.run.OperationResult;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Streams a workload's operations to {@code history.edn}, and counts how they end. */
public final class OperationLog implements AutoCloseable {
  private final HistoryFile history;
  private final UnaryOperator<String> scrub;
  private final Map<String, OperationResult.Counts> counts = new TreeMap<>();

  /** Clients' errors are quoted, so they are scrubbed of secrets. */
  public OperationLog(Path file, WorkloadLine workload, Clock clock, UnaryOperator<String> scrub) {
    this.history = new HistoryFile(file, workload.toOp(), clock);
    this.scrub = scrub;
  }

  synchronized void invoked(long process, Operation operation) {
    append(Op.Type.INVOKE, process, operation.f(), operation.value(), Map.of());
  }

  /** Returns the error as it was written. */
  synchronized Optional<String> completed(
      long process, Operation operation, Completion completion, Optional<String> node) {
    Optional<String> error = Optional.ofNullable(completion.error()).map(scrub);
    Map<String, Object> extra = new HashMap<>();
    node.ifPresent(name -> extra.put("node", name));
    error.ifPresent(text -> extra.put("error", text));
    Op.Type type = completion.type();
    Object value = completion.value() == null ? operation.value() : completion.value();
    append(type, process, operation.f(), value, extra);
    counts.merge(
        operation.f(),
        new OperationResult.Counts(
            type == Op.Type.OK ? 1 : 0, type == Op.Type.FAIL ? 1 : 0, type == Op.Type.INFO ? 1 : 0),
        OperationResult.Counts::plus);
    return error;
  }

  public synchronized void fault(boolean started, String name, List<String> nodes) {
    history.fault(started, name, nodes);
  }

  /** How many operations of these kinds have ended as ok. */
  synchronized long succeeded(Predicate<String> kinds) {
    return counts.entrySet().stream()
        .filter(it -> kinds.test(it.getKey()))
        .mapToLong(it -> it.getValue().ok())
        .sum();
  }

  public synchronized Map<String, OperationResult.Counts> counts() {
    return new TreeMap<>(counts);
  }

  @Override
  public void close() {
    history.close();
  }

  private void append(
      Op.Type type, long process, String f, @Nullable Object value, Map<String, Object> extra) {
    history.append(type, process, f, Values.canonical(value), extra);
  }
}
