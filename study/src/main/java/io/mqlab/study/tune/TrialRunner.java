package io.mqlab.study.tune;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.engine.run.SharedCluster;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.TuneResult.Candidate;
import io.mqlab.result.study.TuneResult.Goal;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.StudyRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Measures settings in short benchmarks, each on fresh topics, and each with every message
 * accounted for.
 */
final class TrialRunner {
  static final Duration USUAL = Duration.ofSeconds(2);
  private static final Duration WARM_UP = Duration.ofSeconds(15);
  private static final double MOST_REFERENCE_RATE = 10_000;
  // A p99 of fewer messages is one message's luck.
  private static final int FEWEST_MESSAGES = 200;

  private static final int FEWEST_TRIALS = 15;

  private final StudyRunner study;
  private final SharedCluster cluster;
  private final ScenarioDraft start;
  private final Goal goal;
  private final int groups;
  private final Map<Map<String, String>, Double> latestRates = new HashMap<>();
  private double referenceRate;
  private Map<String, String> startingValues = Map.of();
  private int runs;

  TrialRunner(StudyRunner study, SharedCluster cluster, ScenarioDraft start, Goal goal) {
    this.study = study;
    this.groups = study.resolve(start).scenario().load().groups();
    this.cluster = cluster;
    this.start = start;
    this.goal = goal;
  }

  double referenceRate() {
    return referenceRate;
  }

  /** The settings and options in force at the start, by the names that knobs have. */
  Map<String, String> startingValues() {
    return startingValues;
  }

  /**
   * Warms both sides up, on loads that grow until they last long enough, and measures the start.
   */
  Candidate warmUp(OptionalDouble givenRate, Duration budget) {
    Duration length = Collections.min(List.of(WARM_UP, budget.dividedBy(10)));
    Deadline warm = Clock.SYSTEM.after(length);
    double rate = FEWEST_MESSAGES;
    for (int round = 0; round < 2 || !warm.passed(); round++) {
      RunResult result = fullLength(Map.of(), rate, USUAL);
      Double delivered = delivered(result);
      if (result.verdict() != Verdict.PASS || delivered == null) {
        throw new CannotRunException(
            "the starting settings gave nothing to improve on. " + result.reason());
      }
      rate = delivered;
      startingValues = new HashMap<>();
      result
          .settings()
          .forEach((name, value) -> startingValues.put(name.replaceFirst("^run\\.", ""), value));
    }
    referenceRate = givenRate.orElse(Math.ceil(Math.min(MOST_REFERENCE_RATE, rate / 4)));
    if (FEWEST_TRIALS * FEWEST_MESSAGES / referenceRate > (double) budget.toSeconds()) {
      throw new BadInputException(
          "at %s a trial of %s messages takes too long for the budget. Raise --rate or --budget."
              .formatted(Words.rate(referenceRate), FEWEST_MESSAGES));
    }
    return measure(Map.of(), new Candidate(Map.of(), rate, null, null, null));
  }

  /**
   * A load of the size that the rival delivers in the usual time. One that takes far longer is
   * dropped.
   */
  Candidate measure(Map<String, String> changes, Candidate rival) {
    study.progress().phase("Trying " + new Candidate(changes, null, null, null, null).label());
    Candidate candidate;
    try {
      RunResult paced = run(paced(changes, goal == Goal.THROUGHPUT ? USUAL.dividedBy(2) : USUAL));
      double expected = Objects.requireNonNullElse(rival.deliveredPerSecond(), referenceRate);
      RunResult flatOut =
          run(flatOut(changes, expected, goal == Goal.THROUGHPUT ? USUAL : USUAL.dividedBy(2)));
      boolean flatOutCounts = goal == Goal.THROUGHPUT || flatOut.verdict() == Verdict.FAIL;
      Optional<String> flaw = flaw(paced).or(() -> flaw(flatOut).filter(any -> flatOutCounts));
      candidate = candidate(changes, flatOut, paced, flaw.orElse(null));
    } catch (MqlabException e) {
      candidate = new Candidate(changes, null, null, null, String.valueOf(e.getMessage()));
    }
    study.note(
        candidate.label()
            + ": "
            + candidate.figure(goal).map(goal::format).orElse("not measured")
            + (candidate.unfit() == null ? "" : "; dropped: " + candidate.unfit()));
    return candidate;
  }

  /** The goal's figure from one longer run; empty if the run has a flaw. */
  Optional<Double> repeat(Candidate candidate, Duration length) {
    double expected =
        latestRates.getOrDefault(
            candidate.changes(),
            Objects.requireNonNullElse(candidate.deliveredPerSecond(), referenceRate));
    RunResult result =
        goal == Goal.THROUGHPUT
            ? fullLength(candidate.changes(), expected, length)
            : run(paced(candidate.changes(), length).without(Option.SLO));
    return candidate(Map.of(), result, result, null)
        .figure(goal)
        .filter(figure -> figure > 0 && flaw(result).isEmpty());
  }

