package io.mqlab.report.page;

import io.mqlab.check.Verdict;

/** The word with which a page or a summary opens. */
public record Heading(String word, Tone tone) {
  public static Heading of(Verdict verdict) {
    return new Heading(verdict.name(), Tone.of(verdict));
  }
}
