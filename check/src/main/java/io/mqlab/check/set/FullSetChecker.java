package io.mqlab.check.set;

import static io.mqlab.check.Wording.count;

import io.mqlab.check.Anomaly;
import io.mqlab.check.CheckResult;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.ResultBuilder;
import io.mqlab.check.ValueIds;
import io.mqlab.check.Wording;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Follows each element through every read. An element is <em>known</em> once its add or a read of
 * it completes, and only a read that begins after that can count against it. The cost is the size
 * of the reads, not the number of reads times the number of elements.
 */
public final class FullSetChecker {
  private static final int NEVER = Integer.MAX_VALUE;

  private final SetOps ops;
  private final History history;
  private final int[] knownAt;

  /** Indexes into the reads: the last that had the element, and the last before it that did not. */
  private final int[] lastPresent;

  private final int[] lastGap;
  private final ValueIds elements = new ValueIds();
  private final Anomaly lost = new Anomaly("lost", elements);
  private final Anomaly stale = new Anomaly("stale", elements);
  private final Anomaly neverRead = new Anomaly("neverRead", elements);
  private final Anomaly duplicated = new Anomaly("duplicated", elements);
  private final Anomaly unexpected = new Anomaly("unexpected", elements);
  private long stable;
  private long worstStaleNanos;

  public static CheckResult check(History history, boolean staleFails) {
    return new FullSetChecker(history).result(staleFails);
  }

  private FullSetChecker(History history) {
    this.history = history;
    this.ops = new SetOps(history, "set-full", elements);
    knownAt = ops.acknowledgement.intStream().map(at -> at < 0 ? NEVER : at).toArray();
    lastPresent = History.none(knownAt.length);
    lastGap = lastPresent.clone();
    followReads();
    for (int element = 0; element < knownAt.length; element++) {
      classify(element);
    }
  }

  private void followReads() {
    BitSet reported = new BitSet();
    BitSet repeated = new BitSet();
    for (int index = 0; index < ops.reads.size(); index++) {
      int read = ops.reads.getInt(index);
      for (Object value : ops.contents(read)) {
        int element = elements.of(value);
        if (!ops.possible.get(element) || ops.firstAdd.getInt(element) > read) {
          unexpected.add(element, reported.get(element) ? 0 : 1, read);
          reported.set(element);
        } else if (lastPresent[element] == index) {
          duplicated.add(element, repeated.get(element) ? 0 : 1, read);
          repeated.set(element);
        } else {
          if (lastPresent[element] != index - 1) {
            lastGap[element] = index - 1;
          }
          lastPresent[element] = index;
          knownAt[element] = Math.min(knownAt[element], read);
        }
      }
    }
  }

  private void classify(int element) {
    int last = ops.reads.size() - 1;
    if (last >= 0 && lastPresent[element] < last && began(last) > knownAt[element]) {
      lost.add(element, 1, knownAt[element]);
    } else if (lastPresent[element] < 0) {
      neverRead.add(element, 1, ops.firstAdd.getInt(element));
    } else {
      stable++;
      if (lastGap[element] >= 0 && began(lastGap[element]) > knownAt[element]) {
        stale.add(element, 1, knownAt[element]);
        long missed = history.timeNanos(began(lastGap[element]));
        long known = history.timeNanos(knownAt[element]);
        if (missed != Op.NO_TIME && known != Op.NO_TIME) {
          worstStaleNanos = Math.max(worstStaleNanos, missed - known);
        }
      }
    }
  }

  private int began(int readIndex) {
    return history.partner(ops.reads.getInt(readIndex));
  }

  private CheckResult result(boolean staleFails) {
    ResultBuilder builder = new ResultBuilder();
    if (lost.found()) {
      int read = began(ops.reads.size() - 1);
      String clause = "lost " + count(lost.count(), "element") + missing(lost, read);
      if (history.isCutOff() && !staleFails) {
        builder.doubt(clause + ". It may only be stale: the cut may hide a later read");
      } else {
        builder.fail(clause, lost.firstPosition(), read);
      }
    }
    if (stale.found()) {
      int read = began(lastGap[stale.firstId()]);
      String clause = "reads were stale for " + count(stale.count(), "element");
      if (staleFails) {
        builder.fail(clause + missing(stale, read), stale.firstPosition(), read);
      } else {
        builder.note(clause + ", which is allowed");
      }
    }
    blame(builder, unexpected, " that nobody had added, or whose add had failed");
    blame(builder, duplicated, " more than once");
    if (stable == 0) {
      builder.doubt("no element was both added and read for good");
    } else if (builder.passing()) {
      builder.note("nothing was lost (" + count(stable, "stable element") + ")");
    }
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("attemptCount", (long) knownAt.length);
    details.put("stableCount", stable);
    List.of(lost, stale, neverRead, duplicated, unexpected).forEach(a -> a.report(details));
    if (worstStaleNanos > 0) {
      details.put("worstStaleMs", worstStaleNanos / 1e6);
    }
    return builder.result(details);
  }

  private String missing(Anomaly anomaly, int read) {
    return ". The first is %s, which was in the set %s but not in the read that began %s"
        .formatted(
            anomaly.first(),
            Wording.when(history, anomaly.firstPosition()),
            Wording.when(history, read));
  }

  private void blame(ResultBuilder builder, Anomaly anomaly, String what) {
    if (anomaly.found()) {
      int read = anomaly.firstPosition();
      builder.fail(
          "reads returned %s%s: %s read %s %s"
              .formatted(
                  count(anomaly.count(), "element"),
                  what,
                  Wording.who(history, read),
                  anomaly.first(),
                  Wording.when(history, read)),
          read);
    }
  }
}
