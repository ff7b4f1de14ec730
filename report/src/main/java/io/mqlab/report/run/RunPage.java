package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.CheckView;
import io.mqlab.report.FileView;
import io.mqlab.report.Phrases;
import io.mqlab.report.PlainText;
import io.mqlab.report.history.HistoryTimeline;
import io.mqlab.report.page.FindingView;
import io.mqlab.report.page.Pair;
import io.mqlab.report.page.Pair.Group;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.RunResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run.mustache} reads.
 *
 * @param folderName the run folder's own name; the path to it would tell of the user's machine
 * @param mergeNote how the time series was shortened; empty if it was not
 * @param history the operations, if the run kept them
 */
record RunPage(
    RunResult result, String folderName, String mergeNote, @Nullable HistoryTimeline history) {
  private static final int LONGEST_REPEATED = 140;
  private static final Pattern SHELL_WORD = Pattern.compile("[\\w./][\\w./-]*");
  private static final List<String> SCOPES =
      List.of("run", "client", "producer", "consumer", "topic", "broker");

  record ShownClaim(String subject, String state, Tone tone, String evidence) {}

  String started() {
    return Phrases.moment(result.startedAt());
  }

  String timeouts() {
    return Phrases.timeouts(result.timeouts());
  }

  List<Headline> headlines() {
    return Headline.all(result);
  }

  /** Empty unless the run is of an application that has printed something. */
  String appLog() {
    return result.app() == null
        ? ""
        : result.app().logEnd().stream().map(PlainText::line).collect(Collectors.joining("\n"));
  }

  boolean hasLosses() {
    return !result.losses().isEmpty();
  }

  boolean hasFindings() {
    return !result.findings().isEmpty();
  }

  List<FindingView> findings() {
    return Phrases.findingsWorstFirst(result).stream()
        .map(finding -> new FindingView(finding, unlessInReason(finding.evidence())))
        .toList();
  }

  private String unlessInReason(String text) {
    return text.length() > LONGEST_REPEATED && result.reason().contains(text)
        ? "As the verdict says."
        : text;
  }

  String queueing() {
    return Phrases.isLatencyMostlyQueueing(result) ? Phrases.QUEUEING : "";
  }

  @Nullable StressView stressView() {
    return result.stress() == null ? null : new StressView(result.stress());
  }

  @Nullable OperationFigures operationFigures() {
    return OperationFigures.of(result).orElse(null);
  }

  @Nullable WorkersView workersView() {
    return WorkersView.of(result).orElse(null);
  }

  String cpu() {
    return Phrases.cpu(result.cpu());
  }

  RunTables tables() {
    return new RunTables(result);
  }

  List<ShownClaim> claims() {
    return Objects.requireNonNullElse(result.claims(), List.<Claim>of()).stream()
        .map(
            claim ->
                new ShownClaim(
                    claim.subject().toString().replace('-', ' '),
                    claim.state().toString().replace('-', ' '),
                    claim.state() == Claim.State.NOT_TESTED
                        ? Tone.QUIET
                        : Tone.of(claim.state().verdict()),
                    unlessInReason(claim.evidence())))
        .toList();
  }

  boolean hasClaims() {
    return !claims().isEmpty();
  }

  boolean hasChecks() {
    return !result.checks().isEmpty();
  }

  List<CheckView> checks() {
    return CheckView.all(result).stream()
        .map(check -> check.explainedAs(unlessInReason(check.explanation())))
        .toList();
  }

  List<Group> settings() {
    return groups(result.settings());
  }

  static List<Group> groups(Map<String, String> settings) {
    Map<String, List<Pair>> byScope = new LinkedHashMap<>();
    SCOPES.forEach(scope -> byScope.put(scope, new ArrayList<>()));
    new TreeMap<>(settings)
        .forEach(
            (name, value) -> {
              int dot = name.indexOf('.');
              byScope
                  .computeIfAbsent(
                      dot < 0 ? "other" : name.substring(0, dot), unused -> new ArrayList<>())
                  .add(new Pair(name.substring(dot + 1), value));
            });
    return byScope.entrySet().stream()
        .filter(scope -> !scope.getValue().isEmpty())
        .map(
            scope ->
                new Group(
                    scope.getKey().equals("run") ? "command-line options" : scope.getKey(),
                    scope.getValue()))
        .toList();
  }

  List<FileView> files() {
    return FileView.all(result.settingsFiles());
  }

  List<Group> environment() {
    Phases phases = result.phases();
    Group run =
        new Group(
            "this run",
            List.of(
                new Pair("target", result.target()),
                new Pair("client", result.client()),
                new Pair("started", started()),
                new Pair("warm-up", Words.seconds(phases.warmupEndMs())),
                new Pair("load", Words.seconds(phases.loadEndMs() - phases.warmupEndMs())),
                new Pair("heal and drain", Words.seconds(phases.endMs() - phases.loadEndMs())),
                new Pair("seed", Long.toString(result.seed())),
                new Pair("id", result.runId())));
    List<Pair> machine = Pair.all(result.environment());
    return machine.isEmpty() ? List.of(run) : List.of(run, new Group("where it ran", machine));
  }

  String command() {
    String file = PlainText.line(folderName) + "/scenario.yaml";
    return "mqlab run "
        + (SHELL_WORD.matcher(file).matches() ? file : "'./" + file.replace("'", "'\\''") + "'");
  }
}
