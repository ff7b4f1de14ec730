package io.mqlab.engine.judge;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.ClockSkew;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.HistoryRecorder;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.ledger.Ledger;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.engine.run.Merge;
import io.mqlab.result.run.BacklogResult;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SampleWriter;
import io.mqlab.store.scenario.ResolvedScenario;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/**
 * A run on a made-up broker, which the real recorders and meters write into folders. Each shard
 * writes to every partition, and one partition is read by each.
 */
final class SimulatedRun {
  /** What becomes of one message. */
  enum Fate {
    DELIVERED,
    /** Acknowledged, and neither delivered nor in the log. */
    LOST,
    /** Acknowledged and in the log, but not delivered. */
    SKIPPED,
    /** Acknowledged and delivered. Then the log loses it, and gives its offset to the next. */
    ERASED,
    DUPLICATED,
    /** Delivered after all the others. */
    REORDERED,
    /** Delivered once the workers have begun to leave. */
    LATE,
    CORRUPTED,
    REFUSED,
    REFUSED_YET_DELIVERED,
    /** Refused at a retry, and delivered since the first attempt had arrived. */
    REFUSED_AT_RETRY,
    TIMED_OUT,
    /** It falls due, and never goes. */
    UNSENT
  }

  private static final Map<Fate, SendError> ERRORS =
      Map.of(
          Fate.REFUSED, new SendError(SendError.Kind.REFUSED, "Busy", "go away"),
          Fate.REFUSED_YET_DELIVERED, new SendError(SendError.Kind.REFUSED, "Busy", "go away"),
          Fate.REFUSED_AT_RETRY,
              new SendError(SendError.Kind.REFUSED_MAYBE_WRITTEN, "Busy", "go away"),
          Fate.TIMED_OUT, new SendError(SendError.Kind.INDETERMINATE, "Timeout", "no answer"));
  private static final long MILLI = 1_000_000;

  private final ResolvedScenario resolved;
  private final Load load;
  private final Map<Integer, Fate> fates = new HashMap<>();
  private final List<FaultRecord> faults = new ArrayList<>();
  private final List<NodeTimeline> timelines = new ArrayList<>();
  private final Map<String, String> crashes = new TreeMap<>();
  private final List<Worker> workers = new ArrayList<>();
  private final List<Runnable> lastDeliveries = new ArrayList<>();
  private final List<Runnable> lastRead = new ArrayList<>();
  private LongUnaryOperator answeredAtMs = dueMs -> dueMs + 1;
  private Map<String, Double> gauges = Map.of();
  private int shards = 1;
  private IntPredicate present = any -> true;
  private ClockSkew clockError = ClockSkew.NONE;
  private String cutShort;
  private BacklogResult backlog;
  private boolean drained = true;
  private Boolean logRead;
  private boolean compacted;
  private boolean unconfirmed;
  private boolean cutWithoutRule;
  private long logStart;
  private long[] ends;
  private long[] sequences;
  private long nanos;

  private final Clock clock =
      new Clock() {
        @Override
        public long nanos() {
          return nanos;
        }

        @Override
        public void pause(long pause) {
          nanos += pause;
        }
      };

  private record Worker(
      Shard shard, RunFolder folder, Recorder recorder, Meter meter, SampleWriter series) {}

  SimulatedRun(Mode mode, String options) {
    resolved = TestRecords.resolve(mode, options);
    load = resolved.scenario().load();
  }

  /** For the messages from the first number up to, and not including, the second. */
  SimulatedRun with(Fate fate, int from, int to) {
    return with(fate, from, to, 1);
  }

  SimulatedRun with(Fate fate, int from, int to, int step) {
    for (int message = from; message < to; message += step) {
      fates.put(message, fate);
    }
    return this;
  }

  /** What falls due in this time is answered at its end. */
  SimulatedRun stall(long fromMs, long toMs) {
    LongUnaryOperator before = answeredAtMs;
    answeredAtMs = due -> due >= fromMs && due < toMs ? toMs : before.applyAsLong(due);
    return this;
  }

  SimulatedRun latency(long millis) {
    answeredAtMs = due -> due + millis;
    return this;
  }

  /** The broker takes this many times as long over the load as it was meant to. */
  SimulatedRun slowBy(double times) {
    answeredAtMs = due -> (long) ((double) due * times) + 1;
    return this;
  }

