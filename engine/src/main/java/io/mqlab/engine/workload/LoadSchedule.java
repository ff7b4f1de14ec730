package io.mqlab.engine.workload;

import io.mqlab.api.Clock;
import io.mqlab.api.scenario.Load;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.measure.Meter;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * When each message is due, and when the load ends. A message's time depends on its number and the
 * rate alone: never on how the ones before it fared.
 */
public final class LoadSchedule {
  /** In place of a time: send nothing more. */
  public static final long NEVER = -1;

  private static final long LONGEST_PAUSE_NANOS = Duration.ofMillis(20).toNanos();
  private static final long LONGEST_WAIT_NANOS = Duration.ofMinutes(1).toNanos();
  private static final int UNSENT_BUCKETS = 2000;

  /** Messages evenly spaced from some moment on; with no spacing, each is due when it can go. */
  private record Pace(long startNanos, double spacingNanos) {
    long dueAt(long message) {
      double offset = Math.ceil((double) message * spacingNanos);
      return spacingNanos == Double.POSITIVE_INFINITY
          ? Long.MAX_VALUE
          : (long) (offset + (double) startNanos);
    }

    long dueBefore(long nanos) {
      boolean timed = spacingNanos > 0 && spacingNanos != Double.POSITIVE_INFINITY;
      return timed ? (long) Math.floor((double) (nanos - startNanos - 1) / spacingNanos) + 1 : 0;
    }
  }

  private final Clock clock;
  private final long messages;
  private final long plannedEnd;
  private volatile Pace pace;
  private volatile long end;
  private volatile long cutOff;
  private final AtomicInteger revision = new AtomicInteger();

  /** A load that is held goes on past its duration until it is released. */
  public LoadSchedule(Load load, boolean held, Clock clock) {
    this(
        load.ratePerSecond().orElse(Double.POSITIVE_INFINITY),
        load.messages().orElse(Long.MAX_VALUE),
        load.duration().map(it -> it.plus(load.warmup()).toNanos()).orElse(Long.MAX_VALUE),
        held,
        clock);
  }

  private LoadSchedule(
      double perSecond, long messages, long plannedEnd, boolean held, Clock clock) {
    this.clock = clock;
    this.pace = new Pace(0, 1e9 / perSecond);
    this.messages = messages;
    this.plannedEnd = plannedEnd;
    endAt(held ? Long.MAX_VALUE : plannedEnd, Observations.Sending.GRACE.toNanos());
  }

  public static LoadSchedule asFastAsPossible(long messages, Clock clock) {
    return new LoadSchedule(Double.POSITIVE_INFINITY, messages, Long.MAX_VALUE, false, clock);
  }

  /** One producer's share: of the messages of all producers in turn, every so many. */
  public Turns turnsOf(int producer, int producers) {
    return new Turns(producer, producers);
  }

  /**
   * Starts a new rate now, which may be zero or infinite. Messages that were due at the old one and
   * are still unsent are given up.
   */
  public void changeRate(double perSecond) {
    pace = new Pace(clock.nanos(), 1e9 / perSecond);
    revision.incrementAndGet();
  }

  /** It changes with the rate and with the end. */
  public int revision() {
    return revision.get();
  }

  public synchronized void release(long notBeforeNanos) {
    if (end == Long.MAX_VALUE) {
      endAt(Math.max(plannedEnd, notBeforeNanos), Observations.Sending.GRACE.toNanos());
    }
  }

  public synchronized void endNow() {
    endAt(Math.min(end, clock.nanos()), 0);
  }

  /** Whether nothing more will be sent, even by a sender that is behind. */
  public boolean over() {
    return clock.nanos() >= cutOff;
  }

  /** The end of the time that the load was to cover, given when its last message went. */
  public long endNanos(long lastSentNanos) {
    return messages == Long.MAX_VALUE
        ? end
        : Math.min(end, Math.max(lastSentNanos, pace.dueAt(messages)));
  }

  public boolean plannedToLastUntil(long nanos) {
    return nanos <= plannedEnd && (messages == Long.MAX_VALUE || nanos <= pace.dueAt(messages));
  }

  /** How far the faults have made the load outlast its duration. */
  public long overrunMs() {
    return end == Long.MAX_VALUE ? 0 : Math.max(0, end - plannedEnd) / 1_000_000;
  }

