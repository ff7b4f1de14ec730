package io.mqlab.result.compare;

import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a trend's {@code result.json}.
 *
 * @param threshold the least change that is marked
 * @param lines the one with the newest run first
 */
@Result.Stored(mode = TrendResult.MODE)
public record TrendResult(
    int format,
    String mode,
    Verdict verdict,
    String reason,
    String name,
    double threshold,
    List<Line> lines,
    List<Finding> findings)
    implements Result {

  public static final String MODE = "trend";

  /**
   * Like runs, oldest first.
   *
   * @param apart what sets them apart from the other lines
   */
  public record Line(
      String name, Map<String, String> apart, List<Run> runs, List<Figure> figures) {}

  /**
   * A run.
   *
   * @param folder relative to the folder that holds the trend
   * @param leftOut why it is in none of the figures
   */
  public record Run(String folder, String startedAt, Verdict verdict, @Nullable String leftOut) {}

  /**
   * A metric over a line's runs.
   *
   * @param levels the stretches between its shifts
   * @param noise the standard deviation within them, as a share; absent with too few runs
   */
  public record Figure(
      Metric metric,
      boolean decides,
      List<Point> points,
      List<Level> levels,
      @Nullable Double noise) {}

  /** A value, by its run's place in the line. */
  public record Point(int run, double value) {}

  /**
   * A stretch of runs over which a figure held.
   *
   * @param shift from the level before, as a share
   * @param changed what is recorded of the environment, and differs from the run before
   */
  public record Level(
      int firstRun, int lastRun, double mean, @Nullable Double shift, List<String> changed) {}
}
