package io.mqlab.report.page;

import io.mqlab.api.Names;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;

/** How a piece of a page should strike the reader. Its name is its CSS class. */
public enum Tone {
  PLAIN,
  QUIET,
  GOOD,
  DOUBTFUL,
  BAD;

  public static Tone of(Verdict verdict) {
    return switch (verdict) {
      case PASS -> GOOD;
      case UNKNOWN -> DOUBTFUL;
      case FAIL -> BAD;
    };
  }

  public static Tone of(Finding.Severity severity) {
    return switch (severity) {
      case CRITICAL -> BAD;
      case WARNING -> DOUBTFUL;
      case INFO -> QUIET;
    };
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
