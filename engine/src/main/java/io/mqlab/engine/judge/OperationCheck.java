package io.mqlab.engine.judge;

import static io.mqlab.result.run.Claim.State.HOLDS;
import static io.mqlab.result.run.Claim.State.UNKNOWN;
import static io.mqlab.result.run.Claim.Subject.WORK_DONE;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.CheckResult;
import io.mqlab.check.History;
import io.mqlab.check.Op;
import io.mqlab.check.Verdict;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.OperationResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The findings of a workload's checkers, and whether enough happened for a pass to mean much. */
record OperationCheck(RecordedRun run, History history, Observations.Operations seen) {
  private static final long FEWEST_OK = 20;
  private static final int ONE_OK_IN = 10;

  OperationResult result(Map<String, CheckResult> checks) {
    List<Integer> witness =
        checks.values().stream()
            .filter(it -> it.verdict() == Verdict.FAIL)
            .flatMap(it -> it.witness().stream())
            .distinct()
            .toList();
    return new OperationResult(run.plan().workload(), seen.functions(), witness);
  }

  List<Finding> violations(
      Map<String, CheckResult> checks, Function<String, Optional<Advice.Cause>> causes) {
    List<Finding> findings = new ArrayList<>();
    checks.forEach(
        (name, check) -> {
          if (check.verdict() == Verdict.FAIL) {
            Map<?, ?> anomalies =
                check.details().get(CheckResult.ANOMALIES) instanceof Map<?, ?> told
                    ? told
                    : Map.of(name, check.explanation());
            anomalies.forEach(
                (rule, text) -> {
                  Optional<Advice.Cause> cause = causes.apply(String.valueOf(rule));
                  findings.add(
                      new Finding(
                          String.valueOf(rule),
                          Finding.Severity.CRITICAL,
                          run.plan().workload(),
                          text + cause.map(it -> " " + it.mechanism()).orElse(""),
                          cause.map(Advice.Cause::remedy).orElse(null)));
                });
          }
        });
    return findings;
  }

  Claim work() {
    long healedMs = run.faults().stream().mapToLong(FaultRecord::endMs).max().orElse(0);
    String doubts =
        Stream.concat(
                tooLittle(history, seen, run.phases().loadEndMs(), healedMs)
                    .map(it -> it + run.measured().commonestError())
                    .stream(),
                Stream.ofNullable(seen.unfinished()))
            .collect(Collectors.joining(" "));
    return doubts.isEmpty()
        ? WORK_DONE.is(HOLDS, Words.count(seen.total().ok(), "operation") + " succeeded.")
        : WORK_DONE.is(UNKNOWN, doubts);
  }

  /** A system that refuses everything breaks no rule. */
  static Optional<String> tooLittle(
      History history, Observations.Operations seen, long loadEndMs, long healedMs) {
    OperationResult.Counts total = seen.total();
    if (total.ok() < FEWEST_OK || total.ok() * ONE_OK_IN < total.all()) {
      return Optional.of(
          "Only %s of %s succeeded, which is too few to show much."
              .formatted(Words.count(total.ok()), Words.count(total.all(), "operation")));
    }
    List<String> never =
        seen.functions().entrySet().stream()
            .filter(it -> it.getValue().ok() == 0)
            .map(Map.Entry::getKey)
            .toList();
    if (!never.isEmpty()) {
      return Optional.of("No " + String.join(" or ", never) + " succeeded.");
    }
    IntPredicate ok = at -> history.type(at) == Op.Type.OK;
    long halfMs = loadEndMs / 2;
    Set<String> died = endedAfter(history, seen, halfMs, at -> history.extra(at, "error") != null);
    died.removeAll(endedAfter(history, seen, halfMs, ok));
    if (!died.isEmpty()) {
      return Optional.of(
          "No %s succeeded after %s, so the second half of the run shows little."
              .formatted(String.join(" or ", died), Words.seconds(halfMs)));
    }
    // Writes can stop with no error, as when a pipeline finds no input or its clients hang.
    long sinceMs = Math.max(healedMs, halfMs);
    return seen.writes().isEmpty()
            || !Collections.disjoint(seen.writes(), endedAfter(history, seen, sinceMs, ok))
        ? Optional.empty()
        : Optional.of(
            "No %s succeeded after %s, so writes may have stopped for good."
                .formatted(String.join(" or ", seen.writes()), Words.seconds(sinceMs)));
  }

  /** The kinds of the load's operations that ended so. One that outlasted the load counts too. */
  private static Set<String> endedAfter(
      History history, Observations.Operations seen, long millis, IntPredicate how) {
    long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    Set<String> kinds = new TreeSet<>();
    for (int at = history.size() - 1; at >= 0 && history.timeNanos(at) >= nanos; at--) {
      if (history.isClient(at) && history.timeNanos(at) <= seen.workEndNanos() && how.test(at)) {
        kinds.add(history.f(at));
      }
    }
    return kinds;
  }
}
