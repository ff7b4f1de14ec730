package io.mqlab.study.tune;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Knob;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import io.mqlab.check.Guarantee;
import io.mqlab.check.Verdict;
import io.mqlab.engine.run.SharedCluster;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.TuneResult;
import io.mqlab.result.study.TuneResult.Candidate;
import io.mqlab.result.study.TuneResult.Goal;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.StudyRunner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/** Searches, confirms the winner against the start, and puts it through a fault test. */
public record Tuner(StudyRunner study, ScenarioDraft start, Goal goal, Duration budget) {

  /** Refuses what cannot be tuned as asked. */
  public static void check(ScenarioDraft start, ResolvedScenario resolved, Duration budget) {
    Scenario scenario = resolved.scenario();
    for (Option option :
        List.of(
            Option.DURATION,
            Option.MESSAGES,
            Option.WARMUP,
            Option.DRAIN_TIMEOUT,
            Option.BACKLOG,
            Option.FAULT,
            Option.TIMELINE)) {
      if (start.has(option)) {
        throw new BadInputException(
            "--%s: tune plans its own trials. Give --budget for the time in all."
                .formatted(option.key()));
      }
    }
    refuseIf(
        scenario.load().producers() == 0 || scenario.load().consumers() == 0,
        "tune judges by what is delivered, so it needs producers and consumers.");
    refuseIf(
        scenario.client() != ClientKind.OFFICIAL,
        "--client: tune finds settings for applications, which use the official client.");
    refuseIf(budget.toSeconds() < 30, "--budget: a search needs at least 30s.");
    if (resolved.broker().knobs(scenario).isEmpty()) {
      throw new BadInputException("this target has no settings that mqlab can tune.");
    }
  }

  public TuneResult run() {
    ResolvedScenario resolved = study.resolve(start);
    Scenario scenario = resolved.scenario();
    Deadline end = Clock.SYSTEM.after(budget);
    Deadline searchEnd = Clock.SYSTEM.after(budget.multipliedBy(3).dividedBy(4));
    study.progress().timeLeft(budget);
    KnobSearch search;
    double referenceRate;
    Candidate winner;
    WinnerConfirmation.Decision decision;
    try (SharedCluster cluster = study.runner().hold(resolved, study.folder())) {
      TrialRunner runner = new TrialRunner(study, cluster, start, goal);
      study.progress().begin("Warming up");
      Candidate first =
          runner.warmUp(
              start.has(Option.RATE) ? scenario.load().ratePerSecond() : OptionalDouble.empty(),
              budget);
      if (goal == Goal.BYTES && first.unfit() == null && first.wireBytesPerMessage() == null) {
        throw new BadInputException(
            "--goal: this target's client does not tell the bytes that it sends.");
      }
      Supplier<Optional<String>> obstacle =
          () -> study.isInterrupted() ? Optional.of("it was interrupted") : cluster.obstacle();
      search =
          new KnobSearch(
              goal, first, runner::measure, () -> !searchEnd.passed() && obstacle.get().isEmpty());
      winner = search.run(knobs(resolved), runner.startingValues());
      referenceRate = runner.referenceRate();
      decision =
          new WinnerConfirmation(study, runner, goal, !scenario.slos().isEmpty(), obstacle)
              .decide(search.candidates(), winner, end);
    }
    List<String> sentences = new ArrayList<>(List.of(decision.reason()));
    if (search.cutShort() && searchEnd.passed()) {
      sentences.add(
          "The budget ended the search, which never tried %s. A longer --budget may find more."
              .formatted(
                  search.untried().isEmpty() ? "some combinations" : Words.some(search.untried())));
    }
    Optional<Verdict> verified =
        decision.adopt() && scenario.startsCluster()
            ? Optional.of(verify(winner.changes(), sentences))
            : Optional.empty();
    boolean adopt = decision.adopt() && !verified.equals(Optional.of(Verdict.FAIL));
    Map<String, String> recommended = adopt ? winner.changes() : Map.of();
    ScenarioDraft chosen = TrialRunner.changed(start, recommended);
    RunFolder folder = study.folder();
    PropertiesFiles.write(folder, chosen.settings(), recommended, start.has(Option.CONFIG));
    ScenarioDraft benchmark =
        goal == Goal.THROUGHPUT
            ? chosen.without(Option.SLO).with(Option.RATE, "max")
            : chosen.with(Option.RATE, String.format(Locale.ROOT, "%.2f", referenceRate));
    folder.write(folder.scenario(), ScenarioFile.toYaml(study.resolve(benchmark).draft()));
    return new TuneResult(
        TuneResult.FORMAT,
        decision.verdict().and(verified.orElse(Verdict.PASS)),
        String.join(" ", sentences),
        goal,
        referenceRate,
        search.candidates(),
        search.untried(),
        decision.confirmation().orElse(null),
        recommended,
        verified.orElse(null));
  }

  /**
   * More partitions would break an order that the user relies on, and an existing topic is not
   * ours.
   */
  private static List<Knob> knobs(ResolvedScenario resolved) {
    Scenario scenario = resolved.scenario();
    boolean shapeIsFree =
        scenario.topics() instanceof Topics.Created
            && scenario.guarantee() == Guarantee.AT_LEAST_ONCE;
    return resolved.broker().knobs(scenario).stream()
        .filter(knob -> shapeIsFree || knob.isSetting())
        .toList();
  }

  private Verdict verify(Map<String, String> changes, List<String> sentences) {
    study.note("Running the winner through verify");
    ScenarioDraft draft =
        TrialRunner.changed(start, changes)
            .without(Option.RATE, Option.SLO, Option.GROUPS, Option.PROCESSING_TIME)
            .with(Option.MODE, Mode.VERIFY.toString());
    try {
      RunResult result = study.run("verify", draft);
      sentences.add("Under faults the verdict is " + result.verdict() + ": " + result.reason());
      if (result.verdict() == Verdict.FAIL) {
        sentences.add(
            "So nothing is recommended. The starting settings may fail in the same way: run verify"
                + " on them.");
      }
      return result.verdict();
    } catch (MqlabException e) {
      sentences.add("It could not be tested under faults: " + e.getMessage());
      return Verdict.UNKNOWN;
    }
  }
}
