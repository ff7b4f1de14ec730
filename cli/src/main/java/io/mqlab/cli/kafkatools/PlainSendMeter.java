package io.mqlab.cli.kafkatools;

import io.mqlab.api.broker.SendError;
import io.mqlab.engine.record.measure.IntervalCounts;
import io.mqlab.engine.record.measure.SendMeter.ErrorCount;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Measures one producer whose messages have no ledger: in windows and in all, from the send and
 * from the schedule. Only what was acknowledged, and in a transaction committed, is in the totals.
 */
final class PlainSendMeter {
  private static final int REFUSALS_BEFORE_GIVING_UP = 20;

  /** Hears of things as they happen, on the client's thread. */
  interface Listener {
    /** The counts are valid during the call only. */
    void window(IntervalCounts acknowledged, long lengthNanos, boolean firstAfterWarmUp);

    void firstOfItsKind(SendError error);
  }

  /** What went well in a stretch of the run that lasts until its end. */
  record Total(IntervalCounts fromSend, IntervalCounts fromSchedule, long lengthNanos) {}

  /**
   * The whole run.
   *
   * @param steady the run less its warm-up, if it had one and outlasted it
   * @param uncommitted acknowledged in a transaction that is not known to have committed
   */
  record Summary(
      Total all,
      Optional<Total> steady,
      long attempted,
      long uncommitted,
      List<ErrorCount> errors,
      Optional<SendError> transactionError) {
    public long failed() {
      return errors.stream().mapToLong(ErrorCount::count).sum();
    }

    public long unanswered() {
      return attempted - all.fromSend().messages() - uncommitted - failed();
    }
  }

  /** A send touches {@code recent} alone; that is added to the others now and then. */
  private static final class Phase {
    final IntervalCounts recent = new IntervalCounts();
    final IntervalCounts uncommitted = new IntervalCounts();
    final IntervalCounts counted = new IntervalCounts();
    final IntervalCounts fromSchedule = new IntervalCounts();
  }

  private final long warmUp;
  private final long windowNanos;
  private final boolean paced;
  private final boolean transactional;
  private final Listener listener;
  private final Phase warm = new Phase();
  private final Phase steady = new Phase();
  private final AtomicLong attempted = new AtomicLong();
  private final Map<String, ErrorCount> errors = new LinkedHashMap<>();
  private @Nullable SendError transactionError;
  private Phase shown = warm;
  private IntervalCounts window = new IntervalCounts();
  private long start;
  private long steadyStart;
  private long windowStart;
  private boolean announceSteady;
  private long acknowledged;
  private long refused;
  private boolean timedOutUnsent;
  private boolean finished;

  PlainSendMeter(
      long warmUp, Duration window, boolean paced, boolean transactional, Listener listener) {
    this.warmUp = warmUp;
    this.windowNanos = window.toNanos();
    this.paced = paced;
    this.transactional = transactional;
    this.listener = listener;
  }

  /** Counts a send that is about to be made, and says whether it is part of the warm-up. */
  boolean attempt(long now) {
    long number = attempted.getPlain();
    if (number == 0 || number == warmUp) {
      beginPhase(number, now);
    }
    attempted.setRelease(number + 1);
    return number < warmUp;
  }

  private synchronized void beginPhase(long number, long now) {
    if (number == 0) {
      start = now;
    }
    if (number == warmUp) {
      fold(warm);
      shown = steady;
      steadyStart = now;
      announceSteady = warmUp > 0;
    }
    window = new IntervalCounts();
    windowStart = now;
  }

  synchronized void acknowledged(boolean warmingUp, int bytes, long due, long sent, long now) {
    Phase phase = warmingUp ? warm : steady;
    acknowledged++;
    phase.recent.count(bytes, now);
    phase.recent.time(now - sent, 1);
    if (paced) {
      phase.fromSchedule.time(now - due, 1);
    }
    if (now - windowStart >= windowNanos && phase == shown && !finished) {
      closeWindow(now);
    }
  }

  private void closeWindow(long now) {
    fold(shown);
    listener.window(window, now - windowStart, announceSteady);
    announceSteady = false;
    window = new IntervalCounts();
    windowStart = now;
  }

  synchronized void unacknowledged(SendError error) {
    ErrorCount soFar = errors.merge(error.name(), new ErrorCount(error, 1), ErrorCount::plus);
    if (soFar.count() == 1 && !finished) {
      listener.firstOfItsKind(error);
    }
    refused += error.kind() == SendError.Kind.REFUSED ? 1 : 0;
    timedOutUnsent |= error.kind() == SendError.Kind.NOT_SENT;
  }

  synchronized void committed() {
    for (Phase phase : List.of(warm, steady)) {
      fold(phase);
      phase.uncommitted.moveTo(phase.counted);
    }
  }

  synchronized void transactionFailed(SendError error) {
    transactionError = error;
  }

  /** Messages that were due and never sent have waited at least so long. */
  synchronized void unsent(long waitedNanos, long messages) {
    shown.fromSchedule.time(waitedNanos, messages);
  }

  long attempted() {
    return attempted.get();
  }

  synchronized boolean anyAcknowledged() {
    return acknowledged > 0;
  }

  /** Whether so much has failed, with nothing acknowledged or in flight, that the rest will too. */
  synchronized boolean neverGotGoing() {
    return acknowledged == 0
        && (timedOutUnsent || (refused >= REFUSALS_BEFORE_GIVING_UP && refused == attempted()));
  }

  /** Ends the measurement. Whatever is answered later is left out. */
  synchronized Summary finish(long end) {
    finished = true;
    fold(warm);
    fold(steady);
    long sends = attempted();
    return new Summary(
        total(sends == 0 ? 0 : end - start, warm, steady),
        warmUp > 0 && sends > warmUp
            ? Optional.of(total(end - steadyStart, steady))
            : Optional.empty(),
        sends,
        warm.uncommitted.messages() + steady.uncommitted.messages(),
        List.copyOf(errors.values()),
        Optional.ofNullable(transactionError));
  }

  private static Total total(long lengthNanos, Phase... phases) {
    Total total = new Total(new IntervalCounts(), new IntervalCounts(), lengthNanos);
    for (Phase phase : phases) {
      total.fromSend().add(phase.counted);
      total.fromSchedule().add(phase.fromSchedule);
    }
    return total;
  }

  private void fold(Phase phase) {
    if (phase == shown) {
      window.add(phase.recent);
    }
    phase.recent.moveTo(transactional ? phase.uncommitted : phase.counted);
  }
}
