package io.mqlab.study.stress;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.judge.Bottlenecks;
import io.mqlab.engine.workload.queue.LoadControl;
import io.mqlab.result.run.Bottleneck;
import io.mqlab.result.run.StressResult;
import io.mqlab.study.stress.StepTrial.MeasuredStep;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Doubles the rate until it fails, narrows down in short steps, confirms in long ones, and then
 * overloads. Short steps only point the way: buffers, caches and quotas all forgive a short burst.
 */
public final class Stress {
  private static final int CONFIRMING_STEPS_LONG = 6;
  private static final int OVERLOAD_STEPS_LONG = 3;
  // Long enough, at the default step, for Kafka's quota window to forget the step that failed.
  private static final int REST_STEPS_LONG = 2;
  private static final double NARROW_ENOUGH = 1.2;
  private static final double CONFIRMED_ENOUGH = 1.04;
  private static final double STRIDE = 1.25;
  private static final int MOST_CONFIRMATIONS = 12;
  // Only for the estimate of the time left.
  private static final int USUAL_CONFIRMATIONS = 4;
  private static final int USUAL_SHORT_STEPS = 6;
  private static final int MOST_RETRIALS = 2;
  private static final double LOWEST_RATE = 10;
  private static final double LOWEST_APP_RATE = 1;
  private static final double HIGHEST_RATE = 1e9;

  private final Scenario scenario;
  private final LoadControl load;
  private final StepTrial trial;
  private final Duration stepLength;
  private final List<MeasuredStep> tried = new ArrayList<>();
  private boolean ended;
  private int retrials;

  private Stress(Scenario scenario, LoadControl load) {
    this.scenario = scenario;
    this.load = load;
    this.trial = new StepTrial(scenario, load);
    this.stepLength = scenario.load().duration().orElseThrow();
  }

  /** The scenario's rate is the first step's, and its duration the length of a short step. */
  public static StressResult search(Scenario scenario, LoadControl load) {
    return new Stress(scenario, load).search();
  }

  private StressResult search() {
    ended = !load.runFor(scenario.load().warmup());
    OptionalDouble promising = raise();
    promising.ifPresent(rate -> confirm(narrow(rate)));
    retryContradicted();
    Optional<StressResult.Overload> overload = overload();
    // After a crash or with a backlog left, further steps would measure another system.
    while (overload.filter(it -> it.recoveryMs() != null && it.restarted().isEmpty()).isPresent()
        && retryContradicted()) {
      overload = overload();
    }
    return result(overload);
  }

  /** Tries again a rate whose failure another step speaks against. Says if the answer moved. */
  private boolean retryContradicted() {
    Optional<MeasuredStep> before = bestConfirmed();
    for (; retrials < MOST_RETRIALS && !ended && before.isPresent(); retrials++) {
      StressResult soFar = result(Optional.empty());
      Optional<StressResult.Step> doubted = soFar.contradicted();
      if (doubted.isEmpty()) {
        break;
      }
      load.note("Trying again: " + soFar.contradiction().orElseThrow());
      confirm(doubted.get().offeredPerSecond());
    }
    return !bestConfirmed().equals(before);
  }

  private StressResult result(Optional<StressResult.Overload> overload) {
    Optional<MeasuredStep> best = bestConfirmed();
    Optional<MeasuredStep> beyond = lowestRefutedAbove(best.map(MeasuredStep::rate).orElse(0.0));
    return new StressResult(
        best.map(MeasuredStep::rate).orElse(null),
        beyond.map(MeasuredStep::rate).orElse(null),
        beyond.map(this::bottleneck).orElse(null),
        steps(),
        overload.orElse(null));
  }

  /**
   * Returns a rate that held while its double did not. If the first fails, it goes down instead.
   */
  private OptionalDouble raise() {
    double rate = scenario.load().ratePerSecond().orElseThrow();
    boolean held = holds(StressResult.Purpose.RAISE, rate, 1);
    if (held) {
      while (rate * 2 <= HIGHEST_RATE && holdsOnASecondTry(rate * 2)) {
        rate *= 2;
      }
    }
    double lowest = scenario.app().isPresent() ? LOWEST_APP_RATE : LOWEST_RATE;
    while (!held && !ended && rate / 2 >= lowest) {
      rate /= 2;
      held = holds(StressResult.Purpose.RAISE, rate, 1);
    }
    return held ? OptionalDouble.of(rate) : OptionalDouble.empty();
  }

  /** A JVM that meets a new rate stalls to compile and to grow, which must not end the climb. */
  private boolean holdsOnASecondTry(double rate) {
    if (holds(StressResult.Purpose.RAISE, rate, 1)) {
      return true;
    }
    boolean keptUp = !ended && tried.get(tried.size() - 1).step().sentPerSecond() >= 0.9 * rate;
    return keptUp && holds(StressResult.Purpose.RAISE, rate, 1);
  }

