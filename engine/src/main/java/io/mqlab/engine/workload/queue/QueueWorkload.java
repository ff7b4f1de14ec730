package io.mqlab.engine.workload.queue;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Shard;
import io.mqlab.api.scenario.Topics;
import io.mqlab.engine.cluster.FaultDriver;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.measure.Recovery;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.engine.workload.Monitors;
import io.mqlab.engine.workload.StallDetector;
import io.mqlab.result.run.BacklogResult;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.StressResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One shard's part of a run, from its first client to the last read of the log. */
public final class QueueWorkload {
  private static final Duration QUESTION_TIME = Duration.ofSeconds(60);
  private static final Duration SIZE_QUESTION_TIME = Duration.ofSeconds(2);

  private final QueueClients rig;
  private final Scenario scenario;
  private final Load load;
  private final MessageSession session;
  private final Senders senders;
  private final Drain drain;
  private List<FaultRecord> injected = List.of();
  private @Nullable StressResult stress;
  private @Nullable BacklogResult backlog;

  public QueueWorkload(QueueClients rig) {
    this.rig = rig;
    this.scenario = rig.run.scenario();
    this.load = scenario.load();
    this.session = rig.stage.messages();
    this.senders = rig.senders;
    this.drain = new Drain(rig);
  }

  public Observations.ClientsSeen perform() {
    return load.producers() > 0 ? sendAndReceive() : receiveOnly();
  }

  private Observations.ClientsSeen sendAndReceive() {
    senders.connect(rig.peers.shard(), load.producers(), rig.meter::sender);
    boolean readsLater = load.backlogBytes().isPresent();
    if (!readsLater) {
      rig.startConsumers(true);
    }
    boolean held =
        !scenario.faults().injected().isEmpty() || scenario.mode() == Mode.STRESS || readsLater;
    LoadSchedule schedule = new LoadSchedule(load, held, rig.clock);
    try (Monitors monitors =
        rig.begin(() -> readsLater || rig.everyGroup(it -> rig.peers.joined(session, it)))) {
      senders.start(schedule);
      long loadEndMs = carryLoad(schedule);
      boolean steady = rig.cutShort().isEmpty() && stress == null;
      long unsent = steady ? senders.unsent(schedule, rig.meter.neverSent()) : 0;
      rig.run.progress().note("Draining");
      rig.patience.await(scenario.drainTimeout(), senders::allAnswered);
      Optional<Producer.Compression> compression = senders.compression();
      Long wireBytes = scenario.faults().any() ? null : senders.bytesSent();
      senders.close();
      boolean drained = drain.toTheEnd();
      boolean refused = senders.attempted() > 0 && rig.meter.totals().acknowledged() == 0;
      Observations.Sending sending =
          new Observations.Sending(
              0,
              injected.isEmpty() ? 0 : schedule.overrunMs(),
              unsent,
              compression.orElse(null),
              compression.isPresent() ? rig.wiring.payloads().distinctBytes() : 0,
              wireBytes,
              storedBytes(),
              refused ? drain.refusal().orElse(null) : null);
      return observe(
          monitors,
          loadEndMs,
          sending,
          () -> drain.evidence(drained && rig.failure.get().isEmpty()));
    }
  }

  /** Sees the load to its end, and returns when that was. */
  private long carryLoad(LoadSchedule schedule) {
    FaultDriver faults = new FaultDriver(rig, schedule, rig.wiring.recorder()::fault);
    long endMs;
    try (faults) {
      faults.start(rig.stage.targets(), senders, rig.receivers);
      if (scenario.mode() == Mode.STRESS) {
        stress = rig.run.stressSearch().run(scenario, new QueueLoadControl(rig, schedule));
        schedule.endNow();
      } else if (load.backlogBytes().isPresent()) {
        backlog = new BacklogTrial(rig, schedule).run(load.backlogBytes().getAsLong()).orElse(null);
        schedule.release(rig.clock.nanos());
      }
      Runnable checkProgress = rig.progressCheck();
      // A shard with no producer has a load as long as the others'.
      boolean idle =
          load.messages().isEmpty() && rig.peers.shard().producers(load.producers()).isEmpty();
      endMs =
          rig.awaitEndOfLoad(
              schedule,
              () -> {
                checkProgress.run();
                return !idle && senders.doneSending();
              });
    }
    injected = faults.records();
    return endMs;
  }