  SimulatedRun machineBusy(double share) {
    gauges = Map.of(Gauge.MACHINE_CPU.of(Gauge.HERE), share);
    return this;
  }

  SimulatedRun shards(int count) {
    shards = count;
    return this;
  }

  SimulatedRun without(int shard) {
    present = it -> it != shard;
    return this;
  }

  /** That of every shard but the first; null if it is not known. */
  SimulatedRun clockError(ClockSkew error) {
    clockError = error;
    return this;
  }

  SimulatedRun fault(String name, long startMs, long endMs, String doubt) {
    faults.add(
        new FaultRecord(
            name, List.of("n1"), "", startMs, endMs, doubt, null, null, 0L, endMs - startMs, null));
    return this;
  }

  SimulatedRun outOfSync(long startMs, long endMs) {
    NodeTimeline.Span span =
        new NodeTimeline.Span(NodeTimeline.State.OUT_OF_SYNC, false, startMs, endMs);
    timelines.add(new NodeTimeline("n2", List.of(span)));
    return this;
  }

  SimulatedRun crashed(String node, String complaint) {
    crashes.put(node, complaint);
    return this;
  }

  SimulatedRun cutShort(String why) {
    cutShort = why;
    return this;
  }

  SimulatedRun undrained() {
    drained = false;
    return logRead(false);
  }

  /** Otherwise the log is read again if a recorder or a meter gives a reason to, as in a run. */
  SimulatedRun logRead(boolean finished) {
    logRead = finished;
    return this;
  }

  SimulatedRun compacted() {
    compacted = true;
    return this;
  }

  SimulatedRun unconfirmed() {
    unconfirmed = true;
    return this;
  }

  /** The consumers seem to catch up with a backlog in a second. */
  SimulatedRun backlog() {
    backlog = new BacklogResult(50_000, 500, 5000, 1000L, 500.0);
    return this;
  }

  /** Retention takes the first messages before they are read. */
  SimulatedRun expired(int messages) {
    logStart = messages;
    return with(Fate.LOST, 0, messages);
  }

  /** Something else does. */
  SimulatedRun deleted(int messages) {
    cutWithoutRule = true;
    return with(Fate.LOST, 0, messages);
  }

  /** Records the run, and judges nothing but its folder. */
  RunResult judge(Path path) {
    RunFolder folder = RunFolder.createAt(path.resolve("run"));
    for (int index = 0; index < shards; index++) {
      workers.add(
          begin(
              new Shard(index, shards),
              shards == 1 ? folder : RunFolder.createAt(path.resolve("shard-" + index))));
    }
    ends = new long[shards];
    sequences = new long[load.producers()];
    long loadEndMs = load.duration().orElseThrow().toMillis();
    double rate = load.ratePerSecond().orElseThrow();
    for (int message = 0; message < rate * (double) loadEndMs / 1000; message++) {
      play(message, (long) (message * 1000 / rate));
    }
    lastDeliveries.forEach(Runnable::run);
    advanceTo(loadEndMs);
    Evidence evidence = evidence();
    workers.forEach(it -> end(it, it.shard.leads() ? evidence : Evidence.of(true), loadEndMs));
    if (shards == 1) {
      return Judge.of(RecordReader.read(folder), CheckOptions.USUAL);
    }
    new Merge(
            workers.stream()
                .filter(it -> present.test(it.shard.index()))
                .map(Worker::folder)
                .toList())
        .writeTo(folder, Map.of());
    return folder.readResult();
  }

  private Worker begin(Shard shard, RunFolder folder) {
    SampleWriter series = folder.writeSamples();
    series.begin(Instant.EPOCH);
    return new Worker(
        shard,
        folder,
        resolved.scenario().mode() == Mode.VERIFY
            ? new HistoryRecorder(load.producers(), load.consumers(), true, folder.history(), clock)
            : new Ledger(RunPlan.of(resolved), shard, false, folder),
        new Meter(
            resolved.scenario(), /* unconfirmed= */ false, () -> gauges, clock, progress -> {}),
        series);
  }

  private void advanceTo(long millis) {
    for (Deadline tick = workers.get(0).meter.nextTick();
        tick.atNanos() <= millis * MILLI;
        tick = workers.get(0).meter.nextTick()) {
      nanos = Math.max(nanos, tick.atNanos());
      workers.forEach(it -> it.meter.tick(it.series));
    }
    nanos = Math.max(nanos, millis * MILLI);
  }

