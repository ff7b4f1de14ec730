package io.mqlab.engine.run.shard;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.StallDetector;
import io.mqlab.engine.record.ClockSkew;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.ledger.Digest;
import io.mqlab.engine.workload.Peers.Ending;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shard 0's part: it admits the others, sets the start, and decides when the drain is over. */
public final class LeaderShard implements ShardRole {
  static final Duration JOIN_TIME = Duration.ofSeconds(90);

  private static final Duration FIRST_NOTICE = Duration.ofMillis(500);
  private static final Duration LONGEST_NOTICE = Duration.ofSeconds(32);
  private static final Duration LEAST_STANDSTILL = Duration.ofSeconds(3);
  private static final Duration CLOCK_CHECK_TIME = Duration.ofSeconds(20);
  private static final Duration LEAVING_TIME = Duration.ofSeconds(45);

  private final StatusExchange exchange;
  private final Scenario scenario;
  private final BooleanSupplier interrupted;
  private final Clock clock;
  private final Map<Integer, Long> members = new TreeMap<>();
  private @Nullable Deadline leaving;

  public LeaderShard(StatusExchange exchange, Scenario scenario, BooleanSupplier interrupted) {
    this.exchange = exchange;
    this.scenario = scenario;
    this.interrupted = interrupted;
    this.clock = exchange.clock;
  }

  @Override
  public Set<Integer> assemble() {
    members.put(0, exchange.nonce);
    exchange.await(exchange.config.joinDeadline(clock), interrupted, this::admitShards);
    exchange.settleMembers(members);
    return Set.copyOf(members.keySet());
  }

  private boolean admitShards() {
    for (ShardStatus status : exchange.others()) {
      if (!status.plan().equals(exchange.plan)) {
        throw StatusExchange.differentPlans(status.shard());
      }
      if (status.reached(ShardStatus.Step.GONE) || exchange.silent(status.nonce())) {
        // It can be started again.
        members.remove(status.shard(), status.nonce());
      } else if (members.computeIfAbsent(status.shard(), unused -> status.nonce())
          != status.nonce()) {
        throw new BadInputException("two processes were started as shard " + status.shard() + ".");
      }
    }
    return members.size() == exchange.config.shard().count();
  }

  @Override
  public void agreeOnStart(BooleanSupplier ready, LongConsumer setClock) {
    Deadline start = clock.after(exchange.config.untilStart());
    Deadline joining = clock.after(exchange.config.untilStart().plus(JOIN_TIME));
    if (!awaitFollowers(joining, status -> status.reached(ShardStatus.Step.READY))
        || !exchange.await(joining, interrupted, ready)) {
      throw new CannotRunException(
          "the shards' consumers had not formed their group after %s."
              .formatted(Words.seconds(JOIN_TIME.toMillis())));
    }
    Deadline nearly = new Deadline(clock, start.atNanos() - 2 * FIRST_NOTICE.toNanos());
    exchange.await(nearly, interrupted, this::checkFollowers);
    // No message may flow until every clock is set, so a start that some miss is put off.
    for (Duration notice = FIRST_NOTICE;
        notice.compareTo(LONGEST_NOTICE) <= 0;
        notice = notice.multipliedBy(2)) {
      long origin = clock.nanos() + Math.max(start.remaining().toNanos(), notice.toNanos());
      setClock.accept(origin);
      exchange.setOrigin(origin);
      // The order to start needs as long again to get there.
      Deadline half = clock.after(notice.dividedBy(2));
      if (awaitFollowers(half, status -> Objects.equals(status.originNanos(), origin))) {
        exchange.advance(ShardStatus.Step.LOADING);
        return;
      }
    }
    throw new CannotRunException("the shards answer too slowly to agree on a start.");
  }

  private boolean awaitFollowers(Deadline deadline, Predicate<ShardStatus> condition) {
    return exchange.await(
        deadline, interrupted, () -> checkFollowers() || followers().allMatch(condition));
  }

