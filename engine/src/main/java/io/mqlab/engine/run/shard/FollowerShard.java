package io.mqlab.engine.run.shard;

import io.mqlab.api.CannotRunException;
import io.mqlab.engine.record.ClockSkew;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.workload.Peers.Ending;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of every shard but the first: it sets its clock by the leader's, and follows orders. */
public final class FollowerShard implements ShardRole {

  private final StatusExchange exchange;
  private final BooleanSupplier interrupted;

  private long leader;
  private boolean ready;
  private @Nullable Long origin;
  private ClockSkew atStart = ClockSkew.NONE;
  private long calendarOffsetNanos;

  public FollowerShard(StatusExchange exchange, BooleanSupplier interrupted) {
    this.exchange = exchange;
    this.interrupted = interrupted;
  }

  @Override
  public Set<Integer> assemble() {
    Supplier<Optional<ShardStatus>> fromLeader =
        () -> exchange.others().stream().filter(status -> status.orders() != null).findFirst();
    if (!exchange.await(
        exchange.clock.after(LeaderShard.JOIN_TIME),
        interrupted,
        () -> fromLeader.get().isPresent())) {
      throw new CannotRunException(
          "shard 0 made the run's topics, but nothing was heard from it. If an earlier run had this"
              + " --run-id, give a new one.");
    }
    leader = fromLeader.get().orElseThrow().nonce();
    if (!leader().plan().equals(exchange.plan)) {
      throw StatusExchange.differentPlans(0);
    }
    awaitLeader(() -> !orders().roll().isEmpty());
    Long admitted = orders().roll().get(exchange.config.shard().index());
    if (!Objects.equals(admitted, exchange.nonce)) {
      throw new CannotRunException(
          admitted == null
              ? "the run began without this shard. Start it sooner, or give a longer --start-wait."
              : "another process is already shard %s of this --run-id."
                  .formatted(exchange.config.shard()));
    }
    return orders().roll().keySet();
  }

  @Override
  public void agreeOnStart(BooleanSupplier consumersReady, LongConsumer setClock) {
    awaitLeader(
        () -> {
          if (!ready
              && Math.min(fromLeader().before(), toLeader().before()) >= MessageDelays.ENOUGH
              && consumersReady.getAsBoolean()) {
            ready = true;
            exchange.advance(ShardStatus.Step.READY);
          }
          Long proposed = leader().originNanos();
          if (proposed != null && !proposed.equals(origin)) {
            atStart = ClockSkew.between(fromLeader().beforeNanos(), toLeader().beforeNanos());
            setClock.accept(proposed + atStart.middleNanos());
            origin = proposed;
            exchange.setOrigin(proposed);
          }
          return orders().started();
        });
    exchange.advance(ShardStatus.Step.LOADING);
    calendarOffsetNanos =
        exchange.calendarNanos() + atStart.middleNanos() - orders().calendarNanos();
  }

  private void awaitLeader(BooleanSupplier condition) {
    exchange.await(
        exchange.clock.unlimited(),
        interrupted,
        () -> {
          if (!orders().started()
              && (leader().reached(ShardStatus.Step.LEAVING) || exchange.silent(leader))) {
            throw new CannotRunException(
                "shard 0 gave up before the load began: %s."
                    .formatted(Objects.requireNonNullElse(leader().trouble(), "it fell silent")));
          }
          return condition.getAsBoolean();
        });
  }

  @Override
  public Optional<String> stopRequest() {
    Collection<Long> members = orders().roll().values();
    return exchange.others().stream()
        .filter(status -> status.trouble() != null && members.contains(status.nonce()))
        .findFirst()
        .map(ShardStatus::whyStopped);
  }

  @Override
  public Ending drain(BooleanSupplier giveUp, Consumer<Boolean> beforeLeaving) {
    exchange.advance(ShardStatus.Step.SENT);
    boolean closing = follow(ShardStatus.Step.CLOSING, giveUp);
    boolean complete = orders().complete();
    beforeLeaving.accept(complete);
    exchange.advance(ShardStatus.Step.CLOSING);
    boolean dismissed = closing && follow(ShardStatus.Step.LEAVING, giveUp);
    // Whether a standstill proves anything is for the leader to say.
    return complete ? Ending.COMPLETE : dismissed ? Ending.OPEN : Ending.UNFINISHED;
  }

  private boolean follow(ShardStatus.Step order, BooleanSupplier giveUp) {
    exchange
        .clock
        .unlimited()
        .await(() -> leader().reached(order) || exchange.silent(leader) || giveUp.getAsBoolean());
    return leader().reached(order);
  }

  /** Whether the leader has fallen silent, and so will not remove the topics. */
  public boolean lostLeader() {
    return exchange.silent(leader);
  }

  @Override
  public Observations.Worker worker() {
    ClockSkew error =
        fromLeader().after() == 0 || toLeader().after() == 0
            ? null
            : atStart
                .until(ClockSkew.between(fromLeader().afterNanos(), toLeader().afterNanos()))
                .minus(atStart.middleNanos());
    return new Observations.Worker(leader, error, calendarOffsetNanos);
  }

  private ShardStatus leader() {
    return exchange.latest(leader);
  }

  private ShardStatus.Orders orders() {
    return Objects.requireNonNull(leader().orders());
  }

  private MessageDelays.Least fromLeader() {
    return exchange.delaysOf(leader);
  }

  private MessageDelays.Least toLeader() {
    return orders().lags().getOrDefault(exchange.nonce, MessageDelays.Least.NONE);
  }
}
