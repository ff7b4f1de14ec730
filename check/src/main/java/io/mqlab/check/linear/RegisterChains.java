package io.mqlab.check.linear;

import static io.mqlab.check.linear.RegisterCalls.INITIAL;
import static io.mqlab.check.linear.RegisterCalls.NO_VALUE;

import io.mqlab.check.History;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides a register in which no value is written twice, in O(n log n). This is Gibbons and
 * Korach's method, extended to compare-and-set.
 *
 * <p>A write, the reads of its value, the cas that replaces it, the reads of that value and so on
 * form a <em>chain</em>, which no other call may interrupt. The history is linearizable if each
 * chain can run in its own order, and no two chains must each begin before the other ends. An
 * indeterminate call happened if its value is needed, and is otherwise best left out.
 */
final class RegisterChains {
  private static final int NONE = -1;

  /**
   * The call of a chain that ends first (NONE for the initial value) and the one that starts last.
   */
  private record Chain(int firstToEnd, int lastToStart) {}

  private final RegisterCalls register;
  private final ObjectCalls calls;
  private final int[] writer;
  private final int[] replacer;
  private final int[] firstReadToEnd;
  private final int[] lastReadToStart;
  private final BitSet happened = new BitSet();
  private final List<Chain> chains = new ArrayList<>();

  private RegisterChains(RegisterCalls register, int[] writer) {
    this.register = register;
    this.calls = register.calls;
    this.writer = writer;
    replacer = History.none(writer.length);
    firstReadToEnd = History.none(writer.length);
    lastReadToStart = History.none(writer.length);
  }

  /** Null if a value is written twice. {@link StaleValues} must have found nothing. */
  static @Nullable RegisterChains of(RegisterCalls register) {
    int[] writer = History.none(register.valueCount());
    for (int call = 0; call < register.calls.size(); call++) {
      int value = register.leaves[call];
      if (value != NO_VALUE) {
        if (value == INITIAL || writer[value] != NONE) {
          return null;
        }
        writer[value] = call;
      }
    }
    return new RegisterChains(register, writer);
  }

  @Nullable Violation find() {
    markWhatHappened();
    Violation found = link();
    if (found == null) {
      found = follow(NONE, INITIAL);
    }
    for (int call = 0; call < calls.size() && found == null; call++) {
      if (happened.get(call) && register.needs[call] == NO_VALUE) {
        found = follow(call, register.leaves[call]);
      }
    }
    if (found == null) {
      found = unreached();
    }
    return found != null ? found : interleaved();
  }

  private void markWhatHappened() {
    for (int call = 0; call < calls.size(); call++) {
      int cause = calls.completed(call) ? call : NONE;
      while (cause != NONE && !happened.get(cause)) {
        happened.set(cause);
        cause = register.needs[cause] == NO_VALUE ? NONE : writer[register.needs[cause]];
      }
    }
  }

  private @Nullable Violation link() {
    for (int call = happened.nextSetBit(0); call >= 0; call = happened.nextSetBit(call + 1)) {
      int value = register.needs[call];
      if (value == NO_VALUE) {
        continue;
      }
      if (register.leaves[call] == NO_VALUE) {
        lastReadToStart[value] = call;
        firstReadToEnd[value] = endsFirst(firstReadToEnd[value], call);
      } else if (replacer[value] == NONE) {
        replacer[value] = call;
      } else {
        return Violation.of(
            "%s and %s both replaced %s, which the register held only once"
                .formatted(dated(call), dated(replacer[value]), register.show(value)),
            call,
            replacer[value]);
      }
    }
    return null;
  }

  /** Walks a chain from its write, and crosses off its writers. */
  private @Nullable Violation follow(int write, int firstValue) {
    int firstToEnd = write;
    int lastToStart = write;
    for (int value = firstValue; ; value = register.leaves[replacer[value]]) {
      int read = firstReadToEnd[value];
      if (precedes(read, lastToStart)) {
        return backwards(read, lastToStart);
      }
      lastToStart = Math.max(lastToStart, lastReadToStart[value]);
      int cas = replacer[value];
      if (precedes(cas, lastToStart)) {
        return backwards(cas, lastToStart);
      }
      lastToStart = Math.max(lastToStart, cas);
      firstToEnd = endsFirst(endsFirst(firstToEnd, read), cas);
      if (cas == NONE) {
        chains.add(new Chain(write == NONE ? NONE : firstToEnd, lastToStart));
        return null;
      }
      happened.clear(cas);
    }
  }

  /** A cas that no chain reached needs a value that only a later cas, or nobody, wrote. */
  private @Nullable Violation unreached() {
    for (int call = happened.nextSetBit(0); call >= 0; call = happened.nextSetBit(call + 1)) {
      if (register.needs[call] != NO_VALUE && register.leaves[call] != NO_VALUE) {
        return Violation.of(
            "%s must have taken effect, but no write and no series of cas leads to %s"
                .formatted(dated(call), register.show(register.needs[call])),
            call);
      }
    }
    return null;
  }

  private @Nullable Violation interleaved() {
    Sorter sorter = new Sorter();
    for (int i = 0; i < chains.size(); i++) {
      sorter.add(firstEnd(chains.get(i)), i);
    }
    IntArrayList firstEnds = new IntArrayList();
    List<Chain> latestSoFar = new ArrayList<>();
    for (int index : sorter.sorted()) {
      Chain chain = chains.get(index);
      int before =
          -1 - Arrays.binarySearch(firstEnds.elements(), 0, firstEnds.size(), lastStart(chain));
      if (before > 0 && lastStart(latestSoFar.get(before - 1)) > firstEnd(chain)) {
        return crossing(latestSoFar.get(before - 1), chain);
      }
      Chain latest = latestSoFar.isEmpty() ? chain : latestSoFar.get(latestSoFar.size() - 1);
      latestSoFar.add(lastStart(chain) > lastStart(latest) ? chain : latest);
      firstEnds.add(firstEnd(chain));
    }
    return null;
  }

  private int firstEnd(Chain chain) {
    return chain.firstToEnd() == NONE ? -1 : calls.end[chain.firstToEnd()];
  }

  private int lastStart(Chain chain) {
    return chain.lastToStart() == NONE ? -2 : calls.start[chain.lastToStart()];
  }

  private boolean precedes(int call, int other) {
    return call != NONE && other != NONE && calls.end[call] < calls.start[other];
  }

  private int endsFirst(int call, int other) {
    return call == NONE || (other != NONE && calls.end[other] < calls.end[call]) ? other : call;
  }

  private Violation backwards(int early, int late) {
    return Violation.of(
        "%s can take effect only before %s, since each value is written once; but it began after that had completed"
            .formatted(dated(late), dated(early)),
        late,
        early);
  }

  private Violation crossing(Chain outer, Chain inner) {
    String origin =
        outer.firstToEnd() == NONE
            ? "the initial value"
            : "%s, which completed before %s began"
                .formatted(dated(outer.firstToEnd()), dated(inner.lastToStart()));
    return Violation.of(
        "%s began after %s had completed, yet it follows with no write in between from %s"
            .formatted(dated(outer.lastToStart()), dated(inner.firstToEnd()), origin),
        outer.lastToStart(),
        inner.firstToEnd(),
        outer.firstToEnd(),
        inner.lastToStart());
  }

  private String dated(int call) {
    return calls.describe(call) + " " + calls.began(call);
  }
}
