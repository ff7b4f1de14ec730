package io.mqlab.cli.check;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Verdict;
import io.mqlab.check.format.Values;
import io.mqlab.check.queue.QueueOps;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What an object is can only be guessed from the names of its operations. A failure counts only if
 * the values bear the guess out: otherwise the guess may be what is wrong.
 */
final class ModelInference {
  private ModelInference() {}

  /** For a register or a mutex; if {@code keyed}, values are {@code [key value]}. */
  static Checker ofModel(Checker checker, boolean keyed) {
    return doubting(
        checker,
        history -> misfitOfModel(history, keyed),
        "Give --model if it is one, and --checker linearizable-register if there are many.");
  }

  static Checker ofQueue(Checker checker) {
    return doubting(checker, ModelInference::misfitOfQueue, "Name the checker if it is one.");
  }

  /** Whether any client's line of this type meets the condition. */
  static boolean any(History history, Op.Type type, IntPredicate condition) {
    return lines(history, type).anyMatch(condition);
  }

  private static Checker doubting(
      Checker checker, Function<History, Optional<String>> misfit, String remedy) {
    return history -> {
      CheckResult result = checker.check(history);
      return result.verdict() != Verdict.FAIL
          ? result
          : misfit
              .apply(history)
              .map(why -> CheckResult.unknown(why + ". " + remedy))
              .orElse(result);
    };
  }

  private static Optional<String> misfitOfModel(History history, boolean keyed) {
    List<String> found = history.clientFunctions();
    boolean mutex = found.contains("acquire") || found.contains("release");
    return (mutex ? misfitOfMutex(history, keyed) : misfitOfRegister(history, keyed))
        .or(
            () ->
                !keyed && distinct(history, at -> history.extra(at, "key")) > 1
                    ? Optional.of("its operations name several keys")
                    : Optional.empty())
        .map(why -> "Nothing shows that this is a " + (mutex ? "mutex: " : "register: ") + why);
  }

  private static Optional<String> misfitOfMutex(History history, boolean keyed) {
    if (!history.clientFunctions().contains("acquire")) {
      return Optional.of("nothing acquires it");
    }
    return distinct(history, at -> value(history, at, keyed)) > 1
        ? Optional.of("its operations have several values, which may name several locks")
        : Optional.empty();
  }

  private static Optional<String> misfitOfRegister(History history, boolean keyed) {
    Set<Class<?>> written = new HashSet<>();
    for (int at = 0; at < history.size(); at++) {
      if (!history.isClient(at) || history.f(at).equals("read") || !counts(history, at)) {
        continue;
      }
      Object value = value(history, at, keyed);
      if (history.f(at).equals("cas") && value instanceof List<?> pair && pair.size() == 2) {
        value = pair.get(1);
      }
      if (isCompound(value)) {
        return Optional.of(shown(history, at) + ", which may be a key with its value, or a part");
      } else if (value != null) {
        written.add(typeOf(value));
      }
    }
    if (written.isEmpty()) {
      return Optional.of("nothing writes to it");
    } else if (distinct(history, at -> readArgument(history, at, keyed)) > 1) {
      return Optional.of("its reads ask for different things");
    }
    return lines(history, Op.Type.OK)
        .filter(at -> history.f(at).equals("read"))
        .filter(
            at -> {
              Object value = value(history, at, keyed);
              return value != null && !written.contains(typeOf(value));
            })
        .mapToObj(at -> shown(history, at) + ", and nothing of that type is written")
        .findFirst();
  }

  /** Some clients repeat on a read's invocation the value that it is going to return. */
  private static @Nullable Object readArgument(History history, int at, boolean keyed) {
    boolean asks =
        history.f(at).equals("read")
            && history.outcome(at) == Op.Type.OK
            && !Objects.equals(history.value(at), history.value(history.partner(at)));
    return asks ? value(history, at, keyed) : null;
  }

  private static Optional<String> misfitOfQueue(History history) {
    IntPredicate compound = at -> isCompound(history.value(at));
    if (any(history, Op.Type.INVOKE, compound.and(at -> history.f(at).equals(QueueOps.ENQUEUE)))) {
      return Optional.empty();
    }
    return lines(history, Op.Type.OK)
        .filter(compound.and(at -> history.f(at).equals(QueueOps.DEQUEUE)))
        .mapToObj(
            at ->
                "Nothing shows that this is a queue of single messages: "
                    + shown(history, at)
                    + ", and nothing of that type is sent")
        .findFirst();
  }

  private static boolean counts(History history, int at) {
    return history.type(at) == Op.Type.INVOKE || history.type(at) == Op.Type.OK;
  }

  /** How many different values, up to two, the invocations have. Nil is none. */
  private static long distinct(History history, IntFunction<@Nullable Object> value) {
    return lines(history, Op.Type.INVOKE)
        .mapToObj(at -> Optional.ofNullable(value.apply(at)))
        .filter(Optional::isPresent)
        .distinct()
        .limit(2)
        .count();
  }

  private static IntStream lines(History history, Op.Type type) {
    return IntStream.range(0, history.size())
        .filter(at -> history.isClient(at) && history.type(at) == type);
  }

  private static @Nullable Object value(History history, int at, boolean keyed) {
    Object value = history.value(at);
    return keyed && value instanceof List<?> pair && pair.size() == 2 ? pair.get(1) : value;
  }

  private static boolean isCompound(@Nullable Object value) {
    return value instanceof Collection<?> || value instanceof Map<?, ?>;
  }

  private static Class<?> typeOf(Object value) {
    return value instanceof Number ? Number.class : value.getClass();
  }

  private static String shown(History history, int at) {
    return "the %s of line %s has %s"
        .formatted(history.f(at), history.line(at), Values.brief(history.value(at)));
  }
}
