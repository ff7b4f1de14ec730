package io.mqlab.report;

import io.mqlab.result.Result;
import java.util.Optional;

/** How one kind of result is shown: on a terminal, as a page and to CI. */
public interface ResultView {
  Result result();

  /** Writes what is printed. No line is wrapped, so each can be pasted whole. */
  void summarize(TerminalRows out);

  /** The text of {@code report.html}: one file that needs no network. */
  Optional<String> page();

  /** What {@code junit.xml} holds. */
  default Optional<JUnitReport> junit() {
    return Optional.empty();
  }

  /** What is printed, ending in a line end. */
  default String summary(boolean colour) {
    TerminalRows out = new TerminalRows(colour);
    summarize(out);
    return out.toString();
  }
}
