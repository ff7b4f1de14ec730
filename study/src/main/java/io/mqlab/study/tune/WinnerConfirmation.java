package io.mqlab.study.tune;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Range;
import io.mqlab.result.study.TuneResult.Candidate;
import io.mqlab.result.study.TuneResult.Confirmation;
import io.mqlab.result.study.TuneResult.Goal;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.compare.Statistics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Puts the search's winner to the test of fresh runs. The search's own figures decide nothing. */
final class WinnerConfirmation {
  private static final Duration REPEAT_TIME = Duration.ofSeconds(3);
  private static final Duration LIMIT_TIME = Duration.ofSeconds(6);
  private static final int FEWEST_REPEATS = 3;
  private static final int MOST_REPEATS = 8;

  /** Whether the search's winner is to be recommended, and why. */
  record Decision(
      Verdict verdict, boolean adopt, String reason, Optional<Confirmation> confirmation) {}

  private final StudyRunner study;
  private final TrialRunner runner;
  private final Goal goal;
  private final boolean hasLimits;
  private final Supplier<Optional<String>> obstacle;

  private Optional<Confirmation> confirmation = Optional.empty();

  WinnerConfirmation(
      StudyRunner study,
      TrialRunner runner,
      Goal goal,
      boolean hasLimits,
      Supplier<Optional<String>> obstacle) {
    this.study = study;
    this.runner = runner;
    this.goal = goal;
    this.hasLimits = hasLimits;
    this.obstacle = obstacle;
  }

  /** The first of the candidates is the start. */
  Decision decide(List<Candidate> candidates, Candidate winner, Deadline end) {
    try {
      if (obstacle.get().isEmpty()) {
        Decision decision =
            winner.changes().isEmpty()
                ? aboutTheStart(candidates)
                : about(winner, candidates.get(0), end);
        if (obstacle.get().isEmpty()) {
          return decision;
        }
      }
    } catch (MqlabException e) {
      return undecided("Nothing is confirmed, since a run could not be done: " + e.getMessage());
    }
    return undecided(
        "Nothing is confirmed, since the search ended early: " + obstacle.get().orElseThrow());
  }

  private Decision aboutTheStart(List<Candidate> candidates) {
    long rivals = candidates.stream().skip(1).filter(it -> it.figure(goal).isPresent()).count();
    if (rivals == 0) {
      return undecided("No other settings could be measured. Give a longer --budget.");
    }
    Candidate start = candidates.get(0);
    if (start.unfit() == null) {
      return say(
          Verdict.PASS,
          false,
          "None of %s is better for %s%s than the starting settings. Keep them."
              .formatted(Words.count(rivals, "other candidate"), goal, at()));
    }
    CheckResult held = runner.holdsLimits(start, LIMIT_TIME);
    return held.verdict() == Verdict.FAIL
        ? say(
            Verdict.FAIL,
            false,
            "No candidate held up%s. With the starting settings: %s"
                .formatted(atReference(), held.explanation()))
        : undecided("No candidate had a sound trial. With the starting settings: " + start.unfit());
  }

  private Decision about(Candidate winner, Candidate start, Deadline end) {
    confirmation = confirm(start, winner, end);
    if (hasLimits || start.unfit() != null) {
      CheckResult held = runner.holdsLimits(winner, LIMIT_TIME);
      if (held.verdict() != Verdict.PASS) {
        return undecided(
            "The search's winner (%s) did not hold up in a longer run: %s"
                .formatted(winner.label(), held.explanation()));
      }
    }
    String figures = confirmation.map(it -> describe(winner, it) + " ").orElse("");
    if (confirmation.filter(it -> it.change().outcome() == Change.Outcome.BETTER).isPresent()) {
      String advice = hasLimits ? "It holds the limits" + atReference() + "." : "Use it.";
      return say(Verdict.PASS, true, figures + advice);
    }
    if (start.unfit() != null) {
      CheckResult held = runner.holdsLimits(start, LIMIT_TIME);
      if (held.verdict() == Verdict.FAIL) {
        return say(
            Verdict.PASS,
            true,
            "%sUse %s, which holds up%s where the starting settings do not: %s"
                .formatted(figures, winner.label(), atReference(), held.explanation()));
      }
    }
    String noGain = "That does not show a gain, so keep the starting settings.";
    String unsound = "A run that was to confirm %s was not sound, so nothing is confirmed.";
    return confirmation.isPresent()
        ? say(Verdict.PASS, false, figures + noGain)
        : undecided(unsound.formatted(winner.label()));
  }

  /**
   * The number of pairs follows from the time alone, since stopping at a good figure would cheat.
   */
  private Optional<Confirmation> confirm(Candidate first, Candidate winner, Deadline end) {
    study.progress().begin("Confirming against the starting settings: " + winner.label());
    List<Double> before = new ArrayList<>();
    List<Double> after = new ArrayList<>();
    Duration pairTime = Duration.ZERO;
    for (int pair = 0;
        pair < FEWEST_REPEATS || (pair < MOST_REPEATS && end.remaining().compareTo(pairTime) > 0);
        pair++) {
      long began = Clock.SYSTEM.nanos();
      for (boolean ofWinner : List.of(pair % 2 == 1, pair % 2 == 0)) {
        Optional<Double> figure =
            study.isInterrupted()
                ? Optional.empty()
                : runner.repeat(ofWinner ? winner : first, REPEAT_TIME);
        if (figure.isEmpty()) {
          return Optional.empty();
        }
        (ofWinner ? after : before).add(figure.get());
      }
      pairTime = Duration.ofNanos(Clock.SYSTEM.nanos() - began);
    }
    return Optional.of(
        new Confirmation(
            winner.changes(),
            before,
            after,
            Statistics.change(before, after, Statistics.ERROR_RATE, 1, goal.higherIsBetter(), 0)));
  }

  private String describe(Candidate winner, Confirmation confirmed) {
    Range interval = Objects.requireNonNull(confirmed.change().interval());
    return String.format(
        Locale.ROOT,
        "%s gave %s%s, against %s with the starting settings: %.2f times as much (95%% interval"
            + " %.2f to %.2f, over %d runs of each).",
        winner.label(),
        goal.format(Statistics.mean(confirmed.winner())),
        at(),
        goal.format(Statistics.mean(confirmed.start())),
        1 + confirmed.change().share(),
        1 + interval.low(),
        1 + interval.high(),
        confirmed.winner().size());
  }

  private String at() {
    return goal == Goal.THROUGHPUT ? "" : atReference();
  }

  private String atReference() {
    return " at " + Words.rate(runner.referenceRate());
  }

  private Decision undecided(String sentence) {
    return say(Verdict.UNKNOWN, false, sentence);
  }

  private Decision say(Verdict verdict, boolean adopt, String sentence) {
    return new Decision(
        verdict, adopt, sentence.endsWith(".") ? sentence : sentence + ".", confirmation);
  }
}