  /** Throws if a shard has dropped out. It never ends a wait in any other way. */
  private boolean checkFollowers() {
    for (ShardStatus status : followers().toList()) {
      if (isOut(status)) {
        throw new CannotRunException(
            "shard %s dropped out before the load began: %s."
                .formatted(
                    status.shard(),
                    Objects.requireNonNullElse(status.trouble(), "it fell silent")));
      }
    }
    return false;
  }

  @Override
  public Optional<String> stopRequest() {
    return followers()
        .filter(status -> status.trouble() != null)
        .findFirst()
        .map(ShardStatus::whyStopped);
  }

  @Override
  public Ending drain(BooleanSupplier giveUp, Consumer<Boolean> beforeLeaving) {
    exchange.advance(ShardStatus.Step.SENT);
    // A shard that is still sending ends that by itself, so the drain's time starts only then.
    awaitOrOut(clock.unlimited(), giveUp, status -> status.reached(ShardStatus.Step.SENT));
    Ending ending = awaitDeliveries(giveUp);
    if (ending == Ending.COMPLETE) {
      exchange.declareComplete();
    }
    beforeLeaving.accept(ending == Ending.COMPLETE);
    exchange.advance(ShardStatus.Step.CLOSING);
    awaitOrOut(
        clock.after(CLOCK_CHECK_TIME),
        () -> false,
        status -> exchange.delaysOf(status.nonce()).after() >= MessageDelays.ENOUGH);
    boolean alone = dismiss().isEmpty();
    return ending == Ending.OPEN && !alone ? Ending.UNFINISHED : ending;
  }

  private Ending awaitDeliveries(BooleanSupplier giveUp) {
    Duration standstill =
        Collections.max(List.of(LEAST_STANDSTILL, scenario.drainTimeout().dividedBy(4)));
    StallDetector stall =
        new StallDetector(
            () -> total(ShardStatus::delivered).count(),
            standstill.plus(scenario.load().processingTime()),
            clock);
    clock
        .after(scenario.drainTimeout())
        .await(() -> complete() || stall.tooLong() || giveUp.getAsBoolean());
    if (complete()) {
      return Ending.COMPLETE;
    }
    return stall.tooLong() && allSent() && members.size() == exchange.config.shard().count()
        ? Ending.OPEN
        : Ending.UNFINISHED;
  }

  private boolean allSent() {
    return followers().allMatch(status -> status.reached(ShardStatus.Step.SENT));
  }

  private boolean complete() {
    return allSent()
        && total(ShardStatus::delivered)
            .equals(total(ShardStatus::acknowledged).inEachOf(scenario.load().readingGroups()));
  }

  private Digest total(Function<ShardStatus, Digest> part) {
    return followers().map(part).reduce(part.apply(exchange.status()), Digest::plus);
  }

  /** Tells the others to leave, and returns those that have not said that they did. */
  public List<Integer> dismiss() {
    exchange.advance(ShardStatus.Step.LEAVING);
    leaving = leaving == null ? clock.after(LEAVING_TIME) : leaving;
    // One that is no member still sends, and a broker may make a deleted topic anew for it.
    leaving.await(() -> exchange.others().stream().allMatch(this::isOut));
    return exchange.others().stream()
        .filter(it -> !it.reached(ShardStatus.Step.GONE))
        .filter(it -> members.containsValue(it.nonce()) || !exchange.silent(it.nonce()))
        .map(ShardStatus::shard)
        .distinct()
        .sorted()
        .toList();
  }

  private void awaitOrOut(
      Deadline deadline, BooleanSupplier giveUp, Predicate<ShardStatus> condition) {
    deadline.await(
        () -> giveUp.getAsBoolean() || followers().allMatch(it -> isOut(it) || condition.test(it)));
  }

  private boolean isOut(ShardStatus status) {
    return status.reached(ShardStatus.Step.GONE) || exchange.silent(status.nonce());
  }

  private Stream<ShardStatus> followers() {
    return members.values().stream().filter(nonce -> nonce != exchange.nonce).map(exchange::latest);
  }

  @Override
  public Observations.Worker worker() {
    return new Observations.Worker(exchange.nonce, ClockSkew.NONE, 0);
  }
}
