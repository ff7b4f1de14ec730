package io.mqlab.result.study;

import io.mqlab.ability.model.ModelScope;
import io.mqlab.ability.model.TraceStep;
import io.mqlab.api.Names;
import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import io.mqlab.result.run.MessageCounts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The contents of the {@code result.json} of {@code mqlab model}.
 *
 * @param mode always {@link #MODE}, which tells the folder from a run's
 * @param subject the broker, or the user's file
 * @param checker TLC's version, as it gave it
 * @param terms absent for the user's own specification
 * @param config TLC's configuration
 * @param reached how many transitions of each kind that matters the search took
 * @param warnings TLC's own
 */
@Result.Stored(mode = ModelResult.MODE)
public record ModelResult(
    int format,
    String mode,
    Verdict verdict,
    String reason,
    String subject,
    String startedAt,
    @Nullable String checker,
    Search search,
    @Nullable ModelScope terms,
    String config,
    Map<String, Long> reached,
    List<String> warnings,
    @Nullable Counterexample counterexample,
    @Nullable Replay replay)
    implements Result {
  public static final String MODE = "model";

  /** The figures are TLC's last, and absent if it gave none. */
  public record Search(
      boolean complete, @Nullable Long states, @Nullable Long depth, long tookMs) {}

  /**
   * A behaviour that breaks a rule.
   *
   * @param steps from the initial state, which is step 0
   * @param shortest whether it is known that none has fewer steps
   * @param ending how a behaviour without end goes on, or what is lost
   */
  public record Counterexample(List<TraceStep> steps, boolean shortest, @Nullable String ending) {}

  /**
   * The counterexample as a scenario, and what came of running it.
   *
   * @param remarks where the timeline does more than the steps say
   * @param messages of the run, if there was one
   */
  public record Replay(
      List<String> timeline,
      List<String> remarks,
      Outcome outcome,
      String reason,
      @Nullable MessageCounts messages) {
    /** The run's folder, inside that of the check. */
    public static final String FOLDER = "replay";
  }

  /** What a real cluster made of the counterexample. */
  public enum Outcome {
    NOT_RUN,
    LOST,
    NOT_LOST,
    UNDECIDED;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
