package io.mqlab.check.linear;

import static io.mqlab.check.linear.RegisterCalls.NO_VALUE;

import io.mqlab.check.History;
import io.mqlab.check.Wording;
import org.jspecify.annotations.Nullable;

/**
 * A cheap refutation for any register: a call needs a value that nobody wrote, or whose every write
 * was certainly replaced before the call began. An indeterminate write can bring a value back, but
 * only once. Finding nothing decides nothing.
 */
final class StaleValues {
  private static final int NONE = -1;

  private final RegisterCalls register;
  private final ObjectCalls calls;

  /**
   * For each value, the call by whose end it was last written: a write that has begun, or a call
   * that only an indeterminate write explains.
   */
  private final int[] source;

  private final int[] indeterminateBegun;
  private final int[] indeterminateUsed;

  private StaleValues(RegisterCalls register) {
    this.register = register;
    this.calls = register.calls;
    source = History.none(register.valueCount());
    indeterminateBegun = new int[source.length];
    indeterminateUsed = new int[source.length];
  }

  static @Nullable Violation find(RegisterCalls register) {
    return new StaleValues(register).sweep();
  }

  private @Nullable Violation sweep() {
    int[] byEnd = calls.byEnd();
    int[] latestBefore = latestStartedBefore(byEnd);
    int begun = 0;
    for (int call : byEnd) {
      for (; begun < calls.size() && calls.start[begun] < calls.end[call]; begun++) {
        begin(begun);
      }
      int value = register.needs[call];
      if (value == NO_VALUE) {
        continue;
      }
      int other = latestBefore[call];
      boolean unwritten = source[value] == NONE && value != RegisterCalls.INITIAL;
      boolean replaced =
          other != NONE && register.after(other) != value && calls.start[other] > written(value);
      if (unwritten || replaced) {
        if (indeterminateUsed[value]++ == indeterminateBegun[value]) {
          return unwritten ? neverWritten(call) : stale(call, other);
        }
        source[value] = call;
      }
    }
    return null;
  }

  private void begin(int call) {
    int value = register.leaves[call];
    if (value != NO_VALUE && !calls.completed(call)) {
      indeterminateBegun[value]++;
    } else if (value != NO_VALUE && calls.end[call] > written(value)) {
      source[value] = call;
    }
  }

  private int written(int value) {
    return source[value] == NONE ? -1 : calls.end[source[value]];
  }

  /** For each call, the one that began last among those that completed before it began. */
  private int[] latestStartedBefore(int[] byEnd) {
    int[] latestBefore = new int[calls.size()];
    int ended = 0;
    int latest = NONE;
    for (int call = 0; call < calls.size(); call++) {
      while (ended < byEnd.length && calls.end[byEnd[ended]] < calls.start[call]) {
        latest = Math.max(latest, byEnd[ended++]);
      }
      latestBefore[call] = latest;
    }
    return latestBefore;
  }

  private Violation neverWritten(int call) {
    return Violation.of(
        "%s completed %s, but nothing had written %s"
            .formatted(
                calls.describe(call), calls.ended(call), register.show(register.needs[call])),
        call);
  }

  private Violation stale(int call, int other) {
    int value = register.needs[call];
    String text =
        "%s began %s, but %s had completed %s, and nothing has set %s to %s since"
            .formatted(
                calls.describe(call),
                calls.began(call),
                calls.describe(other),
                calls.ended(other),
                register.noun,
                register.show(value));
    if (source[value] != NONE) {
      text +=
          ". That value last came with %s, %s"
              .formatted(calls.describe(source[value]), calls.ended(source[value]));
    }
    if (indeterminateBegun[value] > 0) {
      text +=
          ". %s with an unknown outcome could have set it, but must have done so earlier"
              .formatted(Wording.count(indeterminateBegun[value], "operation"));
    }
    return Violation.of(text, call, other, source[value]);
  }
}
