package io.mqlab.engine.judge;

import io.mqlab.api.Clock;
import io.mqlab.api.Names;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Partition;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.result.FaultRecord;
import io.mqlab.api.result.Phases;
import io.mqlab.api.result.RunResult;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.account.Account;
import io.mqlab.engine.account.Evidence;
import io.mqlab.engine.account.HistoryRecorder;
import io.mqlab.engine.account.Ledger;
import io.mqlab.engine.account.Recorder;
import io.mqlab.engine.measure.Measurements;
import io.mqlab.engine.measure.Meter;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SampleWriter;
import io.mqlab.store.scenario.Draft;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.Resolver;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A run on a made-up broker, which the real recorders and meters write into a folder. */
final class SimulatedRun {
  /** What becomes of one message. */
  enum Fate {
    DELIVERED,
    /** Acknowledged, and neither delivered nor in the log. */
    LOST,
    /** Acknowledged and in the log, but not delivered. */
    SKIPPED,
    /** Acknowledged and delivered, but not in the log. */
    ERASED,
    DUPLICATED,
    /** Delivered after all the others. */
    REORDERED,
    CORRUPTED,
    REFUSED,
    REFUSED_YET_DELIVERED,
    TIMED_OUT
  }

  private static final SendError REFUSAL = new SendError(SendError.Kind.REFUSED, "Busy", "go away");
  private static final SendError TIME_OUT =
      new SendError(SendError.Kind.INDETERMINATE, "Timeout", "no answer");

  final Scenario scenario;
  private final Map<Integer, Fate> fates = new HashMap<>();
  private final List<FaultRecord> faults = new ArrayList<>();
  private final Map<String, String> crashes = new TreeMap<>();
  private String cutShort;
  private boolean drained = true;
  private boolean logRead;
  private boolean compacted;
  private long logStart;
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

  /** By default, 1,000 messages in ten seconds. Options are written {@code KEY=VALUE}. */
  SimulatedRun(Mode mode, String options) {
    Draft draft = Draft.EMPTY.with(Option.MODE, mode.toString());
    for (String option :
        ("target=made-up rate=100 duration=10s warmup=0s fault=none producers=2 consumers=1 "
                + options)
            .split(" ")) {
      String[] parts = option.split("=", 2);
      draft = draft.with(Names.parse(Option.class, "option", parts[0]), parts[1]);
    }
    scenario = Resolver.resolve(draft, Map.of(), (target, jar) -> new MadeUp()).scenario();
    logRead = mode == Mode.VERIFY || scenario.faults().any();
  }

  /** For the messages from the first number up to, and not including, the second. */
  SimulatedRun with(Fate fate, int from, int to) {
    for (int message = from; message < to; message++) {
      fates.put(message, fate);
    }
    return this;
  }

  SimulatedRun fault(String name, long startMs, long endMs, String doubt) {
    faults.add(
        new FaultRecord(
            name, List.of("n1"), "n1 was struck", startMs, endMs, doubt, null, null, 0L));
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

  SimulatedRun logRead(boolean finished) {
    logRead = finished;
    return this;
  }

  SimulatedRun compacted() {
    compacted = true;
    return this;
  }

  /** Retention takes the first messages before they are read. */
  SimulatedRun expired(int messages) {
    logStart = messages;
    return with(Fate.LOST, 0, messages);
  }

  RunResult judge(Path path) {
    RunFolder folder = RunFolder.createAt(path);
    Load load = scenario.load();
    Meter meter = new Meter(scenario, Map::of, clock, progress -> {});
    long endMs = load.duration().orElseThrow().toMillis();
    try (SampleWriter series = folder.writeSamples();
        Recorder recorder =
            scenario.mode() == Mode.VERIFY
                ? new HistoryRecorder(
                    load.producers(),
                    load.consumers(),
                    scenario.guarantee(),
                    true,
                    folder.history(),
                    clock)
                : new Ledger(load.producers(), load.readingGroups(), folder, clock)) {
      series.begin(Instant.EPOCH);
      double rate = load.ratePerSecond().orElseThrow();
      List<Runnable> last = new ArrayList<>();
      for (int message = 0; message < rate * (double) endMs / 1000; message++) {
        nanos = (long) (message * 1e9 / rate);
        if (meter.nextTick().passed()) {
          meter.tick(series);
        }
        play(message, recorder, meter, last);
      }
      last.forEach(Runnable::run);
      nanos = endMs * 1_000_000;
      Measurements measured = meter.finish(series);
      Account account =
          recorder.finish(
              new Evidence(
                  drained,
                  logRead,
                  logStart == 0 ? Map.of() : Map.of(new Partition(0, 0), logStart),
                  compacted));
      Observations seen =
          new Observations(
              Instant.EPOCH,
              new Phases(0, endMs, endMs),
              new Observations.Sending(0, endMs, 0),
              measured,
              account,
              Optional.empty(),
              drained,
              faults,
              Optional.empty(),
              Optional.empty(),
              new Observations.ClusterSeen(
                  List.of(), crashes, 3, true, true, List.of(), Optional.empty()),
              Optional.ofNullable(cutShort),
              Optional.empty());
      Judge judge = new Judge(scenario, seen, List.of(), text -> text);
      return Results.of(scenario, seen, judge, "1", "made-up", null, Map.of(), Map.of());
    }
  }

  private void play(int message, Recorder recorder, Meter meter, List<Runnable> last) {
    Fate fate = fates.getOrDefault(message, Fate.DELIVERED);
    int producer = message % scenario.load().producers();
    long sequence = message / scenario.load().producers();
    Recorder.Place place = new Recorder.Place(0, 0, message);
    Recorder.Reader reader = new Recorder.Reader(0, 0);
    long due = nanos;
    nanos += 1_000_000;
    recorder.attempted(producer, sequence);
    if (Set.of(Fate.REFUSED, Fate.REFUSED_YET_DELIVERED, Fate.TIMED_OUT).contains(fate)) {
      SendError error = fate == Fate.TIMED_OUT ? TIME_OUT : REFUSAL;
      recorder.unacknowledged(producer, sequence, error);
      meter.sender(producer).unacknowledged(0, 0, error, due, nanos);
    } else {
      recorder.acknowledged(producer, sequence, place, null, nanos);
      meter.sender(producer).acknowledged(0, 0, 100, due, due, nanos);
    }
    Runnable deliver =
        () -> {
          if (scenario.load().consumers() > 0
              && recorder.delivered(reader, producer, sequence, place)) {
            meter.receiver(0).received(100, due, nanos);
          }
        };
    switch (fate) {
      case DELIVERED, ERASED, REFUSED_YET_DELIVERED -> deliver.run();
      case DUPLICATED -> List.of(deliver, deliver).forEach(Runnable::run);
      case REORDERED -> last.add(deliver);
      case CORRUPTED -> {
        recorder.corrupted(reader);
        deliver.run();
      }
      case LOST, SKIPPED, REFUSED, TIMED_OUT -> {}
    }
    if (logRead && !Set.of(Fate.LOST, Fate.ERASED, Fate.REFUSED, Fate.TIMED_OUT).contains(fate)) {
      recorder.inLog(producer, sequence, place);
    }
  }

  private static final class MadeUp implements Broker {
    @Override
    public String name() {
      return "made-up";
    }

    @Override
    public void validate(Scenario scenario) {}

    @Override
    public Installation install(Scenario scenario, Artifacts artifacts) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
      throw new UnsupportedOperationException();
    }
  }
}