  private void play(int message, long dueMs) {
    Fate fate = fates.getOrDefault(message, Fate.DELIVERED);
    if (fate == Fate.UNSENT) {
      return;
    }
    advanceTo(answeredAtMs.applyAsLong(dueMs));
    int producer = message % load.producers();
    long sequence = sequences[producer]++;
    int partition = message / load.producers() % shards;
    Recorder.Place place = new Recorder.Place(0, partition, ends[partition]);
    Worker sender = workers.get(producer % shards);
    SendMeter meter = sender.meter.sender(producer);
    long due = dueMs * MILLI;
    sender.recorder.attempted(producer, sequence);
    if (ERRORS.containsKey(fate)) {
      sender.recorder.unacknowledged(producer, sequence, 1, ERRORS.get(fate));
      meter.unacknowledged(0, partition, ERRORS.get(fate), due, nanos);
    } else {
      sender.recorder.acknowledged(producer, sequence, 1, place, null, nanos);
      meter.acknowledged(0, partition, 100, due, due, nanos);
    }
    Recorder.Reader member = new Recorder.Reader(0, 0);
    Consumer<Worker> deliver =
        reader -> {
          if (load.consumers() > 0
              && reader.recorder.delivered(member, producer, sequence, place)) {
            reader.meter.receiver(0).received(100, due, nanos);
          }
        };
    Worker reader = workers.get(partition);
    switch (fate) {
      case DELIVERED, ERASED, REFUSED_YET_DELIVERED, REFUSED_AT_RETRY -> deliver.accept(reader);
      case DUPLICATED -> List.of(reader, sender).forEach(deliver);
      case REORDERED -> lastDeliveries.add(() -> deliver.accept(reader));
      case LATE ->
          lastDeliveries.add(
              () -> {
                ((Ledger) reader.recorder).endStrictCounting(false);
                deliver.accept(reader);
              });
      case CORRUPTED -> {
        reader.recorder.corrupted(member);
        deliver.accept(reader);
      }
      case LOST, SKIPPED, REFUSED, TIMED_OUT, UNSENT -> {}
    }
    if (!Set.of(Fate.ERASED, Fate.REFUSED, Fate.TIMED_OUT).contains(fate)) {
      ends[partition]++;
      if (fate != Fate.LOST) {
        lastRead.add(() -> workers.get(0).recorder.inLog(producer, sequence, place));
      }
    }
  }

  private Evidence evidence() {
    List<Recorder.Place> logEnds =
        IntStream.range(0, shards).mapToObj(it -> new Recorder.Place(0, it, ends[it])).toList();
    boolean missing = fates.containsValue(Fate.LOST) || fates.containsValue(Fate.SKIPPED);
    boolean disturbed =
        resolved.scenario().faults().any()
            || resolved.scenario().mode() == Mode.VERIFY
            || (load.consumers() > 0 ? missing : unconfirmed)
            || workers.stream()
                .anyMatch(
                    it ->
                        it.recorder.hintsAtErasure(logEnds)
                            || it.meter.sawTrouble(Duration.ofSeconds(3)));
    boolean read = Objects.requireNonNullElse(logRead, disturbed);
    if (read) {
      lastRead.forEach(Runnable::run);
    }
    List<Recorder.Place> starts =
        logStart == 0 ? List.of() : List.of(new Recorder.Place(0, 0, logStart));
    return new Evidence(
        drained,
        disturbed,
        read,
        cutWithoutRule ? null : starts,
        logEnds,
        compacted,
        cutWithoutRule);
  }

  private void end(Worker worker, Evidence evidence, long loadEndMs) {
    try (Recorder recorder = worker.recorder;
        SampleWriter series = worker.series) {
      recorder.finish(evidence);
      long unsent =
          worker.shard.leads()
              ? fates.values().stream().filter(it -> it == Fate.UNSENT).count()
              : 0;
      TestRecords.write(
          worker.folder,
          resolved,
          worker.shard,
          worker.shard.leads() ? ClockSkew.NONE : clockError,
          TestRecords.clients(
              worker.meter.finish(series, text -> text),
              loadEndMs,
              clock.millis(),
              new Observations.Sending(0, unsent),
              evidence,
              cutShort,
              faults,
              backlog),
          TestRecords.cluster(unconfirmed, crashes, timelines));
    }
  }
}
