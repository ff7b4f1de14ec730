package io.mqlab.study.compare;

import io.mqlab.ability.Durability;
import io.mqlab.api.Names;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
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
  private final List<ScenarioSides> scenarios;

  ComparisonCaveats(List<ScenarioSides> scenarios) {
    this.scenarios = scenarios;
  }

  List<Finding> worstFirst() {
    return findings.stream().sorted(Comparator.comparing(Finding::severity).reversed()).toList();
  }

  void aboutRuns() {
    for (ScenarioSides sides : scenarios) {
      for (VariantRuns side : sides.sides()) {
        for (ComparedRun.Status status : ComparedRun.Status.values()) {
          List<ComparedRun> runs =
              side.runs().stream()
                  .filter(run -> run.status() == status)
                  .sorted(Comparator.comparing(ComparedRun::verdict).reversed())
                  .toList();
          if (status != ComparedRun.Status.COUNTED && !runs.isEmpty()) {
            aboutIrregular(subject(sides, side), runs, side.runs().size());
          }
        }
      }
    }
    carryWarnings();
    aboutClocks();
  }

  /** An error of the clocks can be the same in every repeat, where no interval shows it. */
  private void aboutClocks() {
    OptionalDouble bound =
        scenarios.stream()
            .flatMap(it -> it.sides().stream())
            .flatMap(side -> side.counted().stream())
            .filter(run -> run.latency().endToEnd() != null)
            .flatMap(run -> Stream.ofNullable(run.crew()))
            .mapToDouble(
                it -> Objects.requireNonNullElse(it.clockBoundMs(), Double.POSITIVE_INFINITY))
            .max();
    if (bound.isPresent()) {
      double ms = bound.getAsDouble();
      warn(
          "clock-bound",
          "end-to-end latency",
          "The workers' clocks may have put a run's end-to-end latency out by "
              + (Double.isFinite(ms) ? "up to " + Words.latency(ms) : "any amount")
              + ", which the intervals do not include.",
          "For smaller differences, rely on publish latency.");
    }
  }

  void aboutUnfinished(RunSet set) {
    if (set.notRun() > 0) {
      String evidence =
          "The series is unfinished, with " + Words.count(set.notRun(), "run") + " never begun.";
      warn("series-unfinished", set.name(), evidence, null);
    }
  }

  /** What is varied is meant to differ, and so is what follows from it. */
  void aboutDifferences(List<Comparison.Case> cases, boolean varied) {
    String load = differing(cases, difference -> difference.about() == About.LOAD);
    if (!varied && !load.isEmpty()) {
      warn(
          "load-differs",
          "load",
          "The load itself differs, in "
              + load
              + ", so a change in the figures need not be a change in the broker.",
          "Repeat the base's load: mqlab run RUN/scenario.yaml --repeat 5.");
    }
    String machine = differing(cases, difference -> MACHINE.contains(difference.name()));
    if (!machine.isEmpty()) {
      String evidence = "The runs were measured under different conditions: " + machine + ".";
      warn("machine-differs", "environment", evidence, null);
    }
  }

  /** A broker that promises less is faster for it. */
  void aboutPromises() {
    Set<String> told = new HashSet<>();
    for (ScenarioSides it : scenarios) {
      Map<String, List<String>> sides = new LinkedHashMap<>();
      it.sides()
          .forEach(
              side ->
                  side.promise()
                      .ifPresent(
                          promise ->
                              sides
                                  .computeIfAbsent(promise.text(), any -> new ArrayList<>())
                                  .add(side.label())));
      String evidence =
          sides.entrySet().stream()
              .map(side -> side.getKey() + " on " + Words.list(side.getValue()))
              .collect(Collectors.joining("; ", "An acknowledgement promises ", "."));
      if (sides.size() < 2 || !told.add(evidence)) {
        continue;
      }
      Set<String> asked =
          it.sides().stream()
              .flatMap(side -> side.results().stream())
              .map(run -> Names.normalize(run.settings().getOrDefault("run.durability", "")))
              .collect(Collectors.toSet());
      if (asked.equals(Set.of(Durability.Level.REPLICATED.toString()))
          && it.sides().stream()
              .allMatch(
                  side -> side.promise().filter(Durability.Promise::replicated).isPresent())) {
        String more =
            " Each keeps the promise that was asked for, and one that flushes as well pays for"
                + " that.";
        findings.add(
            new Finding("promises-differ", Severity.INFO, "durability", evidence + more, null));
      } else {
        warn(
            "promises-differ",
            "durability",
            evidence
                + " The sides promise different things, and one that promises less is faster for"
                + " it.",
            "To compare like with like, give --durability replicated or --durability flushed.");
      }
    }
  }

  void aboutSeparateSessions() {
    boolean overlap =
        scenarios.stream()
            .anyMatch(it -> !Collections.disjoint(ids(it.sides().get(0)), ids(it.sides().get(1))));
    if (overlap) {
      warn("same-runs", "runs", "Some runs are on both sides.", null);
    } else {
      String evidence =
          "The sides were not interleaved, so whatever else changed on the machine between them"
              + " counts as a difference. --vary rules that out.";
      findings.add(new Finding("not-interleaved", Severity.INFO, "runs", evidence, null));
    }
  }

  private void aboutIrregular(String subject, List<ComparedRun> runs, int all) {
    ComparedRun worst = runs.get(0);
    String share = runs.size() + " of " + Words.count(all, "run");
    String example =
        (runs.size() == 1 ? " " : " For one, ")
            + worst.folder().toAbsolutePath().normalize().getFileName()
            + ": "
            + worst.why();
    if (worst.counts()) {
      String evidence = "Counted, though failed for a latency limit: " + share + "." + example;
      warn("limit-missed", subject, evidence, null);
    } else {
      boolean failed =
          worst.status() == ComparedRun.Status.SPOILT && worst.verdict() == Verdict.FAIL;
      Severity severity = failed ? Severity.CRITICAL : Severity.WARNING;
      String evidence = "Left out of the figures: " + share + "." + example;
      findings.add(new Finding("runs-left-out", severity, subject, evidence, null));
    }
  }

  /** A warning on a run's own report bears on every figure that the run goes into. */
  private void carryWarnings() {
    Map<String, Finding> examples = new LinkedHashMap<>();
    Map<String, List<String>> places = new LinkedHashMap<>();
    for (ScenarioSides sides : scenarios) {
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
          warn(
              rule,
              Words.some(where.stream().distinct().toList()),
              (where.size() == 1 ? "In 1 run: " : "In " + where.size() + " runs. The first: ")
                  + example.evidence(),
              example.remedy());
        });
  }

  private static String differing(List<Comparison.Case> cases, Predicate<Difference> which) {
    return Words.list(
        cases.stream()
            .flatMap(it -> it.differences().stream())
            .filter(which)
            .map(difference -> difference.name().replaceFirst("^run\\.", "--"))
            .distinct()
            .toList());
  }

  private static Set<String> ids(VariantRuns side) {
    return side.counted().stream().map(RunResult::runId).collect(Collectors.toSet());
  }

  private String subject(ScenarioSides sides, VariantRuns side) {
    if (sides.sides().size() == 1) {
      return sides.name();
    }
    return scenarios.size() == 1 ? side.label() : sides.name() + " (" + side.label() + ")";
  }

  private void warn(String rule, String subject, String evidence, @Nullable String remedy) {
    findings.add(new Finding(rule, Severity.WARNING, subject, evidence, remedy));
  }
}
