package io.mqlab.study.shrink;

import io.mqlab.api.scenario.FaultKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Looks for fewer and shorter faults that still fail. A run is dear, so the likeliest culprit is
 * tried alone first; after that it is delta debugging.
 */
final class FaultReduction {
  private static final long SHORTEST_MS = 1000;

  private final Predicate<List<ReplayableFault>> fails;
  private final BooleanSupplier mayTry;
  private final Set<List<ReplayableFault>> tried = new HashSet<>();
  private List<ReplayableFault> best;

  private FaultReduction(
      List<ReplayableFault> all, Predicate<List<ReplayableFault>> fails, BooleanSupplier mayTry) {
    this.best = all;
    this.fails = fails;
    this.mayTry = mayTry;
    tried.add(all);
  }

  /** The smallest schedule that was seen to fail, or else the whole. */
  static List<ReplayableFault> of(
      List<ReplayableFault> all,
      Optional<ReplayableFault> suspect,
      Predicate<List<ReplayableFault>> fails,
      BooleanSupplier mayTry) {
    FaultReduction search = new FaultReduction(all, fails, mayTry);
    suspect.ifPresent(it -> search.adopt(List.of(it)));
    search.fewer();
    search.shorter();
    return search.best;
  }

  private void fewer() {
    for (int size = (best.size() + 1) / 2; size > 0; ) {
      boolean removed = false;
      for (int from = 0; from < best.size(); ) {
        List<ReplayableFault> rest = new ArrayList<>(best);
        rest.subList(from, Math.min(best.size(), from + size)).clear();
        if (adopt(rest)) {
          removed = true;
        } else {
          from += size;
        }
      }
      size = size > 1 ? (size + 1) / 2 : removed ? 1 : 0;
    }
  }

  /** By halves, and each must fail twice: a length at the very edge fails in few of its runs. */
  private void shorter() {
    for (int at = 0; at < best.size(); at++) {
      while (!best.get(at).kind().has(FaultKind.Trait.RUNS_ITS_COURSE)
          && best.get(at).lengthMs() >= 2 * SHORTEST_MS) {
        List<ReplayableFault> shorter = new ArrayList<>(best);
        shorter.set(at, best.get(at).lasting(best.get(at).lengthMs() / 2));
        if (!mayTry.getAsBoolean() || !fails.test(shorter) || !adopt(shorter)) {
          break;
        }
      }
    }
  }

  private boolean adopt(List<ReplayableFault> candidate) {
    boolean failed = mayTry.getAsBoolean() && tried.add(candidate) && fails.test(candidate);
    if (failed) {
      best = candidate;
    }
    return failed;
  }
}
