package io.mqlab.report.model;

import io.mqlab.ability.model.ModelScope;
import io.mqlab.ability.model.TraceStep;
import io.mqlab.ability.model.TraceStep.Picture;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.report.JUnitReport;
import io.mqlab.report.Phrases;
import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Pair;
import io.mqlab.report.page.Pair.Group;
import io.mqlab.report.page.Tone;
import io.mqlab.result.study.ModelResult;
import io.mqlab.store.run.RunFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The views of a model check. {@code model.mustache} reads the other methods. */
public record ModelView(ModelResult result, RunFolder folder) implements ResultView {
  private static final int MOST_STEPS = 100;

  record Step(
      String label, String sentence, List<Pair> changes, @Nullable PartitionDrawing drawing) {}

  @Override
  public void summarize(Summary out) {
    out.verdict(result);
    Optional.ofNullable(result.counterexample()).ifPresent(it -> steps(it, out));
    ModelResult.Replay replay = result.replay();
    if (replay != null) {
      out.row("Timeline", String.join(", ", replay.timeline()));
      replay.remarks().forEach(remark -> out.row("", remark));
      out.row("Replay", replay.reason());
      out.row("Scenario", "mqlab run " + folder.scenario());
    }
    ModelScope scope = result.terms();
    if (scope != null) {
      List<String> settings = new ArrayList<>();
      scope.settings().forEach((name, value) -> settings.add(name + "=" + value));
      out.row("Settings", String.join(", ", settings));
      if (!scope.notModelled().isEmpty()) {
        out.row("Unmodelled", Words.list(scope.notModelled()));
      }
      out.row("Bounds", scope.bounds());
    }
    out.row("Search", search());
    if (!result.reached().isEmpty()) {
      out.row("Reached", reached());
    }
    if (scope != null && result.verdict() == Verdict.PASS) {
      out.row("Left out", String.join("; ", scope.leftOut()));
    }
    result.warnings().forEach(warning -> out.row(Finding.Severity.WARNING, warning));
    out.path("Report", folder.report());
  }

  private static void steps(ModelResult.Counterexample trace, Summary out) {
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

  @Override
  public Optional<JUnitReport> junit() {
    return Optional.of(
        new JUnitReport(
            result, result.mode(), result.startedAt(), result.search().tookMs(), List.of()));
  }

  @Override
  public Optional<String> page() {
    String subject = "model of " + result.subject();
    return Optional.of(
        Page.render(
            Heading.of(result.verdict()),
            subject,
            "model.mustache",
            this,
            Map.of(),
            List.of("model.css")));
  }

  String search() {
    ModelResult.Search search = result.search();
    List<String> parts = new ArrayList<>();
    Optional.ofNullable(search.states())
        .ifPresent(states -> parts.add(Words.count(states, "distinct state")));
    Optional.ofNullable(search.depth())
        .ifPresent(depth -> parts.add("up to " + Words.count(depth, "step") + " deep"));
    parts.add(Words.seconds(search.tookMs()));
    Optional.ofNullable(result.checker()).ifPresent(parts::add);
    ModelResult.Counterexample trace = result.counterexample();
    return String.join(", ", parts)
        + (trace == null
            ? "."
            : trace.shortest()
                ? ". No counterexample is shorter."
                : ". There may be a shorter counterexample.");
  }

  String reached() {
    List<String> parts = new ArrayList<>();
    result
        .reached()
        .forEach(
            (name, count) ->
                parts.add(name + " " + (count == 0 ? "never" : Words.count(count, "time"))));
    return String.join(", ", parts);
  }

  String started() {
    return Phrases.moment(result.startedAt());
  }

  Tone replayTone() {
    return Objects.requireNonNull(result.replay()).outcome() == ModelResult.Outcome.LOST
        ? Tone.BAD
        : Tone.PLAIN;
  }

  String replayLink() {
    return Objects.requireNonNull(result.replay()).messages() == null
        ? ""
        : "./" + ModelResult.Replay.FOLDER + "/report.html";
  }

  List<Step> shownSteps() {
    List<Step> steps = new ArrayList<>();
    for (TraceStep step : Objects.requireNonNull(result.counterexample()).steps()) {
      Picture picture = step.partition();
      steps.add(
          new Step(
              steps.isEmpty() ? "Start" : String.valueOf(steps.size()),
              step.sentence(),
              Pair.all(step.changes()),
              picture == null ? null : PartitionDrawing.of(picture)));
    }
    return steps;
  }

  List<Group> groups() {
    ModelScope scope = result.terms();
    if (scope == null) {
      return List.of();
    }
    List<Group> groups =
        new ArrayList<>(List.of(new Group("settings", Pair.all(scope.settings()))));
    if (!scope.notModelled().isEmpty()) {
      groups.add(
          new Group(
              "given, and not modelled",
              scope.notModelled().stream().map(name -> new Pair(name, "")).toList()));
    }
    return groups;
  }
}
