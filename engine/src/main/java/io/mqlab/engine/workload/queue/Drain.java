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
import io.mqlab.engine.cluster.LogWatch;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.run.Cancellation;
import io.mqlab.engine.run.shard.ShardRole;
import io.mqlab.engine.workload.StallDetector;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** After the load: waits for the consumers, and gathers the evidence on loss. */
final class Drain {
  private static final Duration QUESTION_TIME = Duration.ofSeconds(10);
  // With acks=1, the last messages reach consumers, and the log's end, a moment after their
  // answers.
  private static final Duration STRAGGLER_TIME = Duration.ofSeconds(1);

  private final QueueClients rig;
  private final Scenario scenario;
  private final Recorder recorder;
  private final MessageSession session;
  private final Cancellation cancellation;
  private List<Recorder.Place> logEnds = List.of();
  private boolean disturbed;
  private long readAgain;

  Drain(QueueClients rig) {
    this.rig = rig;
    this.scenario = rig.run.scenario();
    this.recorder = rig.wiring.recorder();
    this.session = rig.stage.messages();
    this.cancellation = rig.patience;
  }

  /** Returns whether every group has had all that it ever will, and ends the consumers. */
  boolean toTheEnd() {
    ShardRole.Ending ending = rig.peers.drain(lookForDisturbance(), cancellation::spent);
    boolean drained = ending != ShardRole.Ending.UNFINISHED;
    if (ending == ShardRole.Ending.OPEN && rig.peers.shard().leads()) {
      // Any other shards have left, so their consumers' places are free.
      rig.startConsumers(false);
      drained = scenario.load().consumers() == 0 || readToTheEnd();
    }
    rig.receivers.close();
    // A consumer that left in the middle of a message may have taken it along.
    return drained && (!rig.receivers.abandonedWork() || recorder.allDelivered());
  }

  private boolean readToTheEnd() {
    Deadline deadline = cancellation.deadline(scenario.drainTimeout());
    return reach(session::drainGoal, deadline)
        && (deadline.atMost(STRAGGLER_TIME).await(recorder::allDelivered)
            || reach(session::certainDrainGoal, deadline));
  }

  /** Whether anything has happened that could have cost the log messages. If so, it heals. */
  private boolean lookForDisturbance() {
    if (!disturbed) {
      disturbed = rig.disturbed() || !offsetsAreSound();
      if (disturbed) {
        rig.heal();
      }
    }
    return disturbed;
  }

  private boolean offsetsAreSound() {
    return rig.logWatch.isEmpty()
        || cancellation.await(
            STRAGGLER_TIME,
            () -> {
              logEnds = Recorder.Place.of(rig.logWatch.get().look());
              return !rig.logWatch.get().disturbed() && !recorder.hintsAtErasure(logEnds);
            });
  }

  /** Reads the log once more, where a disturbance or a missing message gives a reason to. */
  Evidence evidence(boolean drained) {
    if (!rig.peers.shard().leads()) {
      return Evidence.of(drained);
    }
    boolean missing = !recorder.allDelivered();
    boolean removesUnseen = drained && missing && !readRemovals();
    Optional<Log> log = session.ability(Log.class);
    boolean unread = scenario.load().consumers() == 0;
    // The broker may have been disturbed during the drain too.
    boolean inDoubt =
        lookForDisturbance()
            || missing
            || scenario.mode() == Mode.VERIFY
            || (unread && !session.confirmsSends());

    if (log.isEmpty() || !inDoubt) {
      return new Evidence(drained, inDoubt, false, List.of(), logEnds, removesUnseen, false);
    }
    boolean logRead = false;
    if (drained) {
      rig.run.progress().note("Reading the log again from its start");
      logRead = log.get().readFromStart(this::found, standstill());
    }
    // With no consumers this read is the delivery, so it too needs a certain end to show a loss.
    if (unread && logRead && !recorder.allInLog()) {
      Deadline deadline = cancellation.deadline(scenario.drainTimeout());
      drained = ask(session::certainDrainGoal, deadline).isPresent();
      logRead = log.get().readFromStart(this::found, standstill());
    }
    // Asked last: whatever retention took during the read lies below these.
    Optional<Map<Partition, Long>> starts = log.get().startOffsets(rig.clock.after(QUESTION_TIME));
    LogWatch watch = rig.logWatch.orElseThrow();
    boolean explained = starts.filter(it -> watch.retentionExplains(it.keySet())).isPresent();
    return new Evidence(
        drained,
        true,
        logRead,
        explained ? Recorder.Place.of(starts.get()) : null,
        logEnds,
        removesUnseen || log.get().compacted(),
        starts.isPresent() && !explained && watch.sees());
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
    StallDetector stall = new StallDetector(() -> readAgain, scenario.drainTimeout(), rig.clock);
    return () -> stall.tooLong() || cancellation.spent();
  }

  private void removed(int group, String rule, byte[] body, byte @Nullable [] header) {
    Envelope envelope = open(body, header);
    if (envelope != null) {
      rig.removalRules.add(rule);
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
    return Envelope.belongsTo(rig.run.id(), body, header) ? Envelope.open(body, header) : null;
  }

  /** The broker's own word on why nothing was acknowledged, if it has one. */
  Optional<String> refusal() {
    byte[] body = rig.wiring.payloads().source(0, 1).get();
    return session.refusalOf(body, cancellation.deadline(QUESTION_TIME)).map(rig.run::scrub);
  }

  private boolean reach(Function<Deadline, Optional<DrainGoal>> question, Deadline deadline) {
    return ask(question, deadline)
        .map(
            goal -> cancellation.await(deadline.remaining(), () -> rig.everyGroup(goal::reachedBy)))
        .orElse(false);
  }

  /** Asks in short turns, so that Ctrl-C is not kept waiting. */
  private Optional<DrainGoal> ask(
      Function<Deadline, Optional<DrainGoal>> question, Deadline deadline) {
    Optional<DrainGoal> goal;
    do {
      goal = question.apply(deadline.atMost(QUESTION_TIME));
    } while (goal.isEmpty()
        && !cancellation.await(Duration.ofMillis(200), deadline::passed)
        && !cancellation.spent());
    return goal;
  }
}
