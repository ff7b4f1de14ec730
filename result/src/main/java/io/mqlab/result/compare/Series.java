package io.mqlab.result.compare;

import io.mqlab.api.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code series.json}: every run that was planned, in order, and how far it got.
 *
 * @param varied the option or setting in which the variants differ
 */
public record Series(int format, String name, @Nullable String varied, List<Entry> runs) {
  public static final int FORMAT = 1;

  /**
   * One run.
   *
   * @param variant the varied value, or a stand-in for a secret one; empty if nothing is varied
   * @param folder the name of its run folder, within the series' folder
   */
  public record Entry(
      String scenario,
      String variant,
      int repeat,
      String folder,
      State state,
      @Nullable String error) {
    public Entry ended(State how, @Nullable String why) {
      return new Entry(scenario, variant, repeat, folder, how, why);
    }
  }

  /** How far a run got. A finished one has a verdict of its own. */
  public enum State {
    PLANNED,
    FINISHED,
    INTERRUPTED,
    COULD_NOT_RUN;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
