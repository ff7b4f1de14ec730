package io.mqlab.report.history;

import io.mqlab.api.Words;
import io.mqlab.check.History;
import java.util.List;

/**
 * The model of the partial {@code history/timeline}, which any page can embed if it also has the
 * {@link #ASSETS}.
 *
 * @param data what {@code timeline.js} draws, in base64
 * @param remark what was left out, if anything
 */
public record HistoryTimeline(String data, String remark) {
  /** The script and style that draw it, under {@code io/mqlab/report/}. */
  public static final List<String> ASSETS =
      List.of("history/timeline.css", "history/operations.js", "history/timeline.js");

  /** A page of this many lines opens in a few seconds, and takes a few hundred megabytes. */
  private static final int MOST_LINES = 4_000_000;

  /** A timeline that opens on the first position of the witness, or at the start. */
  public static HistoryTimeline of(History history, List<Integer> witness) {
    return of(history, witness, MOST_LINES);
  }

  static HistoryTimeline of(History history, List<Integer> witness, int mostLines) {
    int centre = witness.isEmpty() ? 0 : witness.get(0);
    int from = Math.max(0, Math.min(centre - mostLines / 2, history.size() - mostLines));
    int to = Math.min(history.size(), from + mostLines);
    String remark =
        to - from == history.size()
            ? ""
            : "The history is too long to draw whole: these are the operations that begin on lines %s to %s."
                .formatted(Words.count(history.line(from)), Words.count(history.line(to - 1)));
    return new HistoryTimeline(new TimelineEncoder(history, from, to).encode(witness), remark);
  }
}
