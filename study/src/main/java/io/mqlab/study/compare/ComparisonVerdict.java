package io.mqlab.study.compare;

import io.mqlab.api.Words;
import io.mqlab.check.Verdict;
import io.mqlab.result.compare.Change;
import io.mqlab.result.compare.Change.Outcome;
import io.mqlab.result.compare.Comparison.Case;
import io.mqlab.result.compare.Comparison.Row;
import io.mqlab.result.compare.Metric;
import io.mqlab.result.compare.Range;
import io.mqlab.result.run.RunResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The verdict on some figures and the runs behind them, and the sentences that give it. */
final class ComparisonVerdict {

  record Judged(Verdict verdict, String reason) {}

  /** A change that decides; absent if a side lacks the figure. */
  private record Deciding(String name, Metric metric, @Nullable Change change) {
    Outcome outcome() {
      return change == null ? Outcome.CANNOT_TELL : change.outcome();
    }

    double mostWorsening() {
      Range interval = change == null ? null : change.interval();
      return interval == null ? 0 : Statistics.worsening(interval, metric.higherIsBetter()).high();
    }

    String tooNoisy() {
      double share = metric.higherIsBetter() ? -mostWorsening() : mostWorsening();
      return Objects.requireNonNull(change).bounded()
          ? " The runs vary too much: %s may have changed by as much as %s."
              .formatted(name, Change.percent(share))
          : " The runs vary too much to bound the change in " + name + ".";
    }

    String withChange() {
      return name + " " + Change.percent(Objects.requireNonNull(change).share());
    }
  }

  private final List<Deciding> deciding = new ArrayList<>();
  private final List<VariantRuns> sides;
  private final List<ComparedRun> runs;
  private final List<String> newlyFailing = new ArrayList<>();

  ComparisonVerdict(List<ScenarioSides> scenarios, List<Case> cases) {
    sides = scenarios.stream().flatMap(it -> it.sides().stream()).toList();
    runs = sides.stream().flatMap(side -> side.runs().stream()).toList();
    for (ScenarioSides it : scenarios) {
      List<RunResult> base = it.sides().get(0).results();
      if (it.sides().get(0).verifies()
          && base.stream().allMatch(run -> run.verdict() == Verdict.PASS)) {
        it.sides().stream()
            .filter(side -> side.results().stream().anyMatch(run -> run.verdict() == Verdict.FAIL))
            .forEach(
                side ->
                    newlyFailing.add((scenarios.size() > 1 ? it.name() + " " : "") + side.label()));
      }
    }
    for (Case it : cases) {
      for (Row row : it.rows().stream().filter(Row::decides).toList()) {
        for (int side = 1; side < it.sides().size(); side++) {
          String name =
              (cases.size() > 1 ? it.name() + " " : "")
                  + row.metric().label()
                  + (it.sides().size() > 2 ? " at " + it.sides().get(side).label() : "");
          deciding.add(new Deciding(name, row.metric(), row.estimates().get(side).change()));
        }
      }
    }
  }

  /** A series passes when all its runs do. */
  Judged ofSeries(long notRun) {
    Verdict verdict =
        runs.stream()
            .map(ComparedRun::verdict)
            .reduce(notRun > 0 ? Verdict.UNKNOWN : Verdict.PASS, Verdict::and);
    long passed = runs.stream().filter(it -> it.verdict() == Verdict.PASS).count();
    long absent = runs.stream().filter(it -> it.result() == null).count();
    long failed = runs.stream().filter(it -> it.verdict() == Verdict.FAIL).count();
    List<String> parts =
        Stream.of(
                passed + " passed",
                failed + " failed",
                (runs.size() - passed - failed - absent) + " proved nothing",
                absent + " left no result",
                notRun + " never began")
            .filter(part -> !part.startsWith("0 "))
            .toList();
    String tally =
        verdict == Verdict.PASS
            ? (passed == 1 ? "The run passed." : "All " + passed + " runs passed.")
            : "Of " + Words.count(runs.size() + notRun, "run") + ", " + Words.list(parts) + ".";
    String changes =
        listed(" Better: ", Outcome.BETTER)
            + listed(" Worse: ", Outcome.REGRESSION, Outcome.WORSE, Outcome.SLIGHTLY_WORSE);
    if (!deciding.isEmpty() && changes.isEmpty()) {
      changes =
          sides.stream().anyMatch(side -> side.counted().size() < 2)
              ? " A variant needs at least two good runs to tell a difference from noise."
              : " No difference between the variants stands out from the noise." + repeatsNeeded();
    } else if (sides.size() > 1 && !changes.isEmpty()) {
      changes = " Against " + sides.get(0).label() + ":" + changes;
    }
    return new Judged(verdict, tally + passedButLeftOut(runs) + changes);
  }

