package io.mqlab.result.study;

import io.mqlab.api.Names;
import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import io.mqlab.result.run.Percentiles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The contents of {@code catalog.json}: what running entries of the catalogue showed. */
@Result.Stored(file = "catalog.json")
public record CatalogResult(int format, Verdict verdict, String reason, List<Entry> entries)
    implements Result {

  @Override
  public boolean couldRun() {
    return entries.stream().anyMatch(it -> it.outcome() != Outcome.NOT_RUN);
  }

  /** How an entry came out. */
  public enum Outcome {
    /** The failure showed in at least four seeds of five, and the fix held in all. */
    CONFIRMED,
    FIX_FAILED,
    INCONCLUSIVE,
    /** This machine cannot run it, which counts neither for it nor against it. */
    NOT_RUN;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }

  /**
   * One entry.
   *
   * @param fix the changes, as {@code key=value}
   * @param bug its report and releases, if it is one
   */
  public record Entry(
      String name,
      String title,
      String mechanism,
      List<String> fix,
      @Nullable String bug,
      Outcome outcome,
      String reason,
      Side unsafe,
      Side fixed) {}

  /**
   * An entry with or without its fix. The figures are from runs with no faults.
   *
   * @param deliveredPerSecond flat out
   * @param latency end to end, at {@code latencyAtPerSecond}
   */
  public record Side(
      List<Trial> trials,
      @Nullable Double deliveredPerSecond,
      @Nullable Percentiles latency,
      @Nullable Double latencyAtPerSecond) {

    public long asExpected() {
      return trials.stream().filter(Trial::asExpected).count();
    }
  }

  /**
   * One run under the entry's faults.
   *
   * @param folder relative to the catalogue's
   * @param anomalies the critical findings, in brief
   */
  public record Trial(
      long seed,
      String folder,
      Verdict verdict,
      boolean asExpected,
      List<String> anomalies,
      String reason) {}
}
