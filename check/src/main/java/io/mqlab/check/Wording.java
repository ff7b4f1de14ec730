package io.mqlab.check;

import io.mqlab.check.format.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** Phrases from which checkers build their explanations. */
public final class Wording {
  private Wording() {}

  /** "1 message" or "1,200 messages". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** "process 3". */
  public static String who(History history, int position) {
    return "process " + Values.brief(history.process(position));
  }

  /** "at 12.403 s (line 81)". The line settles the order where two times round alike. */
  public static String when(History history, int position) {
    long nanos = history.timeNanos(position);
    if (nanos == Op.NO_TIME) {
      return "at line " + history.line(position);
    }
    BigDecimal seconds = BigDecimal.valueOf(nanos, 9).setScale(3, RoundingMode.HALF_UP);
    return "at " + seconds.toPlainString() + " s (line " + history.line(position) + ")";
  }

  /** Capitalises the clause and ends it with a full stop. */
  public static String sentence(String clause) {
    return Character.toUpperCase(clause.charAt(0)) + clause.substring(1) + ".";
  }

  /** The error for a history whose operations are not the {@code expected} ones. */
  public static WrongCheckerException wrongKind(History history, String judge, String expected) {
    var found = history.clientFunctions().stream().limit(8).map(Values::briefName).toList();
    return new WrongCheckerException(
        judge + " is for " + expected + ", but this history has " + String.join(", ", found));
  }

  /** Jepsen's tests of independent objects invoke a read of one as {@code [key nil]}. */
  public static void refuseKeyed(History history, String judge, String f) {
    for (int at = 0; at < history.size(); at++) {
      if (history.isInvocation(at)
          && history.f(at).equals(f)
          && history.value(at) instanceof List<?> pair
          && pair.size() == 2
          && pair.get(1) == null) {
        throw new WrongCheckerException(
            "%s is for one object, but the %s of line %s is invoked as [key nil]: split the history by key"
                .formatted(judge, f, history.line(at)));
      }
    }
  }
}
