package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.ClockSkew;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.measure.ReceiveMeter;
import io.mqlab.engine.record.measure.SavedMeasurements;
import io.mqlab.result.run.WorkersResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who took part in a run, how well their clocks agreed, and what each of them found. */
record WorkerSummary(RecordedRun run) {

  /**
   * Null in a run with no workers. In one shard's own view the others are elsewhere, not missing.
   */
  @Nullable WorkersResult result() {
    if (run.first().worker() == null) {
      return null;
    }
    OptionalLong bound = boundNanos();
    return new WorkersResult(
        bound.isPresent() ? roundedUpMs(bound.getAsLong()) : null,
        IntStream.range(0, run.first().shard().count())
            .filter(it -> run.workers() != null || it == run.first().shard().index())
            .mapToObj(this::worker)
            .toList());
  }

  /** A missing shard's messages may be among those timed, and its clock is not known. */
  private OptionalLong boundNanos() {
    List<ClockSkew> clocks =
        run.shards().stream()
            .flatMap(it -> Stream.ofNullable(it.worker()))
            .flatMap(it -> Stream.ofNullable(it.clockError()))
            .toList();
    long widest = ClockSkew.widestNanos(clocks);
    return clocks.size() < run.first().shard().count() || early().mostNanos() > widest
        ? OptionalLong.empty()
        : OptionalLong.of(widest);
  }

  private ReceiveMeter.Early early() {
    return run.shards().stream()
        .map(it -> it.clients().measured().early())
        .reduce(ReceiveMeter.Early.NONE, ReceiveMeter.Early::plus);
  }

  private WorkersResult.Worker worker(int index) {
    RunPlan plan = run.plan();
    Shard shard = new Shard(index, run.first().shard().count());
    Optional<RecordedRun.KnownWorker> about =
        Optional.ofNullable(run.workers()).map(known -> known.get(index));
    String name = about.map(RecordedRun.KnownWorker::name).orElse(null);
    int producers = shard.producers(plan.producers()).size();
    int consumers = shard.consumers(plan.producers(), plan.groups() * plan.consumers());
    Observations seen =
        run.shards().stream().filter(it -> it.shard().equals(shard)).findAny().orElse(null);
    if (seen == null || seen.worker() == null) {
      String why = about.map(RecordedRun.KnownWorker::missing).orElse("its results were not given");
      return new WorkersResult.Worker(
          index, name, why, producers, consumers, null, null, null, null, null);
    }
    ClockSkew error = seen.worker().clockError();
    SavedMeasurements measured = seen.clients().measured();
    return new WorkersResult.Worker(
        index,
        name,
        null,
        producers,
        consumers,
        measured.acknowledged(),
        measured.received(),
        Math.rint((double) seen.worker().calendarOffsetNanos() / 1000) / 1000,
        error == null ? null : roundedUpMs(error.worstNanos()),
        measured.cpuCores() > 0 ? Math.rint(measured.cpuCores() * 100) / 100 : null);
  }

  /** Each shard's own, once for each rule, and those on the clocks. */
  List<Finding> findings() {
    if (run.first().worker() == null) {
      return findingsOf(run.first());
    }
    Map<String, Finding> examples = new LinkedHashMap<>();
    Map<String, List<String>> places = new HashMap<>();
    for (Observations shard : run.shards()) {
      for (Finding finding : findingsOf(shard)) {
        String key = finding.rule() + " " + finding.subject();
        examples.putIfAbsent(key, finding);
        places
            .computeIfAbsent(key, unused -> new ArrayList<>())
            .add(worker(shard.shard().index()).title());
      }
    }
    List<Finding> findings = new ArrayList<>();
    examples.forEach(
        (key, it) -> {
          String seenBy = Words.some(places.getOrDefault(key, List.of()));
          findings.add(it.withEvidence(it.evidence() + " Seen by " + seenBy + "."));
        });
    ReceiveMeter.Early early = early();
    if (early.messages() > 0) {
      findings.add(
          new Finding(
              "negative-latency",
              Finding.Severity.WARNING,
              "clocks",
              Words.count(early.messages(), "message")
                  + " seemed to arrive before being due, by up to "
                  + Words.latency(roundedUpMs(early.mostNanos()))
                  + ", and each counts as 0 ms. "
                  + (boundNanos().isPresent()
                      ? "That is within the clock bound, which is too wide for latencies so short."
                      : "With no bound on the clocks, end-to-end latency cannot be trusted."),
              "Rely on publish latency, which needs only one clock."));
    }
    return findings;
  }

  /** Only a worker's own readings tell whether it was the bottleneck. */
  private List<Finding> findingsOf(Observations shard) {
    RunPlan plan = run.plan();
    SavedMeasurements measured = shard.clients().measured();
    Map<String, Double> readings = measured.readingsUnderLoad();
    boolean flatOut = plan.ratePerSecond() == null || shard.clients().sending().unsent() > 0;
    List<Finding> findings = new ArrayList<>(shard.findings());
    if (readings != null && flatOut && plan.mode() == Mode.BENCH && plan.faults().isEmpty()) {
      Caveats.limit(Bottlenecks.in(readings, measured.cores(), plan.sharesMachine(), false))
          .ifPresent(findings::add);
    }
    return findings;
  }

  private static double roundedUpMs(long nanos) {
    return Math.ceil((double) nanos / 10_000) / 100;
  }
}
