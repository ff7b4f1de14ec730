package io.mqlab.result.study;

import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import io.mqlab.result.compare.Change;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code tune.json}.
 *
 * @param referencePerSecond the rate at which latency and bytes were measured
 * @param candidates in the order tried; the first has the starting settings
 * @param untried the values, as {@code name=value}, that the search had no time for
 * @param recommended the changes to make; empty if nothing was shown to be better
 * @param verified the verdict of {@code verify} on the recommended settings, if it was run
 */
@Result.Stored(file = "tune.json")
public record TuneResult(
    int format,
    Verdict verdict,
    String reason,
    Goal goal,
    double referencePerSecond,
    List<Candidate> candidates,
    @Nullable List<String> untried,
    @Nullable Confirmation confirmation,
    Map<String, String> recommended,
    @Nullable Verdict verified)
    implements Result {

  /** What is to be made better. */
  public enum Goal {
    THROUGHPUT,
    LATENCY,
    BYTES;

    public boolean higherIsBetter() {
      return this == THROUGHPUT;
    }

    public String format(double figure) {
      return switch (this) {
        case THROUGHPUT -> Words.rate(figure);
        case LATENCY -> "a p99 of " + Words.latency(figure);
        case BYTES -> Words.bytes(figure) + " a message";
      };
    }

    @Override
    public String toString() {
      return Names.of(this);
    }
  }

  /**
   * Some settings, as one short trial found them.
   *
   * @param changes from the starting settings
   * @param deliveredPerSecond flat out
   * @param p99Ms end to end
   * @param unfit why it cannot be chosen, whatever its figures
   */
  public record Candidate(
      Map<String, String> changes,
      @Nullable Double deliveredPerSecond,
      @Nullable Double p99Ms,
      @Nullable Double wireBytesPerMessage,
      @Nullable String unfit) {

    public Optional<Double> figure(Goal goal) {
      return Optional.ofNullable(
          switch (goal) {
            case THROUGHPUT -> deliveredPerSecond;
            case LATENCY -> p99Ms;
            case BYTES -> wireBytesPerMessage;
          });
    }

    public String label() {
      return changes.isEmpty()
          ? "the starting settings"
          : changes.entrySet().stream().map(Object::toString).collect(Collectors.joining(", "));
    }
  }

  /** The search's winner against the starting settings, in fresh interleaved runs. */
  public record Confirmation(
      Map<String, String> changes, List<Double> start, List<Double> winner, Change change) {}
}
