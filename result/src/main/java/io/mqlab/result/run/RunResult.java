package io.mqlab.result.run;

import io.mqlab.api.Names;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Guarantee;
import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code result.json}.
 *
 * @param client the client library that carried the load
 * @param unconfirmed true if the producers asked for no acknowledgement. What is counted as
 *     acknowledged has then only been sent
 * @param operations of a workload other than the queue. Its messages then have no counts, and what
 *     is said of sends is said of operations
 * @param app in a run of the user's application. A message is then received once its result is
 * @param latency after the warm-up
 * @param crew the workers, if the load came from several processes
 * @param sendErrors how often each error ended a send
 * @param checks each check's verdict and figures, by name
 * @param settings the settings in force, as {@code scope.key}, with secrets hidden
 * @param settingsFiles what became of each key of the user's own files, if any were given
 */
@Result.Stored
public record RunResult(
    int format,
    Verdict verdict,
    String reason,
    @Nullable List<Claim> claims,
    Mode mode,
    String name,
    String target,
    String client,
    Timeouts timeouts,
    String runId,
    long seed,
    String startedAt,
    Phases phases,
    MessageCounts messages,
    @Nullable Boolean unconfirmed,
    @Nullable OperationResult operations,
    @Nullable AppResult app,
    Throughput throughput,
    Latencies latency,
    @Nullable Latencies warmupLatency,
    CpuCost cpu,
    @Nullable StressResult stress,
    @Nullable BacklogResult backlog,
    @Nullable WorkersResult crew,
    List<FaultRecord> faults,
    List<LossSpan> losses,
    List<NodeTimeline> nodes,
    Map<String, Long> sendErrors,
    Map<String, CheckResult> checks,
    List<Finding> findings,
    Map<String, String> settings,
    @Nullable List<FileUse> settingsFiles,
    Map<String, String> environment)
    implements Result {
  /** The guarantee to which the run held its history, if it had one. */
  public Optional<Guarantee> guarantee() {
    return Stream.of("total-queue", "log")
        .flatMap(name -> Stream.ofNullable(checks.get(name)))
        .flatMap(check -> Stream.ofNullable(check.details().get("guarantee")))
        .findFirst()
        .map(name -> Names.parse(Guarantee.class, "guarantee", name.toString()));
  }
}
