package io.mqlab.engine.workload.queue;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import io.mqlab.engine.Run;
import io.mqlab.engine.StallDetector;
import io.mqlab.engine.cluster.LogWatch;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.HistoryRecorder;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.measure.Recovery;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.engine.workload.FaultDriver;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.engine.workload.Monitors;
import io.mqlab.engine.workload.Supervisor;
import io.mqlab.engine.workload.WorkloadContext;
import io.mqlab.result.run.BacklogResult;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.StressResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One shard's part of a run, from its first client to the last read of the log. */
public final class QueueWorkload implements AutoCloseable {
  private static final Duration REQUEST_TIME = Duration.ofSeconds(60);
  private static final Duration SIZE_REQUEST_TIME = Duration.ofSeconds(2);
  private static final Duration REFUSAL_REQUEST_TIME = Duration.ofSeconds(10);
  private static final Duration LONGEST_USUAL_FAULT = Duration.ofSeconds(90);

  private final WorkloadContext context;
  private final Scenario scenario;
  private final Load load;
  private final MessageSession session;
  private final Supervisor supervisor;
  private final Shard shard;
  private final Payloads payloads;
  private final LoadControl.StressSearch search;
  private final Optional<LogWatch> logWatch;
  private final Recorder recorder;
  private final Senders senders;
  private final Receivers receivers;
  private final Drain drain;
  private List<FaultRecord> injected = List.of();
  private @Nullable StressResult stress;
  private @Nullable BacklogResult backlog;

  public QueueWorkload(
      WorkloadContext context, Payloads payloads, LoadControl.StressSearch search) {
    Run run = context.run();
    this.context = context;
    this.scenario = run.scenario();
    this.load = scenario.load();
    this.session = context.cluster().messages();
    this.supervisor = context.supervisor();
    this.shard = context.peers().shard();
    this.payloads = payloads;
    this.search = search;
    Optional<Log> log = session.ability(Log.class);
    this.logWatch = log.map(it -> new LogWatch(it, payloads.longest(), run.clock()));
    Clock clock = context.clock();
    this.recorder =
        scenario.mode() == Mode.VERIFY
            ? new HistoryRecorder(
                load.producers(), load.consumers(), log.isPresent(), run.folder().history(), clock)
            : context.peers().ledger(RunPlan.of(run.resolved()), run.folder());
    ClientContext clients = new ClientContext(scenario, run.id(), payloads, recorder, clock);
    this.senders = new Senders(clients, session, supervisor.failure());
    this.receivers = new Receivers(clients, session, context.meter(), supervisor.failure());
    this.drain = new Drain(context, recorder, receivers, logWatch);
  }

  public Observations.ClientsSeen perform() {
    int consumers =
        IntStream.range(0, load.readingGroups()).map(it -> shard.members(load, it).size()).sum();
    ClientThreads.requireFiles(
        session.openFiles(shard.producers(load.producers()).size(), consumers));
    return load.producers() > 0 ? sendAndReceive() : receiveOnly();
  }

