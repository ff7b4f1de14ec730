package io.mqlab.result.study;

import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import java.util.List;

/**
 * The contents of {@code shrink.json}.
 *
 * @param verdict pass if the smaller scenario failed again, and otherwise unknown
 * @param failure the findings or checks that failed the original, of which a run must show one
 * @param failed of {@code repeats} fresh runs of the result, which the search did not use
 */
@Result.Stored(file = "shrink.json")
public record ShrinkResult(
    int format,
    Verdict verdict,
    String reason,
    List<String> failure,
    int faultsBefore,
    List<String> timeline,
    int searchRuns,
    int repeats,
    int failed)
    implements Result {
  /** The smaller scenario, in the same folder. */
  public static final String SCENARIO_FILE = "shrunk.yaml";
}