  private @Nullable Long storedBytes() {
    boolean fair = scenario.topics() instanceof Topics.Created && !scenario.faults().any();
    OptionalLong bytes =
        session
            .ability(Log.class)
            .filter(log -> fair && rig.peers.shard().leads() && !log.compacted())
            .map(log -> log.storedBytes(rig.patience.deadline(SIZE_QUESTION_TIME)))
            .orElse(OptionalLong.empty());
    return bytes.isPresent() ? bytes.getAsLong() : null;
  }

  /** Times the reading of the user's topic, or of messages that are written first, unmeasured. */
  private Observations.ClientsSeen receiveOnly() {
    boolean own = scenario.topics() instanceof Topics.Created;
    if (own) {
      fill();
    }
    Optional<DrainGoal> end = session.drainGoal(rig.patience.deadline(QUESTION_TIME));
    try (Monitors monitors = rig.begin(() -> true)) {
      rig.startConsumers(true);
      boolean followsLiveTopic = !own && load.duration().isPresent();
      Optional<Deadline> deadline = load.duration().map(load.warmup()::plus).map(rig.clock::after);
      StallDetector stall =
          new StallDetector(rig.receivers::fewestTaken, scenario.drainTimeout(), rig.clock);
      BooleanSupplier atEnd = () -> end.filter(it -> rig.everyGroup(it::reachedBy)).isPresent();
      rig.superviseUntil(
          () ->
              deadline.filter(Deadline::passed).isPresent()
                  || rig.receivers.fewestTaken() >= load.messages().orElse(Long.MAX_VALUE)
                  || (!followsLiveTopic && (atEnd.getAsBoolean() || stall.tooLong())));
      long loadEndMs = rig.clock.millis();
      if (!followsLiveTopic && stall.tooLong()) {
        rig.cutShort("nothing arrived for " + Words.seconds(scenario.drainTimeout().toMillis()));
      }
      rig.meter.loadEnded();
      long firstPollMs = Math.min(loadEndMs, rig.receivers.firstPollNanos() / 1_000_000);
      boolean drained = own && drain.toTheEnd() && rig.failure.get().isEmpty();
      rig.receivers.close();
      return observe(
          monitors,
          loadEndMs,
          new Observations.Sending(firstPollMs, 0),
          () -> own ? drain.evidence(drained) : Evidence.of(false));
    }
  }

  private void fill() {
    long messages = load.messages().orElseThrow();
    rig.run
        .progress()
        .note("Writing " + Words.count(messages, "message") + " for the consumers to read");
    SendMeter unmeasured = new SendMeter();
    senders.connect(Shard.ONLY, 1, any -> unmeasured);
    LoadSchedule schedule = LoadSchedule.asFastAsPossible(messages, rig.clock);
    senders.start(schedule);
    StallDetector stall = new StallDetector(senders::attempted, scenario.drainTimeout(), rig.clock);
    boolean whole =
        rig.superviseUntil(() -> senders.doneSending() || stall.tooLong()) && senders.doneSending();
    schedule.endNow();
    rig.patience.await(scenario.drainTimeout(), senders::allAnswered);
    senders.close();
    List<SendMeter.ErrorCount> errors = unmeasured.errors();
    long failed = errors.stream().mapToLong(SendMeter.ErrorCount::count).sum();
    if (!whole || (double) failed > Recovery.TOLERATED * (double) messages) {
      String why =
          errors.isEmpty()
              ? "the broker stopped taking them"
              : Words.count(failed, "send") + " failed, as with " + errors.get(0).example();
      throw new CannotRunException(
          "could not write the messages to be read: " + rig.cutShort().orElse(why) + ".");
    }
  }

  private Observations.ClientsSeen observe(
      Monitors monitors,
      long loadEndMs,
      Observations.Sending sending,
      Supplier<Evidence> evidence) {
    Observations.ClientsSeen seen =
        rig.observe(monitors, loadEndMs, sending, evidence, injected, stress, backlog, null);
    rig.wiring.recorder().finish(seen.evidence());
    return seen;
  }
}