  private Observations.ClientsSeen sendAndReceive() {
    context.run().progress().phase("Connecting the clients");
    // A backlog is unread by design.
    if (load.consumers() > 0 && load.backlogBytes().isEmpty()) {
      context.gauges().include(new UnaccountedGauge(recorder, context.run().clock()));
    }
    senders.connect(shard, load.producers(), context.meter()::sender, supervisor::refuseIfStopped);
    boolean readsLater = load.backlogBytes().isPresent();
    if (!readsLater) {
      receivers.start(shard, true);
    }
    boolean held =
        !scenario.faults().injected().isEmpty() || scenario.mode() == Mode.STRESS || readsLater;
    LoadSchedule schedule = new LoadSchedule(load, held, context.clock());
    BooleanSupplier ready =
        () -> readsLater || receivers.everyGroup(it -> context.peers().joined(session, it));
    // The usual wait for the groups is too short for very many consumers.
    supervisor.await(Receivers.TIME_FOR_EACH.multipliedBy(receivers.count()), ready);
    try (Monitors monitors = new Monitors(context, ready, logWatch)) {
      senders.start(schedule);
      long loadEndMs = carryLoad(schedule);
      boolean steady = supervisor.cutShort().isEmpty() && stress == null;
      long unsent = steady ? senders.unsent(schedule, context.meter().neverSent()) : 0;
      context.run().progress().begin("Draining");
      supervisor.await(scenario.drainTimeout(), senders::allAnswered);
      Optional<Producer.Compression> compression = senders.compression();
      Long wireBytes = scenario.faults().any() ? null : senders.bytesSent();
      senders.close();
      boolean drained = drain.toTheEnd();
      boolean refused = senders.attempted() > 0 && context.meter().totals().acknowledged() == 0;
      Observations.Sending sending =
          new Observations.Sending(
              0,
              injected.isEmpty() ? 0 : schedule.overrunMs(),
              unsent,
              compression.orElse(null),
              compression.isPresent() ? payloads.distinctBytes() : 0,
              wireBytes,
              storedBytes(),
              refused ? refusal().orElse(null) : null);
      return observe(
          monitors,
          loadEndMs,
          sending,
          () -> drain.evidence(drained && supervisor.failure().get().isEmpty()));
    }
  }

  /** Sees the load to its end, and returns when that was. */
  private long carryLoad(LoadSchedule schedule) {
    FaultDriver faults = new FaultDriver(context, schedule, recorder::fault);
    long endMs;
    try (faults) {
      faults.start(context.cluster().targets(), senders, receivers);
      if (scenario.mode() == Mode.STRESS) {
        stress = search.run(scenario, new QueueLoadControl(context, schedule, senders::attempted));
        schedule.endNow();
      } else if (load.backlogBytes().isPresent()) {
        BacklogTrial trial = new BacklogTrial(context, schedule, senders, receivers);
        backlog = trial.run(load.backlogBytes().getAsLong()).orElse(null);
        schedule.release(context.clock().nanos());
      }
      Runnable checkProgress = progressCheck();
      // A shard with no producer has a load as long as the others'.
      boolean idle = load.messages().isEmpty() && shard.producers(load.producers()).isEmpty();
      endMs =
          context.awaitEndOfLoad(
              schedule,
              () -> {
                checkProgress.run();
                return !idle && senders.doneSending();
              });
    }
    injected = faults.records();
    return endMs;
  }

  /**
   * A load with no duration would wait out every message on a dead broker, so this cuts it short.
   */
  private Runnable progressCheck() {
    if (load.duration().isPresent()) {
      return () -> {};
    }
    double spacingMs =
        1000.0 * shard.count() / load.ratePerSecond().orElse(Double.POSITIVE_INFINITY);
    FaultPlan faults = scenario.faults();
    Duration fault = faults.any() ? faults.duration().orElse(LONGEST_USUAL_FAULT) : Duration.ZERO;
    Duration limit = scenario.drainTimeout().plusMillis((long) spacingMs).plus(fault);
    StallDetector stall =
        new StallDetector(
            context.meter()::acknowledgedByLastTick, limit.plusSeconds(1), context.clock());
    return () -> {
      if (stall.tooLong()) {
        supervisor.cutShort("nothing was acknowledged for " + Words.seconds(limit.toMillis()));
      }
    };
  }

  /** The broker's own word on why nothing was acknowledged, if it has one. */
  private Optional<String> refusal() {
    Deadline deadline = supervisor.deadline(REFUSAL_REQUEST_TIME);
    return session.refusalOf(payloads.source(0, 1).get(), deadline).map(context.run()::scrub);
  }

