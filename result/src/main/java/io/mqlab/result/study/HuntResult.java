package io.mqlab.result.study;

import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code hunt.json}.
 *
 * @param verdict fail if it found a violation; pass if it found none, and most runs proved that
 * @param states how many kinds of error, log line and change of role the runs have shown
 */
@Result.Stored(file = "hunt.json")
public record HuntResult(
    int format,
    Verdict verdict,
    String reason,
    String target,
    long seed,
    long elapsedMs,
    int states,
    List<Trial> runs,
    List<Violation> violations)
    implements Result {

  /**
   * One run of the search.
   *
   * @param drawn its options and settings beyond the user's, by name
   * @param folder relative to the hunt's; null if it passed, and so was not kept
   */
  public record Trial(
      int number,
      Map<String, String> drawn,
      Verdict verdict,
      String reason,
      int newStates,
      @Nullable String folder) {
    public static String inWords(Map<String, String> drawn) {
      return drawn.entrySet().stream()
          .map(it -> it.getKey() + "=" + it.getValue())
          .collect(Collectors.joining(" "));
    }
  }

  /**
   * Failures that are alike.
   *
   * @param folder relative to the hunt's, and fit to attach to a report
   * @param failure the rules of their critical findings
   * @param versions of the broker and the clients
   * @param faults the smallest timeline that failed again, or else the faults of the first run
   * @param runs the numbers of the search's runs that showed it
   * @param failed of so many {@code repeats} of its scenario, with new seeds
   * @param known the entries of the catalogue that it is like
   */
  public record Violation(
      String folder,
      List<String> failure,
      String reason,
      List<String> versions,
      List<String> faults,
      List<Integer> runs,
      int repeats,
      int failed,
      List<String> known) {}
}
