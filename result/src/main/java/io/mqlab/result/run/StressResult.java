package io.mqlab.result.run;

import io.mqlab.api.Names;
import io.mqlab.api.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The search for the highest sustainable rate, and what happened beyond it.
 *
 * @param sustainablePerSecond the highest rate that held for a long step; null if none did
 * @param unsustainablePerSecond the lowest rate above that which did not hold
 * @param bottleneck what gave way at that rate
 */
public record StressResult(
    @Nullable Double sustainablePerSecond,
    @Nullable Double unsustainablePerSecond,
    @Nullable Bottleneck bottleneck,
    List<Step> steps,
    @Nullable Overload overload) {

  public static final String BACKLOG_GREW = "the backlog grew";

  /** How the search's own steps speak against its answer, which is then not established. */
  public Optional<String> contradiction() {
    if (sustainablePerSecond == null) {
      return Optional.empty();
    }
    Optional<Step> failed = contradicted();
    if (failed.isPresent()) {
      Step other = refutation(failed.get()).orElseThrow();
      return Optional.of(
          "%s did not hold (%s), yet %s for %s"
              .formatted(
                  Words.rate(failed.get().offeredPerSecond()),
                  failed.get().failure(),
                  other.failure() == null
                      ? Words.rate(other.offeredPerSecond()) + " held"
                      : "the system carried " + Words.rate(other.carriedPerSecond()),
                  Words.seconds(other.lengthMs())));
    }
    if (unsustainablePerSecond != null
        && overload != null
        && overload.response() == Response.KEPT_UP) {
      return Optional.of(
          "%s did not hold, yet the system kept up with %s"
              .formatted(
                  Words.rate(unsustainablePerSecond), Words.rate(overload.offeredPerSecond())));
    }
    return Optional.empty();
  }

  /** The lowest long step, up to the limit, whose failure another step speaks against. */
  public Optional<Step> contradicted() {
    Map<Double, Step> lastByRate = new TreeMap<>();
    standingFailures().forEach(step -> lastByRate.put(step.offeredPerSecond(), step));
    return lastByRate.values().stream()
        .filter(
            step ->
                unsustainablePerSecond == null || step.offeredPerSecond() <= unsustainablePerSecond)
        .filter(step -> refutation(step).isPresent())
        .findFirst();
  }

  /** The long steps that failed, and whose rate held when it was tried again. */
  public List<Step> overturned() {
    return longSteps().filter(step -> step.failure() != null && retrial(step).isPresent()).toList();
  }

  /**
   * Once a failure is overturned, those before it may be of the same bad spell, and bound nothing.
   */
  public List<Step> standingFailures() {
    long sinceMs =
        overturned().stream()
            .flatMap(step -> retrial(step).stream())
            .mapToLong(Step::startMs)
            .max()
            .orElse(Long.MIN_VALUE);
    return longSteps().filter(step -> step.failure() != null && step.startMs() > sinceMs).toList();
  }

  private Optional<Step> retrial(Step failed) {
    return longSteps()
        .filter(step -> step.failure() == null && step.startMs() > failed.startMs())
        .filter(step -> step.offeredPerSecond() == failed.offeredPerSecond())
        .findFirst();
  }

  private Stream<Step> longSteps() {
    return steps.stream().filter(step -> step.purpose() == Purpose.CONFIRM);
  }

  private Optional<Step> refutation(Step failed) {
    // A step that was ended early may have begun with its credit spent, so its plan counts.
    long plannedMs = longSteps().mapToLong(Step::lengthMs).max().orElseThrow();
    return steps.stream()
        .filter(other -> other.refutes(failed, plannedMs))
        .max(Comparator.comparingDouble(Step::carriedPerSecond));
  }

  /** Why a rate was tried. Only a confirming step, which is long, can establish one. */
  public enum Purpose {
    RAISE,
    NARROW,
    CONFIRM,
    OVERLOAD;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }

  /**
   * One rate, held for a while.
   *
   * @param receivedPerSecond by each group
   * @param failure why the rate did not hold; null if it did
   */
  public record Step(
      Purpose purpose,
      long startMs,
      long endMs,
      double offeredPerSecond,
      double sentPerSecond,
      @Nullable Double receivedPerSecond,
      Latencies latency,
      @Nullable String failure) {
    private static final double NEARLY_AS_MANY = 0.9;
    private static final double CLEARLY_FASTER = 1.1;

    /**
     * A buffer or a quota's credit may forgive a higher rate for a short time, but only if that
     * makes fewer messages in all. A step that failed itself still shows what can be carried.
     */
    private boolean refutes(Step failed, long plannedMs) {
      boolean faster =
          failure == null
              ? offeredPerSecond > failed.offeredPerSecond
              : BACKLOG_GREW.equals(failed.failure)
                  && carriedPerSecond() >= CLEARLY_FASTER * failed.offeredPerSecond;
      return faster
          && carriedPerSecond() * (double) lengthMs()
              >= NEARLY_AS_MANY * failed.offeredPerSecond * (double) plannedMs;
    }

    public long lengthMs() {
      return endMs - startMs;
    }

    private double carriedPerSecond() {
      return Math.min(sentPerSecond, Objects.requireNonNullElse(receivedPerSecond, sentPerSecond));
    }
  }

  /** How the system met more load than it could take. Worst last. */
  public enum Response {
    KEPT_UP,
    SLOWED,
    REFUSED,
    HUNG,
    CRASHED;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }

  /**
   * Deliberate overload, and the return from it.
   *
   * @param restarted nodes that crashed at any time in the run, and were started again
   * @param recoveryMs from the back-off until the backlog was gone; null if it never was
   */
  public record Overload(
      double offeredPerSecond,
      Response response,
      String evidence,
      List<String> restarted,
      double backOffPerSecond,
      @Nullable Long recoveryMs) {}
}
