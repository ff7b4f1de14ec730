package io.mqlab.study.hunt;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.check.Verdict;
import io.mqlab.engine.run.Runner;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.HuntResult;
import io.mqlab.result.study.HuntResult.Trial;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.CatalogEntry;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.StudyRunner;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs drawn scenarios until the time is up, and follows up each new kind of failure. */
public final class Hunt {
  // In less, a cluster hardly starts.
  private static final Duration SHORTEST_RUN = Duration.ofSeconds(30);
  private static final Duration LONGEST_SHRINK = Duration.ofMinutes(10);
  private static final int MOST_FALSE_STARTS = 3;

  private final Duration budget;
  private final Deadline deadline;
  private final ResolvedScenario calm;
  private final Preferences preferences = new Preferences();
  private final ScenarioSpace space;
  private final States states = new States();
  private final List<Trial> trials = new ArrayList<>();
  private final Draw first;

  /**
   * Plans it, and refuses options that leave nothing to run.
   *
   * @param all the faults that mqlab has, for when the user names none
   */
  public Hunt(
      Runner runner, ScenarioDraft given, List<FaultKind> all, Duration budget, Deadline deadline) {
    this.budget = budget;
    this.deadline = deadline;
    this.calm = runner.resolve(ScenarioSpace.withoutFaults(given));
    BadInputException.refuseIf(
        !calm.scenario().startsCluster(),
        "hunt breaks clusters of its own, so give it a broker's name and not a URL.");
    List<FaultKind> kinds =
        given.has(Option.FAULT)
            ? given.faults()
            : all.stream().filter(FaultKind::injected).toList();
    BadInputException.refuseIf(kinds.isEmpty(), "--fault: hunt needs a fault to inject.");
    this.space =
        new ScenarioSpace(
            given.without(Option.OUT, Option.SEED),
            draft -> {
              ResolvedScenario resolved = runner.resolve(draft);
              runner.validate(resolved);
              return resolved;
            },
            runner::install,
            kinds,
            preferences,
            calm.scenario().seed());
    this.first = space.next();
  }

  /** The result is in the folder after every run, so a hunt that is killed leaves one too. */
  public void run(StudyRunner study) {
    FailureGroups failures =
        new FailureGroups(study, new KnownFailures(CatalogEntry.of(List.of(calm.broker()))));
    study.folder().writeResult(result(failures));
    int falseStarts = 0;
    study.progress().timeLeft(deadline.remaining());
    for (int number = 1; !study.isInterrupted() && (number == 1 || timeLeft()); number++) {
      Draw draw;
      try {
        draw = number == 1 ? first : space.next();
      } catch (MqlabException e) {
        study.note("The hunt ends early, since no further run could be drawn: " + e.getMessage());
        break;
      }
      study.note(
          "Run %s, with %s left: %s"
              .formatted(
                  number,
                  Words.clock(deadline.remaining().toMillis()),
                  Trial.inWords(draw.drawn())));
      try {
        Optional<FailureGroups.Group> news = run(number, draw, study, failures);
        study.folder().writeResult(result(failures));
        if (news.isPresent() && !study.isInterrupted() && timeLeft()) {
          study.note("That is a new kind of failure. Repeating and shrinking it.");
          Duration share = Collections.min(List.of(LONGEST_SHRINK, budget.dividedBy(2)));
          news.get().shrink(deadline.atMost(share));
        }
      } catch (MqlabException e) {
        if (study.isInterrupted()) {
          break;
        }
        if (++falseStarts == MOST_FALSE_STARTS && number == MOST_FALSE_STARTS) {
          throw e;
        }
        study.note("It could not be done: " + e.getMessage());
        preferences.learn(draw.ingredients(), 0);
        String reason = "It could not be done: " + e.getMessage();
        trials.add(
            new Trial(number, draw.drawn(), Verdict.UNKNOWN, reason, 0, kept(number, study)));
      }
      study.folder().writeResult(result(failures));
    }
    study.folder().writeResult(result(failures));
  }

  private Optional<FailureGroups.Group> run(
      int number, Draw draw, StudyRunner study, FailureGroups failures) {
    RunResult result = study.run(nameOf(number), draw.draft());
    RunFolder run = new RunFolder(study.folder().path().resolve(nameOf(number)));
    boolean cutShort = study.isInterrupted() && result.verdict() == Verdict.UNKNOWN;
    int newStates = states.add(result, run);
    preferences.learn(draw.ingredients(), newStates);
    if (cutShort || result.verdict() == Verdict.PASS) {
      FileUtils.deleteQuietly(run.path().toFile());
    }
    if (!cutShort) {
      trials.add(
          new Trial(
              number,
              draw.drawn(),
              result.verdict(),
              result.reason(),
              newStates,
              kept(number, study)));
    }
    return result.verdict() == Verdict.FAIL
        ? failures.add(number, draw.draft(), run)
        : Optional.empty();
  }

  private static String nameOf(int number) {
    return "runs/" + number;
  }

  private static @Nullable String kept(int number, StudyRunner study) {
    return Files.exists(study.folder().path().resolve(nameOf(number))) ? nameOf(number) : null;
  }

  private boolean timeLeft() {
    return deadline.remaining().compareTo(SHORTEST_RUN) > 0;
  }

  private HuntResult result(FailureGroups failures) {
    List<HuntResult.Violation> violations = failures.all();
    long elapsedMs = budget.minus(deadline.remaining()).toMillis();
    HuntVerdict verdict = new HuntVerdict(trials, violations, elapsedMs);
    return new HuntResult(
        HuntResult.FORMAT,
        verdict.verdict(),
        verdict.reason(),
        calm.broker().name(),
        calm.scenario().seed(),
        elapsedMs,
        states.count(),
        List.copyOf(trials),
        violations);
  }
}
