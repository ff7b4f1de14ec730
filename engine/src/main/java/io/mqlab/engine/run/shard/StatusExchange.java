package io.mqlab.engine.run.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.record.ledger.Digest;
import io.mqlab.store.run.Json;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This shard's status, and the latest that each of the others has sent. */
public final class StatusExchange {
  private static final Duration INTERVAL_UNDER_LOAD = Duration.ofSeconds(2);
  private static final Duration INTERVAL_IN_THE_DRAIN = Duration.ofMillis(250);
  private static final Duration SOON = Duration.ofSeconds(15);
  private static final Duration LEAST_SILENCE = Duration.ofSeconds(10);

  final ShardConfig config;
  final Clock clock;
  final String plan;
  final long nonce = new SecureRandom().nextLong();
  final ThreadSet.Failure failure = new ThreadSet.Failure();

  /** Released whenever there is something new to say. */
  final Semaphore changes = new Semaphore(0);

  private final Duration silence;
  private final Map<Long, Received> received = new HashMap<>();
  private final Map<Long, MessageDelays> lags = new HashMap<>();
  private ShardStatus.Step step = ShardStatus.Step.HERE;
  private @Nullable String trouble;
  private @Nullable Long originNanos;
  private Supplier<Digest> acknowledged = () -> Digest.EMPTY;
  private Supplier<Digest> delivered = () -> Digest.EMPTY;
  private Map<Integer, Long> members = Map.of();
  private boolean disturbed;
  private boolean started;
  private boolean complete;

  private record Received(ShardStatus status, Deadline stale) {}

  /**
   * Begins.
   *
   * @param silence how long a shard may say nothing before it is given up
   */
  public StatusExchange(ShardConfig config, String plan, Duration silence, Clock clock) {
    this.config = config;
    this.plan = plan;
    this.silence = Collections.max(List.of(silence, LEAST_SILENCE));
    this.clock = clock;
  }

  /** From now on, each status tells what these say. */
  public synchronized void report(Supplier<Digest> acknowledged, Supplier<Digest> delivered) {
    this.acknowledged = acknowledged;
    this.delivered = delivered;
  }

  /** Asks all the shards to end the load. The first reason stands. */
  public synchronized void requestStop(String why) {
    trouble = trouble == null ? why : trouble;
    changes.release();
  }

  public synchronized void reportDisturbed(boolean seen) {
    disturbed = seen;
  }

  public boolean anotherWasDisturbed() {
    return others().stream().anyMatch(ShardStatus::disturbed);
  }

  synchronized void advance(ShardStatus.Step next) {
    step = Collections.max(List.of(step, next));
    started |= next == ShardStatus.Step.LOADING;
    changes.release();
  }

  synchronized void settleMembers(Map<Integer, Long> nonces) {
    members = Map.copyOf(nonces);
    changes.release();
  }

  synchronized void setOrigin(long leadersNanos) {
    originNanos = leadersNanos;
    changes.release();
  }

  synchronized void declareComplete() {
    complete = true;
  }

  synchronized ShardStatus status() {
    ShardStatus.Orders orders = null;
    if (config.shard().leads()) {
      Map<Long, MessageDelays.Least> least = new HashMap<>();
      lags.forEach((sender, its) -> least.put(sender, its.least()));
      orders = new ShardStatus.Orders(members, least, calendarNanos(), started, complete);
    }
    return new ShardStatus(
        config.shard().index(),
        nonce,
        plan,
        clock.nanos(),
        step,
        trouble,
        disturbed,
        originNanos,
        acknowledged.get(),
        delivered.get(),
        orders);
  }

  byte[] encodedStatus() {
    return Json.line(status()).getBytes(UTF_8);
  }

  void receive(byte[] body) {
    long now = clock.nanos();
    ShardStatus status;
    try {
      status = Json.parse(new String(body, UTF_8), ShardStatus.class);
    } catch (JsonProcessingException aPlugInsMarker) {
      return;
    }
    synchronized (this) {
      Received last = received.get(status.nonce());
      if (status.nonce() != nonce
          && (last == null || status.sentNanos() - last.status.sentNanos() > 0)) {
        received.put(status.nonce(), new Received(status, clock.after(silence)));
        lags.computeIfAbsent(status.nonce(), unused -> new MessageDelays()).add(status, now);
      }
    }
  }

  /** Quick while the clocks are being compared, and too rare under load to disturb it. */
  synchronized Duration pause() {
    Duration quick = Duration.ofMillis(Math.max(40, 10L * config.shard().count()));
    if (step == ShardStatus.Step.LOADING || (!started && config.untilStart().compareTo(SOON) > 0)) {
      return INTERVAL_UNDER_LOAD;
    }
    return step == ShardStatus.Step.SENT ? quick.plus(INTERVAL_IN_THE_DRAIN) : quick;
  }

  /** The latest status of every other process. */
  synchronized List<ShardStatus> others() {
    return received.values().stream().map(Received::status).toList();
  }

  synchronized ShardStatus latest(long sender) {
    return Objects.requireNonNull(received.get(sender)).status;
  }

  synchronized boolean silent(long sender) {
    return Objects.requireNonNull(received.get(sender)).stale.passed();
  }

  synchronized MessageDelays.Least delaysOf(long sender) {
    return Objects.requireNonNull(lags.get(sender)).least();
  }

  /** This machine's time of day, less its monotonic clock. */
  long calendarNanos() {
    // Being descheduled between the two readings can only make the difference smaller.
    long most = Long.MIN_VALUE;
    for (int tries = 0; tries < 3; tries++) {
      Instant now = Instant.now();
      most = Math.max(most, now.getEpochSecond() * 1_000_000_000 + now.getNano() - clock.nanos());
    }
    return most;
  }

  /** Waits before the load, when a reason to stop leaves nothing to report. */
  boolean await(Deadline deadline, BooleanSupplier interrupted, BooleanSupplier condition) {
    return deadline.await(
        () -> {
          if (interrupted.getAsBoolean()) {
            throw new CannotRunException("stopped before the load began.");
          }
          Optional<Throwable> broken = failure.get();
          if (broken.isPresent()) {
            throw new CannotRunException(
                "the shards cannot talk through the broker: " + broken.get().getMessage(),
                broken.get());
          }
          return condition.getAsBoolean();
        });
  }

  static BadInputException differentPlans(int other) {
    return new BadInputException(
        ("shard %s has another scenario, --start-at, number of shards or release of mqlab. Start"
                + " every shard with the same command, but for I in --shard I/N.")
            .formatted(other));
  }
}
