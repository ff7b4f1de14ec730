package io.mqlab.study.hunt;

import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.HuntResult.Violation;
import io.mqlab.result.study.ShrinkResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.shrink.Shrinker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The failures of a hunt, with like ones together. The first of each kind is shrunk. */
final class FailureGroups {
  private final StudyRunner study;
  private final KnownFailures catalog;
  private final List<Group> groups = new ArrayList<>();

  FailureGroups(StudyRunner study, KnownFailures catalog) {
    this.study = study;
    this.catalog = catalog;
  }

  /** Failures with a finding in common, in one workload, under the faults that the first needs. */
  final class Group {
    private final String folder;
    private final ScenarioDraft draft;
    private final RunResult first;
    private final Set<String> failure;
    private final List<Integer> runs = new ArrayList<>();
    private RunFolder smallest;
    private int unrepeated;
    private Optional<ShrinkResult> shrunk = Optional.empty();

    private Group(ScenarioDraft draft, RunFolder run) {
      this.draft = draft;
      this.smallest = run;
      this.first = run.readResult();
      this.failure = new TreeSet<>(Shrinker.failureOf(first));
      String name = failure.stream().findFirst().orElse("failure").replaceAll("[^\\w-]+", "-");
      this.folder = "violations/" + (groups.size() + 1) + "-" + name;
    }

    /** Repeats it with fewer and shorter faults, until the time is up. */
    void shrink(Deadline time) {
      RunFolder work =
          RunFolder.createAt(study.folder().path().resolve("shrinking/" + groups.size()));
      Shrinker shrinker =
          new Shrinker(study.in(work), study.resolve(draft).draft(), smallest, time);
      try {
        ShrinkResult result = shrinker.run();
        work.writeResult(result);
        shrinker
            .smallestFailure()
            .ifPresent(
                run -> {
                  smallest = run;
                  shrunk = Optional.of(result);
                });
        unrepeated = shrunk.isEmpty() ? result.repeats() : 0;
      } catch (MqlabException e) {
        study.note("It could not be shrunk: " + e.getMessage());
      }
      write();
    }

    private List<FaultKind> faults() {
      return ScenarioFile.read(smallest.scenario()).faults();
    }

    private boolean includes(RunResult run, ScenarioDraft other) {
      return workloadOf(run).equals(workloadOf(first))
          && !Collections.disjoint(failure, Shrinker.failureOf(run))
          && faults().stream()
              .allMatch(
                  needed ->
                      other.faults().stream().anyMatch(it -> FaultChoices.standsFor(it, needed)));
    }

    private void write() {
      new ViolationFolder(new RunFolder(study.folder().path().resolve(folder)))
          .write(describe(), smallest);
    }

    private Violation describe() {
      RunResult shown = smallest.readResult();
      return new Violation(
          folder,
          List.copyOf(failure),
          shown.reason(),
          Stream.concat(
                  Stream.of("broker", "upgraded to")
                      .flatMap(it -> Stream.ofNullable(shown.environment().get(it))),
                  Stream.of(shown.client()))
              .toList(),
          shrunk
              .map(ShrinkResult::timeline)
              .orElse(faults().stream().map(FaultKind::name).toList()),
          List.copyOf(runs),
          shrunk.map(ShrinkResult::repeats).orElse(unrepeated),
          shrunk.map(ShrinkResult::failed).orElse(0),
          catalog.like(shown, failure, faults()));
    }
  }

  /** Files a failed run. Returns its group, if it is the first of one. */
  Optional<Group> add(int number, ScenarioDraft draft, RunFolder run) {
    RunResult result = run.readResult();
    Optional<Group> like = groups.stream().filter(it -> it.includes(result, draft)).findFirst();
    Group group = like.orElseGet(() -> new Group(draft, run));
    group.runs.add(number);
    if (like.isPresent()) {
      study.note("That is like " + group.folder + ".");
      return Optional.empty();
    }
    groups.add(group);
    group.write();
    return Optional.of(group);
  }

  List<Violation> all() {
    return groups.stream().map(Group::describe).toList();
  }

  private static String workloadOf(RunResult run) {
    return run.operations() == null ? "" : run.operations().workload();
  }
}