  private double narrow(double low) {
    double high = low * 2;
    while (!ended && high / low > NARROW_ENOUGH) {
      double middle = between(low, high);
      if (holds(StressResult.Purpose.NARROW, middle, 1)) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Both ends of the answer rest on long steps: a short one may have failed for a hiccup. */
  private void confirm(double first) {
    double rate = first;
    for (int step = 0;
        step < MOST_CONFIRMATIONS && !ended && rate >= 1 && rate <= HIGHEST_RATE;
        step++) {
      holds(StressResult.Purpose.CONFIRM, rate, CONFIRMING_STEPS_LONG);
      Optional<Double> low = bestConfirmed().map(MeasuredStep::rate);
      Optional<Double> high = low.flatMap(this::lowestRefutedAbove).map(MeasuredStep::rate);
      if (low.isEmpty()) {
        rate = rounded(rate / STRIDE);
      } else if (high.isEmpty()) {
        // Every step so far has held, so the strides lengthen.
        rate = rounded(low.get() * Math.min(2, Math.pow(STRIDE, step + 1)));
      } else if (high.get() / low.get() > CONFIRMED_ENOUGH) {
        rate = between(low.get(), high.get());
      } else {
        return;
      }
    }
  }

  private Optional<StressResult.Overload> overload() {
    Optional<MeasuredStep> best = bestConfirmed();
    if (ended || best.isEmpty()) {
      return Optional.empty();
    }
    StressResult.Step confirmed = best.get().step();
    double failedRate = lowestRefutedAbove(best.get().rate()).orElse(best.get()).rate();
    load.note("Overloading with " + Words.rate(2 * failedRate));
    Optional<MeasuredStep> step =
        trial.run(
            StressResult.Purpose.OVERLOAD,
            2 * failedRate,
            stepLength.multipliedBy(OVERLOAD_STEPS_LONG));
    step.ifPresent(tried::add);
    List<String> restarted = tried.stream().flatMap(it -> it.restarted().stream()).toList();
    return step.flatMap(it -> OverloadTrial.after(it, confirmed, restarted, scenario, load));
  }

  private boolean holds(StressResult.Purpose purpose, double rate, int stepsLong) {
    long confirmed =
        tried.stream().filter(it -> it.step().purpose() == StressResult.Purpose.CONFIRM).count();
    long toConfirm = Math.max(1, USUAL_CONFIRMATIONS - confirmed);
    load.timeLeft(
        stepLength.multipliedBy(
            (purpose == StressResult.Purpose.CONFIRM ? 0 : USUAL_SHORT_STEPS)
                + toConfirm * (CONFIRMING_STEPS_LONG + REST_STEPS_LONG)
                + 2 * OVERLOAD_STEPS_LONG));
    Optional<MeasuredStep> outcome =
        ended ? Optional.empty() : trial.run(purpose, rate, stepLength.multipliedBy(stepsLong));
    if (outcome.isEmpty()) {
      ended = true;
      return false;
    }
    tried.add(outcome.get());
    StressResult.Step step = outcome.get().step();
    String ending = Objects.requireNonNullElse(step.failure(), "held");
    load.note(Words.rate(rate) + " for " + Words.seconds(step.lengthMs()) + ": " + ending);
    if (!outcome.get().held()) {
      ended = !load.runFor(stepLength.multipliedBy(REST_STEPS_LONG));
    }
    return outcome.get().held();
  }

  /**
   * The step just beyond the limit shows it faintly, so the overload speaks where that one cannot.
   */
  private Bottleneck bottleneck(MeasuredStep beyond) {
    int cores = Runtime.getRuntime().availableProcessors();
    boolean shared = scenario.sharesMachine();
    List<Bottleneck> seen =
        tried.stream()
            .filter(it -> !it.held() && it.rate() >= beyond.rate())
            .sorted(Comparator.comparingDouble(MeasuredStep::rate))
            .map(it -> Bottlenecks.in(it.readings(), cores, shared, it.onlyConsumersLagged()))
            .toList();
    boolean onlyLatency = String.valueOf(beyond.step().failure()).endsWith("was missed");
    Stream<Bottleneck> eligible = onlyLatency ? seen.stream().limit(1) : seen.stream();
    return eligible
        .filter(it -> it.resource() != Bottleneck.Resource.UNKNOWN)
        .findFirst()
        .orElse(seen.get(0));
  }

  private Optional<MeasuredStep> bestConfirmed() {
    return tried.stream()
        .filter(it -> it.held() && it.step().purpose() == StressResult.Purpose.CONFIRM)
        .max(Comparator.comparingDouble(MeasuredStep::rate));
  }

  private Optional<MeasuredStep> lowestRefutedAbove(double rate) {
    List<StressResult.Step> failures =
        new StressResult(null, null, null, steps(), null).standingFailures();
    return tried.stream()
        .filter(it -> it.rate() > rate && failures.contains(it.step()))
        .min(Comparator.comparingDouble(MeasuredStep::rate));
  }

  private List<StressResult.Step> steps() {
    return tried.stream().map(MeasuredStep::step).toList();
  }

  private static double between(double low, double high) {
    return rounded(Math.sqrt(low * high));
  }

  private static double rounded(double rate) {
    return BigDecimal.valueOf(rate).round(new MathContext(3)).doubleValue();
  }
}
