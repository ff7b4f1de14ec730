package io.mqlab.report.run;

import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Finding.Severity;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.report.compare.TestSeries;
import io.mqlab.result.run.AppResult;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.CpuCost;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.NodeTimeline.Span;
import io.mqlab.result.run.NodeTimeline.State;
import io.mqlab.result.run.OperationResult;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.Throughput;
import io.mqlab.result.run.WorkersResult;
import io.mqlab.store.run.RunFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Made-up runs. A test takes one, changes the fields that it is about, and draws it. */
public final class TestRun {
  public static final String HOSTILE =
      "</script><!--<img src=x onerror=\"document.title='run'\">'&amp;{{verdict}}]]>";

  Verdict verdict = Verdict.PASS;
  String reason = "All 11,200 acknowledged messages were delivered, through 3 faults.";
  Mode mode = Mode.VERIFY;
  String name = "verify-kafka";
  String target = "kafka";
  String client = "kafka-clients 4.4.0";
  Timeouts timeouts = Timeouts.SHORT;
  public Phases phases = new Phases(2_000, 30_000, 33_000);
  AppResult app;
  OperationResult operations;
  public MessageCounts messages =
      new MessageCounts(11_320L, 11_200L, 20L, 100L, 11_230L, 0L, 0L, 0L, null, 0L, 0L, 0L, 0L);
  Throughput throughput =
      new Throughput(396.0, 397.0, 405_504.0, 406_528.0, 400.0, null, null, null);
  public Latencies latency =
      new Latencies(
          new Percentiles(10_400, 310, 3.1, 1_200, 3_720, 4_010, 4_090, 4_102),
          new Percentiles(10_430, 330, 5.2, 1_260, 3_810, 4_100, 4_160, 4_170));
  Latencies warmupLatency =
      new Latencies(
          new Percentiles(800, 21, 9.4, 48, 170, 212, 212, 212),
          new Percentiles(800, 29, 14.8, 71, 230, 266, 266, 266));
  public List<FaultRecord> faults = new ArrayList<>();
  public List<LossSpan> losses = new ArrayList<>();
  List<NodeTimeline> nodes = new ArrayList<>();
  Map<String, Long> sendErrors = new LinkedHashMap<>();
  Map<String, CheckResult> checks = new LinkedHashMap<>();
  List<Finding> findings = new ArrayList<>();
  Map<String, String> settings = new LinkedHashMap<>();
  Map<String, String> environment = new LinkedHashMap<>();
  public List<String> gauges = List.of();
  public boolean acknowledges = true;
  public boolean receives = true;

  private TestRun() {
    settings.putAll(
        Map.of(
            "run.duration", "28s",
            "run.rate", "400",
            "run.seed", "7",
            "producer.acks", "all",
            "producer.enable.idempotence", "true",
            "consumer.auto.offset.reset", "earliest",
            "topic.min.insync.replicas", "2",
            "broker.broker.session.timeout.ms", "3000",
            "broker.replica.lag.time.max.ms", "4000"));
    environment.put("java", "OpenJDK 17.0.15");
    environment.put("os", "Linux 6.1 amd64");
    environment.put("cores", "2");
  }

  public static TestRun passing() {
    TestRun run = new TestRun();
    run.faults.add(
        fault(
            "partition-leader",
            "n2 was cut off from n1 and n3",
            4_000,
            10_000,
            4_100,
            new Failover("n2", "n1", 7_900)));
    run.faults.add(fault("kill-node", "n3 was killed", 14_000, 18_000, 40, null));
    run.faults.add(fault("hammer-time", "n2 was paused", 23_000, 26_000, 2_900, null));
    run.nodes.add(
        node("n1", new Span(State.FOLLOWER, false, 0, 7_900), span(State.LEADER, 7_900, 33_000)));
    run.nodes.add(
        node(
            "n2",
            span(State.LEADER, 0, 4_000),
            new Span(State.LEADER, true, 4_000, 7_900),
            new Span(State.STALE_LEADER, true, 7_900, 10_000),
            span(State.OUT_OF_SYNC, 10_000, 11_800),
            span(State.FOLLOWER, 11_800, 23_000),
            span(State.PAUSED, 23_000, 26_000),
            span(State.FOLLOWER, 26_000, 33_000)));
    run.nodes.add(
        node(
            "n3",
            span(State.FOLLOWER, 0, 14_000),
            span(State.KILLED, 14_000, 18_000),
            span(State.UP, 18_000, 19_500),
            span(State.OUT_OF_SYNC, 19_500, 21_000),
            span(State.FOLLOWER, 21_000, 33_000)));
    run.sendErrors.put("NotEnoughReplicasException", 20L);
    run.sendErrors.put("TimeoutException", 100L);
    run.checks.put(
        "total-queue",
        new CheckResult(Verdict.PASS, "", Map.of("lostCount", 0, "okCount", 11_200)));
    run.gauges = List.of("cpu.n1", "cpu.n2", "cpu.n3", "memory.n1", "memory.n2", "memory.n3");
    return run;
  }

