package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.Slo;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Guarantee;
import io.mqlab.check.Verdict;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.ledger.ReadMessages;
import io.mqlab.result.run.WorkersResult;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What can be judged less surely when a run's load came from several workers.
 *
 * @param workers null in a run with no workers, of which there is nothing to doubt
 */
record WorkerChecks(RecordedRun run, @Nullable WorkersResult workers) {
  private static final String ALONE =
      "This is one shard. For the verdict, give every shard's run folder to 'mqlab merge'.";

  /** The checks that cannot pass, by name. */
  Map<String, CheckResult> doubts() {
    Map<String, CheckResult> checks = new LinkedHashMap<>();
    if (workers == null) {
      return checks;
    }
    if (!run.whole()) {
      checks.put("workers", CheckResult.unknown(run.workers() == null ? ALONE : absence(workers)));
    }
    Guarantee guarantee = run.plan().guarantee();
    List<ReadMessages> groups = run.ledger().groups();
    if (guarantee.forbidsReordering() && groups.stream().anyMatch(ReadMessages::split)) {
      checks.put(
          "order",
          CheckResult.unknown(
              "Several workers read one partition, and no clock can order their deliveries. Give"
                  + " each consumer partitions of its own."));
    }
    long late = groups.stream().mapToLong(ReadMessages::late).sum();
    if (late > 0 && (guarantee.forbidsDuplicates() || guarantee.forbidsReordering())) {
      checks.put(
          "late deliveries",
          CheckResult.unknown(
              "Deliveries stood still, and "
                  + Words.count(late, "message")
                  + " came only after the workers had begun to leave, when duplicates and order"
                  + " cannot be judged. Give a longer --drain-timeout."));
    }
    return checks;
  }

  Optional<CheckResult> allHere() {
    String all = "The results of " + Words.count(run.shards().size(), "worker") + " are here.";
    return Optional.of(new CheckResult(Verdict.PASS, all))
        .filter(any -> workers != null && run.whole());
  }

  /**
   * An end-to-end limit is decided only if it would be the same at both ends of the clock bound.
   */
  CheckResult limit(Slo slo, long undelivered) {
    if (!run.whole()) {
      return CheckResult.unknown("The limit " + slo.text() + " needs every worker's latencies.");
    }
    Function<Duration, CheckResult> check =
        limit ->
            SloCheck.of(
                new Slo(slo.text(), slo.publish(), slo.percentile(), limit),
                run.measured().measured(),
                undelivered,
                run.sending().unsent(),
                run.plan().groups());
    CheckResult measured = check.apply(slo.limit());
    if (workers == null || slo.publish()) {
      return measured;
    }
    Double boundMs = workers.clockBoundMs();
    if (boundMs == null) {
      return CheckResult.unknown(
          "The limit " + slo.text() + " cannot be judged with no bound on the workers' clocks.");
    }
    Duration bound = Duration.ofNanos((long) Math.ceil(boundMs * 1e6));
    Duration strict = Collections.max(List.of(slo.limit().minus(bound), Duration.ZERO));
    return check.apply(strict).verdict() == check.apply(slo.limit().plus(bound)).verdict()
        ? measured
        : new CheckResult(
            Verdict.UNKNOWN,
            "Whether the limit %s held lies within the clock bound of %s."
                .formatted(slo.text(), Words.latency(boundMs)),
            measured.details());
  }

  private static String absence(WorkersResult result) {
    List<String> missing =
        result.workers().stream()
            .filter(it -> it.missing() != null)
            .map(it -> it.title() + ", as " + it.missing())
            .toList();
    return "Missing: " + Words.some(missing) + ". The figures are those of the other workers.";
  }
}
