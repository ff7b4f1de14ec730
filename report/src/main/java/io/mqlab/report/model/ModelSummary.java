package io.mqlab.report.model;

import io.mqlab.ability.model.ModelScope;
import io.mqlab.ability.model.TraceStep;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.report.TerminalRows;
import io.mqlab.result.study.ModelResult;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What {@code mqlab model} prints. */
public final class ModelSummary {
  private static final int MOST_STEPS = 100;

  private ModelSummary() {}

  public static String render(ModelResult result, RunFolder folder, boolean colour) {
    TerminalRows out = new TerminalRows(colour);
    out.verdict(result.verdict(), result.reason());
    Optional.ofNullable(result.counterexample()).ifPresent(it -> steps(it, out));
    ModelResult.Replay replay = result.replay();
    if (replay != null) {
      out.row("Timeline", String.join(", ", replay.timeline()));
      replay.remarks().forEach(remark -> out.row("", remark));
      out.row("Replay", replay.reason());
      out.row("Scenario", "mqlab run " + folder.scenario());
    }
    ModelScope terms = result.terms();
    if (terms != null) {
      List<String> settings = new ArrayList<>();
      terms.settings().forEach((name, value) -> settings.add(name + "=" + value));
      out.row("Settings", String.join(", ", settings));
      if (!terms.notModelled().isEmpty()) {
        out.row("Unmodelled", Words.list(terms.notModelled()));
      }
      out.row("Bounds", terms.bounds());
    }
    out.row("Search", ModelPage.search(result));
    if (!result.reached().isEmpty()) {
      out.row("Reached", ModelPage.reached(result));
    }
    if (terms != null && result.verdict() == Verdict.PASS) {
      out.row("Left out", String.join("; ", terms.leftOut()));
    }
    result.warnings().forEach(warning -> out.row(Finding.Severity.WARNING, warning));
    out.row("Report", folder.report().toString());
    return out.toString();
  }

  private static void steps(ModelResult.Counterexample trace, TerminalRows out) {
    List<TraceStep> steps = trace.steps();
    for (int at = 0; at < steps.size(); at++) {
      int fromEnd = steps.size() - at;
      if (at == 0 || fromEnd <= MOST_STEPS) {
        out.row(at == 0 ? "Start" : at + ".", steps.get(at).sentence());
        steps.get(at).changes().forEach((name, value) -> out.row("", "  " + name + " = " + value));
      } else if (at == 1) {
        out.row("", "The report has the steps in between.");
      }
    }
    Optional.ofNullable(trace.ending()).ifPresent(ending -> out.row("End", ending));
    out.gap();
  }
}
