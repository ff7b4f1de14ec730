package io.mqlab.engine.run.shard;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.engine.record.ClockSkew;
import io.mqlab.engine.record.Observations;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of every shard but the first: it sets its clock by the lead's, and follows orders. */
public final class FollowerShard implements ShardRole {
  private static final Duration UNLIMITED = Duration.ofDays(365);

  private final StatusExchange exchange;
  private final BooleanSupplier interrupted;
  private final Deadline unlimited;
  private long lead;
  private boolean ready;
  private @Nullable Long origin;
  private ClockSkew atStart = ClockSkew.NONE;
  private long calendarOffsetNanos;

  public FollowerShard(StatusExchange exchange, BooleanSupplier interrupted) {
    this.exchange = exchange;
    this.interrupted = interrupted;
    this.unlimited = exchange.clock.after(UNLIMITED);
  }

  @Override
  public Set<Integer> assemble() {
    Supplier<Optional<ShardStatus>> fromLead =
        () -> exchange.others().stream().filter(status -> status.orders() != null).findFirst();
    if (!exchange.await(
        exchange.clock.after(LeaderShard.JOIN_TIME),
        interrupted,
        () -> fromLead.get().isPresent())) {
      throw new CannotRunException(
          "shard 0 made the run's topics, but nothing was heard from it. If an earlier run had this"
              + " --run-id, give a new one.");
    }
    lead = fromLead.get().orElseThrow().nonce();
    if (!lead().plan().equals(exchange.plan)) {
      throw StatusExchange.differentPlans(0);
    }
    awaitLead(() -> !orders().roll().isEmpty());
    Long admitted = orders().roll().get(exchange.terms.shard().index());
    if (!Objects.equals(admitted, exchange.nonce)) {
      throw new CannotRunException(
          admitted == null
              ? "the run began without this shard. Start it sooner, or give a longer --start-wait."
              : "another process is already shard "
                  + exchange.terms.shard()
                  + " of this --run-id.");
    }
    return orders().roll().keySet();
  }

  @Override
  public void agreeOnStart(BooleanSupplier consumersReady, LongConsumer setClock) {
    awaitLead(
        () -> {
          if (!ready
              && Math.min(fromLead().before(), toLead().before()) >= MessageDelays.ENOUGH
              && consumersReady.getAsBoolean()) {
            ready = true;
            exchange.advance(ShardStatus.Step.READY);
          }
          Long proposed = lead().originNanos();
          if (proposed != null && !proposed.equals(origin)) {
            atStart = ClockSkew.between(fromLead().beforeNanos(), toLead().beforeNanos());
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

  private void awaitLead(BooleanSupplier condition) {
    exchange.await(
        unlimited,
        interrupted,
        () -> {
          if (!orders().started()
              && (lead().reached(ShardStatus.Step.LEAVING) || exchange.silent(lead))) {
            throw new CannotRunException(
                "shard 0 gave up before the load began: "
                    + Objects.requireNonNullElse(lead().trouble(), "it fell silent")
                    + ".");
          }
          return condition.getAsBoolean();
        });
  }

  @Override
  public Optional<String> trouble() {
    Collection<Long> members = orders().roll().values();
    return exchange.others().stream()
        .filter(status -> status.trouble() != null && members.contains(status.nonce()))
        .findFirst()
        .map(status -> "shard " + status.shard() + " stopped, as " + status.trouble());
  }

  @Override
  public Ending drain(BooleanSupplier giveUp, java.util.function.Consumer<Boolean> closeBooks) {
    exchange.advance(ShardStatus.Step.SENT);
    boolean closing = follow(ShardStatus.Step.CLOSING, giveUp);
    boolean complete = orders().complete();
    closeBooks.accept(complete);
    exchange.advance(ShardStatus.Step.CLOSING);
    boolean dismissed = closing && follow(ShardStatus.Step.LEAVING, giveUp);
    // Whether a standstill proves anything is for the lead to say.
    return complete ? Ending.COMPLETE : dismissed ? Ending.OPEN : Ending.UNFINISHED;
  }

  private boolean follow(ShardStatus.Step order, BooleanSupplier giveUp) {
    unlimited.await(() -> lead().reached(order) || exchange.silent(lead) || giveUp.getAsBoolean());
    return lead().reached(order);
  }

  /** Whether the lead has stopped talking, and so will not remove the topics. */
  public boolean lostLead() {
    return exchange.silent(lead);
  }

  @Override
  public Observations.Worker worker() {
    ClockSkew error =
        fromLead().after() == 0 || toLead().after() == 0
            ? null
            : atStart
                .until(ClockSkew.between(fromLead().afterNanos(), toLead().afterNanos()))
                .minus(atStart.middleNanos());
    return new Observations.Worker(lead, error, calendarOffsetNanos);
  }

  private ShardStatus lead() {
    return exchange.latest(lead);
  }

  private ShardStatus.Orders orders() {
    return Objects.requireNonNull(lead().orders());
  }

  private MessageDelays.Least fromLead() {
    return exchange.lagsOf(lead);
  }

  private MessageDelays.Least toLead() {
    return orders().lags().getOrDefault(exchange.nonce, MessageDelays.Least.NONE);
  }
}