  /**
   * Reports the messages that have fallen due at the present rate and are unsent, and returns their
   * number.
   *
   * @param sent how many have gone since that rate began
   */
  public long unsent(long sent, Meter.Unsent listener) {
    return unsent(0, 1, sent, listener);
  }

  /** The same for one producer's share. */
  public long unsent(int producer, int producers, long sent, Meter.Unsent listener) {
    Pace present = pace;
    long gaveUp = Math.min(clock.nanos(), cutOff);
    long dueInAll = Math.min(messages, present.dueBefore(Math.min(end, gaveUp)));
    long due = Math.floorDiv(dueInAll - producer - 1, producers) + 1;
    long step = Math.max(1, (due - sent) / UNSENT_BUCKETS);
    for (long from = sent; from < due; from += step) {
      listener.waited(
          gaveUp - present.dueAt(from * producers + producer), Math.min(step, due - from));
    }
    return Math.max(0, due - sent);
  }

  private void endAt(long nanos, long grace) {
    end = nanos;
    cutOff = nanos == Long.MAX_VALUE ? nanos : nanos + grace;
    revision.incrementAndGet();
  }

  /** The times of one producer's messages. Only its own thread uses it. */
  public final class Turns {
    private final int producer;
    private final int producers;
    private Pace followed = pace;
    private long inAll;
    private long atThisPace;

    private Turns(int producer, int producers) {
      this.producer = producer;
      this.producers = producers;
      this.inAll = producer;
      this.atThisPace = producer;
    }

    /** Waits until the next message is due and returns that time, or returns {@link #NEVER}. */
    public long await() {
      while (inAll < messages) {
        long now = clock.nanos();
        long due = nextDue(now);
        if (tooLate(due, now)) {
          break;
        }
        if (due <= now) {
          inAll += producers;
          atThisPace += producers;
          return due;
        }
        clock.pause(Math.min(Math.min(due, end) - now, LONGEST_PAUSE_NANOS));
      }
      return NEVER;
    }

    /**
     * Takes the messages that are due by now, as many as the array holds, without waiting. Returns
     * their number, with their times in the array, or returns {@link #NEVER}.
     */
    public int takeDue(long[] times) {
      long now = clock.nanos();
      if (inAll >= messages || tooLate(nextDue(now), now)) {
        return (int) NEVER;
      }
      int most = (int) Math.min(times.length, (messages - inAll - 1) / producers + 1);
      int taken = 0;
      if (followed.spacingNanos() == 0) {
        Arrays.fill(times, 0, most, now);
        taken = most;
      }
      for (long latest = Math.min(now, end - 1); taken < most; taken++) {
        long due = followed.dueAt(atThisPace + (long) taken * producers);
        if (due > latest) {
          break;
        }
        times[taken] = due;
      }
      inAll += (long) taken * producers;
      atThisPace += (long) taken * producers;
      return taken;
    }

    /**
     * How long to wait for the message that has so many untaken ones before it. The answer holds
     * for one {@link #revision}.
     */
    public long nanosUntilDue(int after) {
      long now = clock.nanos();
      long next = nextDue(now);
      long due = paced() ? followed.dueAt(atThisPace + (long) after * producers) : next;
      long last =
          paced()
              ? followed.dueAt(atThisPace + (messages - inAll - 1) / producers * producers)
              : next;
      return inAll >= messages
          ? 0
          : Math.max(0, Math.min(Math.min(Math.min(due, last), end) - now, LONGEST_WAIT_NANOS));
    }

    /** Whether the next message is due already. */
    public boolean anotherIsDue() {
      long now = clock.nanos();
      return inAll < messages && nextDue(now) <= now;
    }

    /** Whether messages had times of their own, when last asked for. */
    public boolean paced() {
      return followed.spacingNanos() > 0;
    }

    /** A message due after the end is waited for until then, since the rate may yet change. */
    private boolean tooLate(long due, long now) {
      return now >= cutOff || (due >= end && now >= end);
    }

    private long nextDue(long now) {
      Pace present = pace;
      if (present.startNanos() != followed.startNanos()
          || present.spacingNanos() != followed.spacingNanos()) {
        followed = present;
        atThisPace = producer;
      }
      return present.spacingNanos() == 0 ? now : present.dueAt(atThisPace);
    }
  }
}