  /** Whether these settings hold the reference rate and the limits, in one longer run. */
  CheckResult holdsLimits(Candidate candidate, Duration length) {
    return judge(run(paced(candidate.changes(), length)));
  }

  /** A run that the search would drop does not pass here either. */
  static CheckResult judge(RunResult result) {
    Optional<String> flaw = flaw(result);
    Verdict verdict =
        fellBehind(result)
            ? Verdict.FAIL
            : result.verdict().and(flaw.isPresent() ? Verdict.UNKNOWN : Verdict.PASS);
    return new CheckResult(verdict, flaw.orElse(""), Map.of());
  }

  static ScenarioDraft changed(ScenarioDraft draft, Map<String, String> changes) {
    return draft.overriddenBy(ScenarioDraft.EMPTY.withAll(changes, "tune"));
  }

  /**
   * By count, and timed to the last delivery, so that filling a buffer or a queue gains nothing.
   */
  private ScenarioDraft flatOut(Map<String, String> changes, double expectedRate, Duration length) {
    long messages =
        Math.max(FEWEST_MESSAGES, (long) (expectedRate * (double) length.toMillis() / 1000));
    return changed(start, changes)
        .without(Option.SLO)
        .with(Option.RATE, "max")
        .with(Option.MESSAGES, String.valueOf(messages))
        .with(Option.WARMUP, "0s")
        .with(Option.DURATION, length.multipliedBy(2).toMillis() + "ms")
        .with(Option.DRAIN_TIMEOUT, length.plusSeconds(1).toMillis() + "ms");
  }

  private ScenarioDraft paced(Map<String, String> changes, Duration length) {
    long millis = Math.max(length.toMillis(), (long) (FEWEST_MESSAGES * 1000 / referenceRate));
    return changed(start, changes)
        .with(Option.RATE, String.format(Locale.ROOT, "%.2f", referenceRate))
        .with(Option.WARMUP, "300ms")
        .with(Option.DURATION, millis + "ms")
        .with(Option.DRAIN_TIMEOUT, "5s");
  }

  /**
   * A run that proves far shorter than meant is done again, larger. Its clients' start would count
   * for too much, and a slow side's low figure would make its next run smaller still.
   */
  private RunResult fullLength(Map<String, String> changes, double expectedRate, Duration length) {
    RunResult result =
        run(flatOut(changes, expectedRate, length).with(Option.DRAIN_TIMEOUT, "60s"));
    Double rate = delivered(result);
    if (rate == null || result.verdict() != Verdict.PASS) {
      return result;
    }
    latestRates.put(changes, rate);
    return rate > 1.5 * expectedRate ? fullLength(changes, rate, length) : result;
  }

  private Candidate candidate(
      Map<String, String> changes, RunResult flatOut, RunResult paced, @Nullable String unfit) {
    Percentiles latency = paced.latency().endToEnd();
    Double p99Ms = latency == null ? null : latency.p99Ms();
    return new Candidate(
        changes, delivered(flatOut), p99Ms, paced.throughput().wireBytesPerMessage(), unfit);
  }

  /** To each group. */
  private @Nullable Double delivered(RunResult result) {
    Double all = result.throughput().receivedPerSecond();
    return all == null ? null : all / groups;
  }

  private static Optional<String> flaw(RunResult result) {
    if (result.verdict() == Verdict.FAIL) {
      return Optional.of(result.reason());
    }
    if (result.verdict() == Verdict.UNKNOWN) {
      return Optional.of(
          Objects.equals(result.messages().unread(), 0L)
              ? result.reason()
              : "too slow to finish the trial");
    }
    if (fellBehind(result)) {
      return Optional.of("it did not keep up with the rate");
    }
    // Sends that fail, and payloads that repeat within a batch, both make a run look fast.
    return result.findings().stream()
        .filter(it -> Set.of("unacknowledged-sends", "payloads-repeat").contains(it.rule()))
        .map(Finding::evidence)
        .findFirst();
  }

  private static boolean fellBehind(RunResult result) {
    Double target = result.throughput().targetPerSecond();
    Double sent = result.throughput().sentPerSecond();
    return result.verdict() == Verdict.PASS
        && target != null
        && (sent == null || sent < 0.8 * target);
  }

  private RunResult run(ScenarioDraft draft) {
    Path folder =
        study.folder().path().resolve("trials").resolve(String.format(Locale.ROOT, "%03d", ++runs));
    return cluster.run(study.resolve(draft).into(folder)).readResult();
  }
}