  static String page(RunFolder folder) {
    return new RunView(folder.readResult(), folder).page().orElseThrow();
  }

  static TestRun failing() {
    TestRun run = passing();
    run.verdict = Verdict.FAIL;
    String evidence =
        "2,140 acknowledged messages were lost. n2 acknowledged them from 4.0 s to 9.6 s, while"
            + " it was cut off from n1 and n3.";
    run.reason = evidence + " Set producer.acks=all.";
    run.messages =
        new MessageCounts(
            11_320L, 11_200L, 20L, 100L, 9_060L, 2_140L, 12L, 0L, null, 3L, 0L, 0L, 0L);
    run.faults.set(0, run.faults.get(0).withWriteOutage(300L));
    run.losses.add(new LossSpan(LossSpan.Kind.LOST, 4_010, 9_600, 2_140, "n2"));
    run.losses.add(new LossSpan(LossSpan.Kind.TRUNCATED, 3_960, 4_000, 12, "n2"));
    run.settings.put("producer.acks", "1");
    run.findings.add(
        new Finding("shared-machine", Severity.INFO, "machine", "Nodes shared 2 cores.", "Ask."));
    run.findings.add(
        new Finding(
            "acks", Severity.CRITICAL, "producer.acks", evidence, "Set producer.acks=all."));
    run.findings.add(
        new Finding(
            "idempotence",
            Severity.WARNING,
            "producer.enable.idempotence",
            "3 messages were delivered twice.",
            "Set producer.enable.idempotence=true."));
    run.checks.put(
        "total-queue",
        new CheckResult(Verdict.FAIL, "2,140 were lost.", Map.of("lostCount", 2_140)));
    return run;
  }

  /** Every send timed out. */
  static TestRun unknown() {
    TestRun run = onUsersCluster();
    run.verdict = Verdict.UNKNOWN;
    run.reason = "No send was acknowledged: all 11,320 timed out, so the run proves nothing.";
    run.messages =
        new MessageCounts(11_320L, 0L, 0L, 11_320L, 0L, 0L, null, 0L, 0L, 0L, 0L, 0L, 0L);
    run.throughput = new Throughput(0.0, 0.0, 0.0, 0.0, 400.0, null, null, null);
    run.latency = new Latencies(null, null);
    run.warmupLatency = null;
    run.acknowledges = false;
    run.receives = false;
    run.faults.add(
        new FaultRecord(
            "external",
            List.of(),
            "left to the user",
            2_000,
            30_000,
            "no failover was seen",
            null,
            null,
            null,
            null,
            null));
    run.sendErrors.put("TimeoutException", 11_320L);
    run.checks.put("ledger", CheckResult.unknown(""));
    return run;
  }

  static TestRun onUsersCluster() {
    TestRun run = new TestRun();
    run.mode = Mode.BENCH;
    run.name = "bench-kafka";
    run.target = "kafka://kafka-1.example:9092";
    run.timeouts = Timeouts.STOCK;
    run.reason = "All 11,200 acknowledged messages were delivered.";
    return run;
  }

  static TestRun producerOnly() {
    TestRun run = onUsersCluster();
    run.reason = "11,200 messages were acknowledged. Nothing read them.";
    run.messages =
        new MessageCounts(
            11_200L, 11_200L, 0L, 0L, null, null, null, null, null, null, null, null, null);
    run.throughput = new Throughput(400.0, null, 409_600.0, null, null, 2.5, null, null);
    run.latency = new Latencies(run.latency.publish(), null);
    run.warmupLatency = null;
    run.receives = false;
    return run;
  }