  /**
   * Fails only on a regression that is shown, and passes only when every one is ruled out.
   *
   * @param unmatched scenarios that only one side ran
   */
  Judged ofComparison(Criteria criteria, List<String> unmatched) {
    String beyond = "egression beyond " + Change.exactPercent(criteria.threshold());
    String others =
        listed(" Worse, but within the threshold: ", Outcome.SLIGHTLY_WORSE)
            + listed(" Worse, perhaps beyond the threshold: ", Outcome.WORSE)
            + listed(" Better: ", Outcome.BETTER);
    if (having(Outcome.REGRESSION).findAny().isPresent()) {
      return new Judged(
          Verdict.FAIL, listed("R" + beyond + ": ", Outcome.REGRESSION) + spoilt() + others);
    }
    if (!newlyFailing.isEmpty()) {
      return new Judged(
          Verdict.FAIL,
          "Under faults, %s failed where every run of the base passed."
                  .formatted(Words.some(newlyFailing))
              + spoilt()
              + others);
    }
    String doubts =
        spoilt()
            + (unmatched.isEmpty() ? "" : " Only one side ran " + Words.some(unmatched) + ".")
            + doubtsAboutFigures(criteria);
    return doubts.isEmpty()
        ? new Judged(Verdict.PASS, "No r" + beyond + "." + others)
        : new Judged(
            Verdict.UNKNOWN, "A r" + beyond + " is neither shown nor ruled out." + doubts + others);
  }

  private String spoilt() {
    List<ComparedRun> spoilt =
        runs.stream().filter(run -> run.status() == ComparedRun.Status.SPOILT).toList();
    long failed = spoilt.stream().filter(run -> run.verdict() == Verdict.FAIL).count();
    long wrong = spoilt.stream().filter(run -> run.verdict() == Verdict.UNKNOWN).count();
    return (failed == 0 ? "" : " " + Words.count(failed, "run") + " FAILED.")
        + (wrong == 0 ? "" : " " + Words.count(wrong, "run") + " went wrong or proved nothing.")
        + passedButLeftOut(spoilt);
  }

  /** A run keeps its own verdict, whether or not its figures can be used. */
  private static String passedButLeftOut(List<ComparedRun> runs) {
    List<ComparedRun> leftOut =
        runs.stream().filter(it -> it.verdict() == Verdict.PASS && !it.counts()).toList();
    return leftOut.isEmpty()
        ? ""
        : " The figures leave out %s that passed%s"
                .formatted(
                    Words.count(leftOut.size(), "run"), leftOut.size() == 1 ? ": " : ". For one, ")
            + leftOut.get(0).why();
  }

  private String doubtsAboutFigures(Criteria criteria) {
    if (sides.stream().anyMatch(side -> side.counted().size() < 2)) {
      return " A side needs at least two good runs to tell a change from noise: use --repeat 5.";
    }
    List<String> unanswered = criteria.unanswered(deciding.stream().map(Deciding::metric).toList());
    if (deciding.isEmpty() || !unanswered.isEmpty()) {
      return " These runs give no measure of %s."
          .formatted(unanswered.isEmpty() ? "speed" : Words.some(unanswered));
    }
    List<String> lacking =
        deciding.stream().filter(it -> it.change() == null).map(Deciding::name).toList();
    return (lacking.isEmpty() ? "" : " Not every run measured " + Words.some(lacking) + ".")
        + having(Outcome.CANNOT_TELL, Outcome.WORSE)
            .filter(it -> it.change() != null)
            .max(Comparator.comparingDouble(Deciding::mostWorsening))
            .map(
                it ->
                    it.tooNoisy() + repeatsNeeded() + " Fewer figures, with --metric, need fewer.")
            .orElse("");
  }

  /** Empty if every change is decided. */
  private String repeatsNeeded() {
    List<Deciding> open =
        having(Outcome.CANNOT_TELL, Outcome.WORSE).filter(it -> it.change() != null).toList();
    List<Integer> needs = new ArrayList<>();
    List<String> hopeless = new ArrayList<>();
    for (Deciding it : open) {
      Optional.ofNullable(Objects.requireNonNull(it.change()).repeatsNeeded())
          .ifPresentOrElse(needs::add, () -> hopeless.add(it.name()));
    }
    return (needs.isEmpty()
            ? ""
            : " With this noise, about %s repeats of each side would decide%s."
                .formatted(
                    Words.count(Collections.max(needs)), hopeless.isEmpty() ? "" : " the others"))
        .transform(
            it ->
                hopeless.isEmpty()
                    ? it
                    : " Not even 1,000 repeats would decide %s: it is too noisy, or too near the threshold."
                            .formatted(Words.some(hopeless))
                        + it);
  }

  private String listed(String lead, Outcome... outcomes) {
    List<String> changes = having(outcomes).map(Deciding::withChange).toList();
    return changes.isEmpty() ? "" : lead + Words.some(changes) + ".";
  }

  private Stream<Deciding> having(Outcome... outcomes) {
    Set<Outcome> wanted = Set.of(outcomes);
    return deciding.stream().filter(it -> wanted.contains(it.outcome()));
  }
}
