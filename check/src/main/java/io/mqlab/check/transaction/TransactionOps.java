package io.mqlab.check.transaction;

import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Wording;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.format.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The operations of a pipeline's history, by what they name. Positions are invocations'. */
final class TransactionOps {
  /** An output, and the completion of the poll or read that returned it. */
  record Occurrence(OutputRecord output, int position) {}

  /**
   * The state of the pipeline once no transaction is open.
   *
   * @param unconsumed the inputs at or beyond the committed offsets
   */
  record FinalRead(int position, List<OutputRecord> outputs, Set<Long> unconsumed) {}

  private final History history;
  final Map<Long, Integer> sends = new LinkedHashMap<>();
  final Map<Long, Integer> transactions = new LinkedHashMap<>();
  final List<Occurrence> occurrences = new ArrayList<>();
  private @Nullable FinalRead finalRead;

  TransactionOps(History history) {
    this.history = history;
    if (!Set.of("send", "transact", "poll", "read").containsAll(history.clientFunctions())) {
      throw Wording.wrongKind(history, "transactions", "send, transact, poll and read");
    }
    int lastWrite = History.NONE;
    for (int at = 0; at < history.size(); at++) {
      if (history.isClient(at) && history.f(at).matches("send|transact")) {
        lastWrite = at;
      }
      if (history.isInvocation(at)) {
        take(at);
      }
    }
    // A read that a write overlaps or follows is no account of the end.
    if (finalRead != null && history.partner(finalRead.position()) < lastWrite) {
      finalRead = null;
    }
  }

  Optional<FinalRead> finalRead() {
    return Optional.ofNullable(finalRead);
  }

  /** Where an operation ended or, if it never did, where it began. */
  int end(int invocation) {
    return Math.max(invocation, history.partner(invocation));
  }

  /** The partition of each of a transaction's outputs, if it says that all were written. */
  List<Long> partitions(int invocation) {
    int end = end(invocation);
    return history.value(end) instanceof Map<?, ?> map
            && map.get("partitions") instanceof List<?> all
        ? all.stream().map(it -> number(it, end)).toList()
        : List.of();
  }

  private void take(int at) {
    int end = history.partner(at);
    boolean ok = history.outcome(at) == Op.Type.OK;
    switch (history.f(at)) {
      case "send" -> list(history.value(at), at).forEach(it -> once(sends, "input", it, at));
      case "transact" -> once(transactions, "transaction", field(at, "id"), at);
      case "poll" -> {
        if (ok) {
          outputs(history.value(end), end);
        }
      }
      default -> {
        if (ok) {
          Set<Long> unconsumed = new HashSet<>();
          list(field(end, "unconsumed"), end).forEach(it -> unconsumed.add(number(it, end)));
          finalRead = new FinalRead(end, outputs(field(end, "outputs"), end), unconsumed);
        }
      }
    }
  }

  private List<OutputRecord> outputs(@Nullable Object value, int at) {
    List<OutputRecord> outputs =
        list(value, at).stream().map(it -> OutputRecord.of(it, history.line(at))).toList();
    outputs.forEach(output -> occurrences.add(new Occurrence(output, at)));
    return outputs;
  }

  private void once(Map<Long, Integer> known, String noun, @Nullable Object id, int at) {
    if (known.put(number(id, at), at) != null) {
      throw new WrongCheckerException(
          "line %s uses the %s %s a second time".formatted(history.line(at), noun, id));
    }
  }

  private @Nullable Object field(int at, String key) {
    if (history.value(at) instanceof Map<?, ?> map && map.containsKey(key)) {
      return map.get(key);
    }
    throw needs("a map with :" + key, history.value(at), at);
  }

  private Collection<?> list(@Nullable Object value, int at) {
    if (value instanceof Collection<?> items) {
      return items;
    }
    throw needs("a list", value, at);
  }

  private long number(@Nullable Object value, int at) {
    if (value instanceof Long number) {
      return number;
    }
    throw needs("an integer", value, at);
  }

  private WrongCheckerException needs(String what, @Nullable Object found, int at) {
    return new WrongCheckerException(
        "the %s on line %s needs %s, but has %s"
            .formatted(history.f(at), history.line(at), what, Values.brief(found)));
  }
}
