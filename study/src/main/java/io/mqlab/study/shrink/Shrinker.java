package io.mqlab.study.shrink;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import io.mqlab.check.Verdict;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.ShrinkResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.StudyRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Runs a failed scenario again with fewer and shorter faults, and writes the smallest that fails.
 */
public final class Shrinker {
  private static final int REPEATS = 5;
  private static final int RESERVED_REPEATS = 3;

  private final StudyRunner study;
  private final ScenarioDraft original;
  private final RunFolder folder;
  private final RunResult result;
  private final Deadline budget;
  private final Set<String> failure;
  private Duration lastRunTime = Duration.ZERO;
  private int runs;
  private final Map<List<ReplayableFault>, RunFolder> failures = new HashMap<>();
  private List<ReplayableFault> smallest = List.of();

  public Shrinker(StudyRunner study, ScenarioDraft original, RunFolder failed, Deadline budget) {
    this.study = study;
    this.original = original;
    this.folder = failed;
    this.result = failed.readResult();
    this.budget = budget;
    this.failure = failureOf(result);
  }

  /** Refuses a run that cannot be made smaller. */
  public static void check(RunResult result, Scenario scenario) {
    refuseIf(
        result.verdict() != Verdict.FAIL,
        "the run's verdict is " + result.verdict() + ", so it has no failure to shrink.");
    refuseIf(
        scenario.faults().injected().isEmpty(),
        "mqlab injected no fault in this run, so there are none to remove.");
  }

  public ShrinkResult run() {
    Scenario scenario = study.resolve(original).scenario();
    List<ReplayableFault> all = ReplayableFault.of(result, scenario.faults().injected());
    smallest =
        FaultReduction.of(
            all,
            Suspect.among(all, result, folder),
            it -> fails(it, result.seed()).orElse(false),
            () -> timeFor(1 + RESERVED_REPEATS));
    int searchRuns = runs;
    List<Boolean> repeats = new ArrayList<>();
    while (runs < searchRuns + REPEATS && timeFor(1)) {
      fails(smallest, result.seed() + 1 + runs - searchRuns).ifPresent(repeats::add);
    }
    int undecided = runs - searchRuns - repeats.size();
    int again = Collections.frequency(repeats, true);
    String outcome =
        smallest.size() < all.size()
            ? Words.count(all.size(), "fault") + " came down to " + smallest.size()
            : "No fault of " + all.size() + " could be removed";
    String repeated = aboutRepeats(again, repeats.size(), undecided, failure);
    String reason = outcome + " in " + Words.count(searchRuns, "run") + ". " + repeated;
    String comment = "# " + reason.replaceAll("\\R", " ") + "\n";
    Path file = study.folder().path().resolve(ShrinkResult.SCENARIO_FILE);
    study.folder().write(file, comment + ScenarioFile.toYaml(with(smallest, result.seed())));
    return new ShrinkResult(
        ShrinkResult.FORMAT,
        again > 0 ? Verdict.PASS : Verdict.UNKNOWN,
        reason,
        List.copyOf(failure),
        all.size(),
        words(smallest),
        searchRuns,
        repeats.size() + undecided,
        again);
  }

  /** After {@link #run}: a run of the resulting timeline that failed, if any did. */
  public Optional<RunFolder> smallestFailure() {
    return Optional.ofNullable(failures.get(smallest));
  }

  static String aboutRepeats(int failed, int decided, int undecided, Set<String> failure) {
    if (decided + undecided == 0) {
      return "The time ran out before the result could be run again. Give a longer --budget.";
    }
    return "The result failed in %s of %s, with %s"
            .formatted(
                failed,
                Words.count(decided + undecided, "further run"),
                String.join(" or ", failure))
        + (undecided == 0 ? "." : "; " + undecided + " of them proved nothing.");
  }

  /** Whether the run shows the failure; empty if it proved nothing. Another is another bug. */
  static Optional<Boolean> shows(RunResult run, Set<String> failure) {
    return run.verdict() == Verdict.UNKNOWN
        ? Optional.empty()
        : Optional.of(!Collections.disjoint(failure, failureOf(run)));
  }

  /** Empty if the run was cut short or unknown, since that says nothing. */
  private Optional<Boolean> fails(List<ReplayableFault> faults, long seed) {
    runs++;
    String timeline = faults.isEmpty() ? "no fault" : String.join(", ", words(faults));
    study.note(
        "Run %s, with at most %s left: %s"
            .formatted(runs, Words.clock(budget.remaining().toMillis()), timeline));
    Duration before = budget.remaining();
    try {
      String name = "run-" + runs;
      Optional<Boolean> shown = shows(study.run(name, with(faults, seed)), failure);
      if (shown.orElse(false)) {
        failures.put(faults, new RunFolder(study.folder().path().resolve(name)));
      }
      return shown.filter(failed -> failed || !study.isInterrupted());
    } catch (CannotRunException e) {
      if (runs == 1 && !study.isInterrupted()) {
        throw e;
      }
      study.note("It could not run: " + e.getMessage());
      return Optional.empty();
    } finally {
      lastRunTime = before.minus(budget.remaining());
    }
  }

  private boolean timeFor(int moreRuns) {
    return !study.isInterrupted()
        && budget.remaining().compareTo(lastRunTime.multipliedBy(moreRuns)) > 0;
  }

  private ScenarioDraft with(List<ReplayableFault> faults, long seed) {
    ScenarioDraft draft =
        original
            .without(
                Option.FAULT,
                Option.FAULT_DURATION,
                Option.FAULT_INTERVAL,
                Option.FAULT_OVERLAP,
                Option.FAULT_TARGET,
                Option.TIMELINE)
            .forFaults(faults.stream().map(ReplayableFault::kind).toList())
            .with(Option.SEED, String.valueOf(seed));
    // A timeline keeps the load going for as long as it needs.
    return faults.isEmpty()
        ? draft.with(Option.FAULT, FaultKind.NONE.toString()).with(Option.DURATION, "10s")
        : draft.with(Option.TIMELINE, String.join(", ", words(faults))).with(Option.DURATION, "1s");
  }

  private List<String> words(List<ReplayableFault> faults) {
    return ReplayableFault.timeline(faults, result.phases().warmupEndMs()).stream()
        .map(Step::toString)
        .toList();
  }

  /** The rules of its critical findings, or else the checks that failed. */
  public static Set<String> failureOf(RunResult run) {
    Set<String> names = new TreeSet<>();
    StudyRunner.anomalies(run).forEach(it -> names.add(it.rule()));
    if (names.isEmpty()) {
      run.checks().entrySet().stream()
          .filter(check -> check.getValue().verdict() == Verdict.FAIL)
          .forEach(check -> names.add(check.getKey()));
    }
    return names;
  }
}
