package io.mqlab.engine.workload.queue;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Envelope;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Partition;
import io.mqlab.api.broker.Removals;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.StallDetector;
import io.mqlab.engine.cluster.LogWatch;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.workload.Peers;
import io.mqlab.engine.workload.Supervisor;
import io.mqlab.engine.workload.WorkloadContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** After the load: waits for the consumers, and gathers the evidence on loss. */
final class Drain {
  private static final Duration REQUEST_TIME = Duration.ofSeconds(10);
  // With acks=1, the last messages reach consumers, and the log's end, a moment after their
  // answers.
  private static final Duration STRAGGLER_TIME = Duration.ofSeconds(1);
  // No broker restarts in less.
  private static final Duration SUSPECT_OUTAGE = Duration.ofSeconds(3);

  private final WorkloadContext context;
  private final Supervisor supervisor;
  private final Receivers receivers;
  private final Optional<LogWatch> logWatch;
  private final Scenario scenario;
  private final Recorder recorder;
  private final MessageSession session;

  private List<Recorder.Place> logEnds = List.of();
  private boolean disturbed;
  private long readAgain;

  Drain(
      WorkloadContext context,
      Recorder recorder,
      Receivers receivers,
      Optional<LogWatch> logWatch) {
    this.context = context;
    this.supervisor = context.supervisor();
    this.receivers = receivers;
    this.logWatch = logWatch;
    this.scenario = context.scenario();
    this.recorder = recorder;
    this.session = context.cluster().messages();
  }

  /** Returns whether every group has had all that it ever will, and ends the consumers. */
  boolean toTheEnd() {
    Peers.Ending ending = context.peers().drain(healIfDisturbed(), supervisor::outOfTime);
    boolean drained = ending != Peers.Ending.UNFINISHED;
    if (ending == Peers.Ending.OPEN && context.peers().shard().leads()) {
      // Any other shards have left, so their consumers' places are free.
      receivers.start(context.peers().shard(), false);
      drained = scenario.load().consumers() == 0 || readToTheEnd();
    }
    receivers.close();
    // A consumer that left in the middle of a message may have taken it along.
    return drained && (!receivers.abandonedWork() || recorder.allDelivered());
  }

  private boolean readToTheEnd() {
    Deadline deadline = supervisor.deadline(scenario.drainTimeout());
    return reach(session::drainGoal, deadline)
        && (deadline.atMost(STRAGGLER_TIME).await(recorder::allDelivered)
            || reach(session::certainDrainGoal, deadline));
  }

  /** Whether anything has happened that could have cost the log messages. If so, it heals. */
  private boolean healIfDisturbed() {
    if (!disturbed) {
      disturbed =
          context.disturbed()
              || context.peers().disturbed()
              || context.meter().sawTrouble(SUSPECT_OUTAGE)
              || !offsetsAreSound();
      if (disturbed) {
        context.heal();
      }
    }
    return disturbed;
  }

  private boolean offsetsAreSound() {
    return logWatch.isEmpty()
        || supervisor.await(
            STRAGGLER_TIME,
            () -> {
              logEnds = Recorder.Place.of(logWatch.get().poll());
              return !logWatch.get().disturbed() && !recorder.hintsAtErasure(logEnds);
            });
  }

  /** Reads the log once more, where a disturbance or a missing message gives a reason to. */
  Evidence evidence(boolean drained) {
    if (!context.peers().shard().leads()) {
      return Evidence.of(drained);
    }
    boolean missing = !recorder.allDelivered();
    boolean removesUnseen = drained && missing && !readRemovals();
    Optional<Log> log = session.ability(Log.class);
    boolean unread = scenario.load().consumers() == 0;
    // The broker may have been disturbed during the drain too.
    boolean inDoubt =
        healIfDisturbed()
            || missing
            || scenario.mode() == Mode.VERIFY
            || (unread && !session.confirmsSends());

    if (log.isEmpty() || !inDoubt) {
      return new Evidence(drained, inDoubt, false, List.of(), logEnds, removesUnseen, false);
    }
    boolean logRead = false;
    if (drained) {
      context.run().progress().begin("Reading the log again from its start");
      logRead = log.get().readFromStart(this::found, standstill());
    }
    // With no consumers this read is the delivery, so it too needs a certain end to show a loss.
    if (unread && logRead && !recorder.allInLog()) {
      Deadline deadline = supervisor.deadline(scenario.drainTimeout());
      drained = ask(session::certainDrainGoal, deadline).isPresent();
      logRead = log.get().readFromStart(this::found, standstill());
    }
    // Asked last: whatever retention took during the read lies below these.
    Optional<Map<Partition, Long>> starts =
        log.get().startOffsets(context.clock().after(REQUEST_TIME));
    LogWatch watch = logWatch.orElseThrow();
    // No one else reaches a cluster that mqlab started, so what no rule took, the broker has lost.
    if (scenario.startsCluster()
        && log.get().retention().filter(it -> it.spares(context.clock().millis())).isPresent()) {
      boolean cut = starts.filter(it -> !it.isEmpty()).isPresent();
      return new Evidence(
          drained, true, logRead, List.of(), logEnds, removesUnseen || log.get().compacted(), cut);
    }
    boolean explained = starts.filter(it -> watch.retentionExplains(it.keySet())).isPresent();
    return new Evidence(
        drained,
        true,
        logRead,
        explained ? Recorder.Place.of(starts.get()) : null,
        logEnds,
        removesUnseen || log.get().compacted(),
        starts.isPresent() && !explained && watch.sawStart());
  }

  /** Returns whether all that the broker removed by its rules is now known. */
  private boolean readRemovals() {
    return session
        .ability(Removals.class)
        .map(it -> it.read(this::removed, standstill()))
        .orElse(true);
  }

  /** A long run's log takes long to read, so only a standstill ends that. */
  private BooleanSupplier standstill() {
    StallDetector stall =
        new StallDetector(() -> readAgain, scenario.drainTimeout(), context.clock());
    return () -> stall.tooLong() || supervisor.outOfTime();
  }

  private void removed(int group, String rule, byte[] body, byte @Nullable [] header) {
    Envelope envelope = open(body, header);
    if (envelope != null) {
      context.cluster().removedBy(rule);
      recorder.removed(group, envelope.producer(), envelope.sequence());
    }
  }

  private void found(int topic, int partition, long offset, byte[] body, byte @Nullable [] header) {
    Envelope envelope = open(body, header);
    if (envelope != null) {
      recorder.inLog(
          envelope.producer(), envelope.sequence(), new Recorder.Place(topic, partition, offset));
    }
  }

  private @Nullable Envelope open(byte[] body, byte @Nullable [] header) {
    readAgain++;
    return Envelope.belongsTo(context.run().id(), body, header)
        ? Envelope.open(body, header)
        : null;
  }

  private boolean reach(Function<Deadline, Optional<DrainGoal>> question, Deadline deadline) {
    return ask(question, deadline)
        .map(
            goal ->
                supervisor.await(deadline.remaining(), () -> receivers.everyGroup(goal::reachedBy)))
        .orElse(false);
  }

  /** Asks in short turns, so that Ctrl-C is not kept waiting. */
  private Optional<DrainGoal> ask(
      Function<Deadline, Optional<DrainGoal>> question, Deadline deadline) {
    Optional<DrainGoal> goal;
    do {
      goal = question.apply(deadline.atMost(REQUEST_TIME));
    } while (goal.isEmpty()
        && !supervisor.await(Duration.ofMillis(200), deadline::passed)
        && !supervisor.outOfTime());
    return goal;
  }
}
