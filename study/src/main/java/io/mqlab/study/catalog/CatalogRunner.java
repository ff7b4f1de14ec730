package io.mqlab.study.catalog;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import io.mqlab.engine.run.Runner;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.result.study.CatalogResult.Outcome;
import io.mqlab.result.study.CatalogResult.Side;
import io.mqlab.result.study.CatalogResult.Trial;
import io.mqlab.store.scenario.CatalogEntry;
import io.mqlab.store.scenario.KnownBug;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.RunCountdown;
import io.mqlab.study.StudyRunner;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs entries of the catalogue: each as it is, and then with its fix under the same faults. */
public record CatalogRunner(
    StudyRunner study, ScenarioDraft flags, List<Long> seeds, boolean measureCost) {

  public CatalogResult run(List<CatalogEntry> entries) {
    long each = 2L * seeds.size() + (measureCost ? FixCost.RUNS : 0);
    RunCountdown countdown = new RunCountdown(study.progress(), each * entries.size());
    CatalogRunner counted =
        new CatalogRunner(study.afterEachRun(countdown::oneEnded), flags, seeds, measureCost);
    return summary(entries.stream().map(counted::run).toList());
  }

  /** Refuses flags and entries that cannot be run as written, before any is. */
  public static void validate(List<CatalogEntry> entries, ScenarioDraft flags, Runner runner) {
    for (CatalogEntry entry : entries) {
      ScenarioDraft unsafe = entry.scenario().overriddenBy(flags);
      runner.validate(runner.resolve(unsafe));
      runner.validate(runner.resolve(unsafe.overriddenBy(entry.fix())));
    }
  }

  private CatalogResult.Entry run(CatalogEntry entry) {
    ScenarioDraft unsafe = entry.scenario().overriddenBy(flags);
    ScenarioDraft fixed = unsafe.overriddenBy(entry.fix());
    try {
      study.runner().install(study.resolve(unsafe));
      study.runner().install(study.resolve(fixed));
    } catch (CannotRunException e) {
      study.note(entry.name() + " cannot run here: " + e.getMessage());
      return notRun(entry, String.valueOf(e.getMessage()));
    }
    List<Trial> failures = new ArrayList<>();
    List<Trial> fixes = new ArrayList<>();
    Optional<String> obstacle = Optional.empty();
    try {
      for (long seed : seeds) {
        trial(entry, unsafe, seed, false).ifPresent(failures::add);
        trial(entry, fixed, seed, true).ifPresent(fixes::add);
      }
    } catch (CannotRunException e) {
      obstacle = Optional.of(String.valueOf(e.getMessage()));
      study.note(entry.name() + " could not run: " + e.getMessage());
    }
    List<Side> sides =
        List.of(new Side(failures, null, null, null), new Side(fixes, null, null, null));
    // A benchmark has no transactions to wait for, so it would make their fix look free.
    // A release is no trade of speed for safety.
    if (measureCost
        && obstacle.isEmpty()
        && !entry.fix().has(Option.BROKER_VERSION)
        && !entry.fix().has(Option.CLIENT_VERSION)
        && study.resolve(unsafe).scenario().queues()) {
      sides = new FixCost(study, entry.name()).measure(List.of(unsafe, fixed), sides);
    }
    return judge(entry, sides.get(0), sides.get(1), seeds.size(), obstacle);
  }

  private Optional<Trial> trial(CatalogEntry entry, ScenarioDraft draft, long seed, boolean fixed) {
    if (study.isInterrupted()) {
      return Optional.empty();
    }
    study.note(entry.name() + (fixed ? " with its fix" : "") + ", seed " + seed);
    String folder = entry.name() + "/" + (fixed ? "fixed" : "unsafe") + "-" + seed;
    RunResult result = study.run(folder, draft.with(Option.SEED, String.valueOf(seed)));
    List<Finding> anomalies = StudyRunner.anomalies(result);
    boolean shown = anomalies.stream().anyMatch(it -> entry.expected().contains(it.rule()));
    boolean asExpected = fixed ? result.verdict() == Verdict.PASS : shown;
    List<String> names =
        anomalies.stream().map(it -> it.rule() + " (" + it.subject() + ")").toList();
    return Optional.of(
        new Trial(seed, folder, result.verdict(), asExpected, names, result.reason()));
  }

  static CatalogResult.Entry judge(
      CatalogEntry entry, Side unsafe, Side fixed, int seeds, Optional<String> obstacle) {
    String tally =
        "The failure showed in %s of %s, and the fix passed in %s of %s."
                .formatted(
                    unsafe.asExpected(),
                    Words.count(unsafe.trials().size(), "run"),
                    fixed.asExpected(),
                    fixed.trials().size())
            + obstacle.map(it -> " A run could not be done: " + it).orElse("");
    Outcome outcome;
    if (fixed.trials().stream().anyMatch(it -> it.verdict() == Verdict.FAIL)) {
      outcome = Outcome.FIX_FAILED;
    } else {
      boolean shown = unsafe.asExpected() * 5 >= seeds * 4L && fixed.asExpected() == seeds;
      outcome = shown ? Outcome.CONFIRMED : Outcome.INCONCLUSIVE;
    }
    return result(entry, outcome, tally, unsafe, fixed);
  }

  static CatalogResult.Entry notRun(CatalogEntry entry, String why) {
    Side none = new Side(List.of(), null, null, null);
    return result(entry, Outcome.NOT_RUN, "It cannot run here: " + why, none, none);
  }

  private static CatalogResult.Entry result(
      CatalogEntry entry, Outcome outcome, String why, Side unsafe, Side fixed) {
    return new CatalogResult.Entry(
        entry.name(),
        entry.title(),
        entry.mechanism(),
        entry.changes(),
        entry.bug().map(KnownBug::toString).orElse(null),
        outcome,
        why,
        unsafe,
        fixed);
  }

  static CatalogResult summary(List<CatalogResult.Entry> entries) {
    Map<Outcome, List<String>> names = new EnumMap<>(Outcome.class);
    entries.forEach(
        it -> names.computeIfAbsent(it.outcome(), unused -> new ArrayList<>()).add(it.name()));
    Verdict verdict =
        names.containsKey(Outcome.FIX_FAILED)
            ? Verdict.FAIL
            : names.containsKey(Outcome.INCONCLUSIVE) || !names.containsKey(Outcome.CONFIRMED)
                ? Verdict.UNKNOWN
                : Verdict.PASS;
    String reason =
        names.entrySet().stream()
            .map(it -> sentence(it.getKey(), it.getValue()))
            .collect(Collectors.joining(" "));
    return new CatalogResult(CatalogResult.FORMAT, verdict, reason, entries);
  }

  private static String sentence(Outcome outcome, List<String> names) {
    String which =
        names.size() > 3 && outcome == Outcome.CONFIRMED
            ? names.size() + " entries"
            : Words.list(names);
    return switch (outcome) {
      case CONFIRMED -> "The failure showed and the fix held for " + which + ".";
      case FIX_FAILED -> "The fix failed for " + which + ".";
      case INCONCLUSIVE -> "The runs did not decide " + which + ".";
      case NOT_RUN -> "This machine cannot run " + which + ".";
    };
  }
}
