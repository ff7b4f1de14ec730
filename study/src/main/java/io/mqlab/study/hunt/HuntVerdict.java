package io.mqlab.study.hunt;

import io.mqlab.api.Words;
import io.mqlab.check.Verdict;
import io.mqlab.result.study.HuntResult.Trial;
import io.mqlab.result.study.HuntResult.Violation;
import java.util.List;
import java.util.stream.Collectors;

/** What a hunt's runs add up to. */
record HuntVerdict(List<Trial> trials, List<Violation> violations, long elapsedMs) {
  Verdict verdict() {
    if (count(Verdict.FAIL) > 0) {
      return Verdict.FAIL;
    }
    return count(Verdict.PASS) > count(Verdict.UNKNOWN) ? Verdict.PASS : Verdict.UNKNOWN;
  }

  String reason() {
    String tally =
        "Of %s in %s, %s passed, %s failed and %s proved nothing."
            .formatted(
                Words.count(trials.size(), "run"),
                elapsedMs < 120_000
                    ? Words.seconds(elapsedMs)
                    : Words.count(Math.round(elapsedMs / 60_000.0), "minute"),
                count(Verdict.PASS),
                count(Verdict.FAIL),
                count(Verdict.UNKNOWN));
    return switch (verdict()) {
      case FAIL ->
          "Found %s: %s. %s"
              .formatted(
                  Words.count(violations.size(), "violation"),
                  violations.stream().map(HuntVerdict::inBrief).collect(Collectors.joining("; ")),
                  tally);
      case PASS -> "No violation was found, which does not show that there is none. " + tally;
      case UNKNOWN ->
          trials.isEmpty()
              ? "No run was finished. Give a longer --budget."
              : "No violation was found, but too few runs came to a verdict. " + tally;
    };
  }

  private static String inBrief(Violation violation) {
    return Words.list(violation.failure())
        + (violation.known().isEmpty()
            ? " (not in the catalogue)"
            : " (like " + String.join(" or ", violation.known()) + ")");
  }

  private long count(Verdict verdict) {
    return trials.stream().filter(it -> it.verdict() == verdict).count();
  }
}