  static TestRun consumerOnly() {
    TestRun run = onUsersCluster();
    run.reason = "11,200 messages were read.";
    run.messages =
        new MessageCounts(
            null, null, null, null, 11_200L, null, null, null, null, null, null, null, null);
    run.throughput = new Throughput(null, 400.0, null, 409_600.0, null, null, null, null);
    run.latency = new Latencies(null, null);
    run.warmupLatency = null;
    run.acknowledges = false;
    return run;
  }

  /** A fault every 5 minutes, one of which lost messages. */
  static TestRun lasting(int hours) {
    TestRun run = failing();
    long endMs = hours * 3_600_000L;
    run.phases = new Phases(60_000, endMs - 10_000, endMs);
    run.faults.clear();
    List<Span> spans = new ArrayList<>();
    for (long at = 0; at < endMs; at += 300_000) {
      Failover failover = new Failover("n1", "n2", at + 284_000);
      run.faults.add(
          fault("kill-leader", "n1 was killed", at + 280_000, at + 288_000, 4_000, failover));
      spans.add(span(State.LEADER, at, at + 280_000));
      spans.add(span(State.KILLED, at + 280_000, at + 288_000));
      spans.add(span(State.FOLLOWER, at + 288_000, at + 300_000));
    }
    run.nodes = List.of(new NodeTimeline("n1", spans));
    run.losses = List.of(new LossSpan(LossSpan.Kind.LOST, 1_779_000, 1_780_000, 2_140, "n1"));
    return run;
  }

  /** The given text in every place that a user or a broker can fill. */
  static TestRun saying(String text) {
    TestRun run = failing();
    run.reason = "reason " + text;
    run.name = text;
    run.target = text;
    run.client = text;
    run.faults.add(
        new FaultRecord(
            text,
            List.of(text),
            text,
            27_000,
            29_000,
            text,
            new Failover(text, text, 28_000),
            1L,
            1L,
            null,
            null));
    run.losses.add(new LossSpan(LossSpan.Kind.LOST, 27_000, 29_000, 1, text));
    run.nodes.add(node(text, span(State.CRASHED, 0, 33_000)));
    run.sendErrors.put(text, 1L);
    run.checks.put(text, new CheckResult(Verdict.FAIL, text, Map.of(text, List.of(text))));
    run.findings.add(new Finding(text, Severity.WARNING, text, "evidence " + text, text));
    run.settings.put("client." + text, text);
    run.environment.put(text, text);
    run.gauges = List.of(text + "." + text);
    return run;
  }

  WorkersResult crew;
  List<Claim> claims;
  Boolean unconfirmed;
  List<FileUse> files;

  RunResult result() {
    return new RunResult(
        RunResult.FORMAT,
        verdict,
        reason,
        claims,
        mode,
        name,
        target,
        client,
        timeouts,
        "5f3a9c1e",
        7,
        "2026-03-14T09:26:53.589Z",
        phases,
        messages,
        unconfirmed,
        operations,
        app,
        throughput,
        latency,
        warmupLatency,
        new CpuCost(null, null),
        null,
        null,
        crew,
        faults,
        losses,
        nodes,
        sendErrors,
        checks,
        findings,
        settings,
        files,
        environment);
  }

  public RunFolder writeTo(Path path) {
    RunFolder folder = RunFolder.createAt(path);
    folder.writeResult(result());
    new TestSeries(this).writeTo(folder);
    return folder;
  }

  private static FaultRecord fault(
      String name, String description, long startMs, long endMs, long outageMs, Failover failover) {
    return new FaultRecord(
        name,
        List.of("n2"),
        description,
        startMs,
        endMs,
        null,
        failover,
        outageMs,
        1_800L,
        null,
        null);
  }

  private static NodeTimeline node(String name, Span... spans) {
    return new NodeTimeline(name, List.of(spans));
  }

  private static Span span(State state, long startMs, long endMs) {
    return new Span(state, false, startMs, endMs);
  }
}
