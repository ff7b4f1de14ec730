package io.mqlab.report;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.report.page.Pair;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.RunResult;
import java.util.List;

/** A check, as a page lists it and as a test case of {@code junit.xml}. */
public record CheckView(String name, Verdict verdict, String explanation, List<Pair> figures) {
  public CheckView(String name, Verdict verdict, String explanation) {
    this(name, verdict, explanation, List.of());
  }

  public static List<CheckView> all(RunResult result) {
    return result.checks().entrySet().stream().map(e -> of(e.getKey(), e.getValue())).toList();
  }

  public CheckView explainedAs(String text) {
    return new CheckView(name, verdict, text, figures);
  }

  Tone tone() {
    return Tone.of(verdict);
  }

  private static CheckView of(String name, CheckResult check) {
    return new CheckView(name, check.verdict(), check.explanation(), CheckFigures.of(check));
  }
}