  private @Nullable Long storedBytes() {
    boolean fair = scenario.topics() instanceof Topics.Created && !scenario.faults().any();
    OptionalLong bytes =
        session
            .ability(Log.class)
            .filter(log -> fair && shard.leads() && !log.compacted())
            .map(log -> log.storedBytes(supervisor.deadline(SIZE_REQUEST_TIME)))
            .orElse(OptionalLong.empty());
    return bytes.isPresent() ? bytes.getAsLong() : null;
  }

  /** Times the reading of the user's topic, or of messages that are written first, unmeasured. */
  private Observations.ClientsSeen receiveOnly() {
    boolean own = scenario.topics() instanceof Topics.Created;
    if (own) {
      fill();
    }
    Optional<DrainGoal> end = session.drainGoal(supervisor.deadline(REQUEST_TIME));
    try (Monitors monitors = new Monitors(context, () -> true, logWatch)) {
      receivers.start(shard, true);
      boolean followsLiveTopic = !own && load.duration().isPresent();
      Optional<Deadline> deadline =
          load.duration().map(load.warmup()::plus).map(context.clock()::after);
      StallDetector stall =
          new StallDetector(receivers::fewestTaken, scenario.drainTimeout(), context.clock());
      BooleanSupplier atEnd =
          () -> end.filter(it -> receivers.everyGroup(it::reachedBy)).isPresent();
      supervisor.superviseUntil(
          () ->
              deadline.filter(Deadline::passed).isPresent()
                  || receivers.fewestTaken() >= load.messages().orElse(Long.MAX_VALUE)
                  || (!followsLiveTopic && (atEnd.getAsBoolean() || stall.tooLong())));
      long loadEndMs = context.clock().millis();
      if (!followsLiveTopic && stall.tooLong()) {
        supervisor.cutShort(
            "nothing arrived for " + Words.seconds(scenario.drainTimeout().toMillis()));
      }
      context.meter().loadEnded();
      long firstPollMs = Math.min(loadEndMs, receivers.firstPollNanos() / 1_000_000);
      boolean drained = own && drain.toTheEnd() && supervisor.failure().get().isEmpty();
      receivers.close();
      return observe(
          monitors,
          loadEndMs,
          new Observations.Sending(firstPollMs, 0),
          () -> own ? drain.evidence(drained) : Evidence.of(false));
    }
  }

  private void fill() {
    long messages = load.messages().orElseThrow();
    context
        .run()
        .progress()
        .begin("Writing " + Words.count(messages, "message") + " for the consumers to read");
    SendMeter unmeasured = new SendMeter();
    senders.connect(Shard.ONLY, 1, any -> unmeasured, supervisor::refuseIfStopped);
    LoadSchedule schedule = LoadSchedule.asFastAsPossible(messages, context.clock());
    senders.start(schedule);
    StallDetector stall =
        new StallDetector(senders::attempted, scenario.drainTimeout(), context.clock());
    boolean whole =
        supervisor.superviseUntil(() -> senders.doneSending() || stall.tooLong())
            && senders.doneSending();
    schedule.endNow();
    supervisor.await(scenario.drainTimeout(), senders::allAnswered);
    senders.close();
    List<SendMeter.ErrorCount> errors = unmeasured.errors();
    long failed = errors.stream().mapToLong(SendMeter.ErrorCount::count).sum();
    if (!whole || (double) failed > Recovery.TOLERATED * (double) messages) {
      String why =
          errors.isEmpty()
              ? "the broker stopped taking them"
              : Words.count(failed, "send") + " failed, as with " + errors.get(0).example();
      throw new CannotRunException(
          "could not write the messages to be read: " + supervisor.cutShort().orElse(why) + ".");
    }
  }

  private Observations.ClientsSeen observe(
      Monitors monitors,
      long loadEndMs,
      Observations.Sending sending,
      Supplier<Evidence> evidence) {
    Observations.ClientsSeen seen =
        monitors.finish(loadEndMs, sending, evidence, injected, stress, backlog, null);
    recorder.finish(seen.evidence());
    return seen;
  }

  @Override
  public void close() {
    try (recorder;
        receivers) {
      senders.close();
    }
  }
}
