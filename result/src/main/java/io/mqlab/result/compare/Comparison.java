package io.mqlab.result.compare;

import io.mqlab.api.Names;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code comparison.json}.
 *
 * @param threshold the share by which a figure must be worse to be a regression
 * @param decidingChanges how many changes share the 5% chance that any interval is wrong
 */
@Result.Stored(file = "comparison.json")
public record Comparison(
    int format,
    Kind kind,
    Verdict verdict,
    String reason,
    String name,
    @Nullable String varied,
    double threshold,
    int decidingChanges,
    List<Case> cases,
    List<Finding> findings)
    implements Result {

  /** What the verdict is about. */
  public enum Kind {
    /** Whether every run passed. A slower variant is no failure. */
    SERIES,
    /** Whether a later side is a regression from the first. */
    COMPARISON;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }

  /** One scenario. Its rows and differences have an entry for each side; the first is the base. */
  public record Case(String name, List<Side> sides, List<Row> rows, List<Difference> differences) {}

  /**
   * The repeats of one variant, or of the base or the new.
   *
   * @param safety absent unless the runs are of verify, or had faults
   * @param promise what an acknowledgement promised, if the settings tell
   */
  public record Side(
      String label, List<Run> runs, @Nullable Safety safety, @Nullable String promise) {
    public List<Run> counted() {
      return runs.stream().filter(run -> run.leftOut() == null).toList();
    }
  }

  /**
   * A run.
   *
   * @param folder relative to the folder that holds the comparison
   * @param verdict absent if the run left no result
   * @param leftOut why it is in none of the figures
   */
  public record Run(String folder, @Nullable Verdict verdict, @Nullable String leftOut) {}

  /**
   * A metric on every side.
   *
   * @param caveat why it says nothing of the broker, and so cannot decide
   */
  public record Row(
      Metric metric, boolean decides, @Nullable String caveat, List<Estimate> estimates) {}

  /** A setting, or a fact of the environment, that is not the same on every side. */
  public record Difference(String name, About about, List<String> values) {}

  /** What a difference is about. */
  public enum About {
    LOAD,
    SETTING,
    ENVIRONMENT;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
