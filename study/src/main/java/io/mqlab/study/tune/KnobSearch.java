package io.mqlab.study.tune;

import io.mqlab.api.broker.Knob;
import io.mqlab.result.study.TuneResult.Candidate;
import io.mqlab.result.study.TuneResult.Goal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;

/**
 * Changes one knob at a time and keeps what helps, for as long as something does. The best of many
 * noisy trials is mostly the luckiest, so a challenger must win twice, and its second figure
 * stands.
 */
final class KnobSearch {
  private static final double MARGIN = 1.05;

  private final Goal goal;
  private final BiFunction<Map<String, String>, Candidate, Candidate> trial;
  private final BooleanSupplier timeLeft;
  private final Map<Map<String, String>, Candidate> tried = new LinkedHashMap<>();
  private final Set<String> untried = new LinkedHashSet<>();
  private Candidate best;
  private boolean cutShort;

  /**
   * A trial is given the changes, and the candidate to beat, by which it drops a poor one early.
   */
  KnobSearch(
      Goal goal,
      Candidate start,
      BiFunction<Map<String, String>, Candidate, Candidate> trial,
      BooleanSupplier timeLeft) {
    this.goal = goal;
    this.best = start;
    this.trial = trial;
    this.timeLeft = timeLeft;
    tried.put(start.changes(), start);
  }

  /** Returns the winner. The starting values, by knob, are not tried again as changes. */
  Candidate run(List<Knob> knobs, Map<String, String> starting) {
    Candidate before;
    do {
      before = best;
      for (Knob knob : knobs) {
        for (String value : knob.values()) {
          Map<String, String> changes = new LinkedHashMap<>(best.changes());
          changes.put(knob.name(), value);
          changes.remove(knob.name(), starting.get(knob.name()));
          if (tried.containsKey(changes)) {
            continue;
          }
          // Without one rival, the time spent so far would have shown nothing.
          if (tried.size() == 1 || timeLeft.getAsBoolean()) {
            challenge(changes);
          } else {
            cutShort = true;
            if (tried.keySet().stream().noneMatch(it -> value.equals(it.get(knob.name())))
                && !value.equals(starting.get(knob.name()))) {
              untried.add(knob.name() + "=" + value);
            }
          }
        }
      }
    } while (!best.equals(before));
    return best;
  }

  /** Whether the time ran out while there was something left to try. */
  boolean cutShort() {
    return cutShort;
  }

  /** The values that were in no trial at all. */
  List<String> untried() {
    return List.copyOf(untried);
  }

  List<Candidate> candidates() {
    return List.copyOf(tried.values());
  }

  private void challenge(Map<String, String> changes) {
    Candidate challenger = trial.apply(changes, best);
    if (beatsBest(challenger)) {
      challenger = trial.apply(changes, challenger);
      best = beatsBest(challenger) ? challenger : best;
    }
    tried.put(changes, challenger);
  }

  private boolean beatsBest(Candidate challenger) {
    Optional<Double> theirs = challenger.figure(goal);
    Optional<Double> ours = best.figure(goal);
    if (challenger.unfit() != null || theirs.isEmpty()) {
      return false;
    }
    if (best.unfit() != null || ours.isEmpty()) {
      return true;
    }
    return (goal.higherIsBetter() ? theirs.get() / ours.get() : ours.get() / theirs.get()) > MARGIN;
  }
}
