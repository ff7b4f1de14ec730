package io.mqlab.study.compare;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Finding.Severity;
import io.mqlab.check.Verdict;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Comparison.About;
import io.mqlab.result.compare.Comparison.Difference;
import io.mqlab.result.run.RunResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a reader must know to take a comparison's figures rightly. */
final class ComparisonCaveats {
  private static final Set<String> MACHINE = Set.of("cores", "memory", "system", "java", "mqlab");
  // The table already marks these.
  private static final Set<String> SHOWN_ELSEWHERE = Set.of("latency-is-queueing");

  private final List<Finding> findings = new ArrayList<>();
  private final List<ScenarioSides> matchups;

  ComparisonCaveats(List<ScenarioSides> matchups) {
    this.matchups = matchups;
  }

  List<Finding> worstFirst() {
    return findings.stream().sorted(Comparator.comparing(Finding::severity).reversed()).toList();
  }

  void aboutRuns() {
    for (ScenarioSides sides : matchups) {
      for (VariantRuns side : sides.sides()) {
        for (ComparedRun.Standing standing : ComparedRun.Standing.values()) {
          List<ComparedRun> trials =
              side.trials().stream()
                  .filter(comparedRun -> comparedRun.standing() == standing)
                  .sorted(Comparator.comparing(ComparedRun::verdict).reversed())
                  .toList();
          if (standing != ComparedRun.Standing.COUNTED && !trials.isEmpty()) {
            aboutTrials(subject(sides, side), trials, side.trials().size());
          }
        }
      }
    }
    carryWarnings();
    aboutClocks();
  }

  /** An error of the clocks can be the same in every repeat, where no interval shows it. */
  private void aboutClocks() {
    matchups.stream()
        .flatMap(it -> it.sides().stream())
        .flatMap(side -> side.counted().stream())
        .filter(run -> run.latency().endToEnd() != null)
        .flatMap(run -> Stream.ofNullable(run.crew()))
        .mapToDouble(
            result -> Objects.requireNonNullElse(result.clockBoundMs(), Double.POSITIVE_INFINITY))
        .max()
        .ifPresent(
            bound ->
                add(
                    "clock-bound",
                    Severity.WARNING,
                    "end-to-end latency",
                    "The workers' clocks may have put a run's end-to-end latency out by "
                        + (Double.isFinite(bound) ? "up to " + Words.latency(bound) : "any amount")
                        + ", which the intervals do not include.",
                    "For smaller differences, rely on publish latency."));
  }

  void aboutUnfinished(RunSet set) {
    if (set.notRun > 0) {
      add(
          "series-unfinished",
          Severity.WARNING,
          set.name,
          "The series is unfinished, with " + Words.count(set.notRun, "run") + " never begun.",
          null);
    }
  }

  /** What is varied is meant to differ, and so is what follows from it. */
  void aboutDifferences(List<Comparison.Case> cases, boolean varied) {
    if (!varied) {
      differing(cases, difference -> difference.about() == About.LOAD)
          .ifPresent(
              names ->
                  add(
                      "load-differs",
                      Severity.WARNING,
                      "load",
                      "The load itself differs, in "
                          + names
                          + ", so a change in the figures need not be a change in the broker.",
                      "Repeat the base's load: mqlab run RUN/scenario.yaml --repeat 5."));
    }
    differing(cases, difference -> MACHINE.contains(difference.name()))
        .ifPresent(
            names ->
                add(
                    "machine-differs",
                    Severity.WARNING,
                    "environment",
                    "The runs were measured under different conditions: " + names + ".",
                    null));
  }

  void aboutSeparateSessions() {
    boolean overlap =
        matchups.stream()
            .anyMatch(it -> !Collections.disjoint(ids(it.sides().get(0)), ids(it.sides().get(1))));
    if (overlap) {
      add("same-runs", Severity.WARNING, "runs", "Some runs are on both sides.", null);
    } else {
      add(
          "not-interleaved",
          Severity.INFO,
          "runs",
          "The sides were not interleaved, so whatever else changed on the machine between them"
              + " counts as a difference. --vary rules that out.",
          null);
    }
  }

  private void aboutTrials(String subject, List<ComparedRun> trials, int all) {
    ComparedRun worst = trials.get(0);
    String share = trials.size() + " of " + Words.count(all, "run");
    String example =
        (trials.size() == 1 ? " " : " For one, ")
            + worst.folder().toAbsolutePath().normalize().getFileName()
            + ": "
            + worst.why();
    if (worst.counts()) {
      add(
          "limit-missed",
          Severity.WARNING,
          subject,
          "Counted, though failed for a latency limit: " + share + "." + example,
          null);
    } else {
      add(
          "runs-left-out",
          worst.standing() == ComparedRun.Standing.SPOILT && worst.verdict() == Verdict.FAIL
              ? Severity.CRITICAL
              : Severity.WARNING,
          subject,
          "Left out of the figures: " + share + "." + example,
          null);
    }
  }

  /** A warning on a run's own report bears on every figure that the run goes into. */
  private void carryWarnings() {
    Map<String, Finding> examples = new LinkedHashMap<>();
    Map<String, List<String>> places = new LinkedHashMap<>();
    for (ScenarioSides sides : matchups) {
      for (VariantRuns side : sides.sides()) {
        for (RunResult run : side.counted()) {
          for (Finding finding : run.findings()) {
            if (finding.severity() != Severity.INFO && !SHOWN_ELSEWHERE.contains(finding.rule())) {
              examples.putIfAbsent(finding.rule(), finding);
              places
                  .computeIfAbsent(finding.rule(), unused -> new ArrayList<>())
                  .add(subject(sides, side));
            }
          }
        }
      }
    }
    examples.forEach(
        (rule, example) -> {
          List<String> where = places.getOrDefault(rule, List.of());
          add(
              rule,
              Severity.WARNING,
              Words.some(where.stream().distinct().toList()),
              (where.size() == 1 ? "In 1 run: " : "In " + where.size() + " runs. The first: ")
                  + example.evidence(),
              example.remedy());
        });
  }

  private static Optional<String> differing(
      List<Comparison.Case> cases, Predicate<Difference> which) {
    List<String> names =
        cases.stream()
            .flatMap(it -> it.differences().stream())
            .filter(which)
            .map(difference -> difference.name().replaceFirst("^run\\.", "--"))
            .distinct()
            .toList();
    return names.isEmpty() ? Optional.empty() : Optional.of(Words.list(names));
  }

  private static Set<String> ids(VariantRuns side) {
    return side.counted().stream().map(RunResult::runId).collect(Collectors.toSet());
  }

  private String subject(ScenarioSides sides, VariantRuns side) {
    if (sides.sides().size() == 1) {
      return sides.name();
    }
    return matchups.size() == 1 ? side.label() : sides.name() + " (" + side.label() + ")";
  }

  private void add(
      String rule, Severity severity, String subject, String evidence, @Nullable String remedy) {
    findings.add(new Finding(rule, severity, subject, evidence, remedy));
  }
}
