package io.mqlab.report;

import io.mqlab.result.Result;
import java.util.Optional;

/** How one kind of result is shown: on a terminal, as a page and to CI. */
public interface ResultView {
  Result result();

  /** Writes it in brief, for a terminal or as Markdown. */
  void summarize(Summary out);

  /** The text of {@code report.html}: one file that needs no network. */
  Optional<String> page();

  /** What {@code junit.xml} holds. */
  default Optional<JUnitReport> junit() {
    return Optional.empty();
  }

  /** What is printed, ending in a line end. */
  default String summary(TerminalText terminal) {
    Summary out = new Summary();
    summarize(out);
    return terminal.of(out);
  }

  default String markdown() {
    Summary out = new Summary();
    summarize(out);
    return MarkdownText.of(out, result());
  }
}
