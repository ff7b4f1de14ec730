package io.mqlab.check.linear;

import io.mqlab.check.Call;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Wording;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.format.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The operations on one object that did not fail, numbered in order of invocation. Positions in the
 * history serve as time, so no two events are simultaneous.
 */
final class ObjectCalls {
  /** The end of an indeterminate call, which may take effect at any time after its start. */
  static final int NEVER = Integer.MAX_VALUE;

  final History history;
  final int[] start;
  final int[] end;
  private final boolean keyed;

  /** If {@code keyed}, every value is a pair whose second half is what the model sees. */
  ObjectCalls(History history, IntArrayList invocations, boolean keyed) {
    this.history = history;
    this.keyed = keyed;
    start = invocations.toIntArray();
    end = new int[start.length];
    for (int call = 0; call < start.length; call++) {
      boolean ok = history.outcome(start[call]) == Op.Type.OK;
      end[call] = ok ? history.partner(start[call]) : NEVER;
    }
  }

  static ObjectCalls of(History history) {
    IntArrayList invocations = new IntArrayList(history.size() / 2);
    for (int at = 0; at < history.size(); at++) {
      if (history.isInvocation(at) && history.outcome(at) != Op.Type.FAIL) {
        invocations.add(at);
      }
    }
    return new ObjectCalls(history, invocations, false);
  }

  /** Ends a search whose thread has been told to stop. */
  static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the check was interrupted");
    }
  }

  int size() {
    return start.length;
  }

  boolean completed(int call) {
    return end[call] != NEVER;
  }

  String f(int call) {
    return history.f(start[call]);
  }

  @Nullable Object input(int call) {
    return value(start[call]);
  }

  @Nullable Object output(int call) {
    return completed(call) ? value(end[call]) : null;
  }

  /** An :info may carry :timed-out in place of a value, so what it carries cannot be relied on. */
  boolean valueOnlyOnItsInfo(int call) {
    if (completed(call) || input(call) != null) {
      return false;
    }
    int info = history.partner(start[call]);
    return info != History.NONE && value(info) instanceof Number;
  }

  Call get(int call) {
    return new Call(f(call), input(call), output(call), !completed(call));
  }

  /** What a write or an enqueue put in. Some clients record it only on the completion. */
  static @Nullable Object argument(Call call) {
    return call.input() != null ? call.input() : call.output();
  }

  private @Nullable Object value(int position) {
    Object value = history.value(position);
    return keyed && value instanceof List<?> pair ? pair.get(1) : value;
  }

  /** The completed calls, in order of completion. */
  int[] byEnd() {
    Sorter sorter = new Sorter();
    for (int call = 0; call < size(); call++) {
      if (completed(call)) {
        sorter.add(end[call], call);
      }
    }
    return sorter.sorted();
  }

  /** "process 3's read of 2". */
  String describe(int call) {
    String f = f(call);
    boolean returns = f.equals("read") || f.equals("dequeue");
    Object shown = returns ? output(call) : argument(get(call));
    String text = Wording.who(history, start[call]) + "'s " + Values.briefName(f);
    if (shown == null && !(completed(call) && (returns || f.equals("write")))) {
      return text;
    }
    Object result = output(call);
    boolean differs = !returns && result != null && !result.equals(shown);
    return text + " of " + Values.brief(shown) + (differs ? " giving " + Values.brief(result) : "");
  }

  String began(int call) {
    return Wording.when(history, start[call]);
  }

  String ended(int call) {
    return Wording.when(history, end[call]);
  }

  WrongCheckerException unfit(int call, String problem) {
    return new WrongCheckerException("line " + history.line(start[call]) + ": " + problem);
  }
}
