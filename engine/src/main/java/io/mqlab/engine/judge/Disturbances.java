package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.result.run.AppResult;
import io.mqlab.result.run.FaultRecord;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The faults and the application's own exits, and which messages were under way around each. */
final class Disturbances {
  private static final int NEVER = Integer.MAX_VALUE;
  // For a message that the application had held a little longer than any before.
  private static final long SLACK_MS = 500;
  private static final long SAMPLE_MS = 1000;

  /**
   * One of them.
   *
   * @param words such as "the fault kill-app: app1 was killed"
   * @param recoveredMs when newer messages came out of every lane; {@link #NEVER} if none did
   */
  record Disturbance(String words, long startMs, long endMs, long recoveredMs, boolean isExit) {}

  private final AppLedger ledger;
  private final int first;
  // For each message from the load's first on, when a later one of its lane first came out.
  private final int[] passedMs;
  private final List<Disturbance> all = new ArrayList<>();
  private final List<AppResult.Recovery> recoveries = new ArrayList<>();
  private final long leadMs;

  Disturbances(List<FaultRecord> faults, AppSeen seen, AppLedger ledger) {
    this.ledger = ledger;
    this.first = (int) ledger.firstProbes().count();
    this.passedMs = new int[ledger.size() - first];
    Map<Integer, Integer> earliest = new HashMap<>();
    for (int message = ledger.size() - 1; message >= first; message--) {
      passedMs[message - first] = earliest.getOrDefault(ledger.lane(message), NEVER);
      if (ledger.has(message, Mark.SEEN) && ledger.has(message, Mark.ACKNOWLEDGED)) {
        earliest.merge(ledger.lane(message), (int) ledger.seenMs(message), Math::min);
      }
    }
    for (FaultRecord fault : faults) {
      if (fault.lengthMs() > 0 || fault.doubt() == null) {
        long recoveredMs = recoveredMs(fault.endMs());
        String words = "the fault " + fault.name() + ": " + fault.description();
        all.add(new Disturbance(words, fault.startMs(), fault.endMs(), recoveredMs, false));
        if (recoveredMs < NEVER) {
          recoveries.add(new AppResult.Recovery(fault.startMs(), recoveredMs - fault.endMs()));
        }
      }
    }
    for (AppSeen.Instance instance : seen.instances()) {
      for (AppSeen.Exit exit : instance.exits().stream().filter(it -> it.atMs() >= 0).toList()) {
        String words =
            "an exit: %s ended by itself at %s, with the code %s"
                .formatted(instance.name(), Words.seconds(exit.atMs()), exit.code());
        all.add(new Disturbance(words, exit.atMs(), exit.atMs(), recoveredMs(exit.atMs()), true));
      }
    }
    all.sort(Comparator.comparingLong(Disturbance::startMs));
    this.leadMs = SLACK_MS + calmLatencyMs();
  }

  List<AppResult.Recovery> recoveries() {
    return recoveries;
  }

  /** Whether any had begun by then. */
  boolean anyBy(long millis) {
    return !all.isEmpty() && all.get(0).startMs() <= millis;
  }

  /** Whether there are any, and each of these times lies in one of its own, or just after it. */
  boolean oneForEach(List<Long> times, long lateMs) {
    return !all.isEmpty()
        && times.size() <= all.size()
        && times.stream()
            .allMatch(
                at ->
                    all.stream()
                        .anyMatch(it -> it.startMs() <= at && at <= it.recoveredMs() + lateMs));
  }

  /** Whether it was under way while one was in force, and not only in the recovery from that. */
  boolean met(int message) {
    return all.stream()
        .anyMatch(it -> isNear(message, it) && ledger.dueMs(message) <= it.endMs() + SLACK_MS);
  }

  /** The load's messages that were under way around any of them. */
  BitSet near() {
    BitSet near = new BitSet();
    int next = 0;
    for (int message : ledger.load().toArray()) {
      while (next < all.size() && all.get(next).recoveredMs() < ledger.dueMs(message)) {
        next++;
      }
      near.set(message, next < all.size() && isNear(message, all.get(next)));
    }
    return near;
  }

  /**
   * Of those near the message, the last that began before the application had moved past it. An
   * exit in the wake of a fault is only its consequence.
   */
  Optional<Disturbance> around(int message) {
    List<Disturbance> near = all.stream().filter(it -> isNear(message, it)).toList();
    return near.stream()
        .filter(it -> it.startMs() <= passedMs[message - first])
        .reduce((earlier, later) -> later.isExit() && !earlier.isExit() ? earlier : later)
        .or(() -> near.stream().findFirst());
  }

  /** One that was sent long before is near if it was still waiting in a backlog. */
  private boolean isNear(int message, Disturbance one) {
    long dueMs = ledger.dueMs(message);
    return dueMs <= one.recoveredMs()
        && (dueMs >= one.startMs() - leadMs || passedMs[message - first] >= one.startMs());
  }

  /** How long the application held a message at most, before anything had disturbed it. */
  private long calmLatencyMs() {
    return ledger
        .load()
        .filter(it -> ledger.has(it, Mark.SEEN) && !anyBy(ledger.seenMs(it)))
        .mapToLong(it -> ledger.seenMs(it) - ledger.dueMs(it))
        .max()
        .orElse(0);
  }

  /** By the first messages that were acknowledged after the heal: the first of each lane. */
  private long recoveredMs(long healedMs) {
    Set<Integer> lanes = new HashSet<>(ledger.newestSeen().keySet());
    long untilMs = Long.MAX_VALUE;
    long recoveredMs = -1;
    for (int message = firstDueAt(healedMs);
        message < ledger.size() && !lanes.isEmpty() && ledger.dueMs(message) <= untilMs;
        message++) {
      if (ledger.has(message, Mark.ACKNOWLEDGED) && lanes.remove(ledger.lane(message))) {
        untilMs = Math.min(untilMs, ledger.dueMs(message) + SAMPLE_MS);
        long ownMs = ledger.has(message, Mark.SEEN) ? ledger.seenMs(message) : NEVER;
        recoveredMs = Math.max(recoveredMs, Math.min(ownMs, passedMs[message - first]));
      }
    }
    return recoveredMs < 0 ? NEVER : recoveredMs;
  }

  private int firstDueAt(long millis) {
    int low = first;
    for (int high = ledger.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (ledger.dueMs(middle) < millis) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
