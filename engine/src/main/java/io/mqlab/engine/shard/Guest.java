package io.mqlab.engine.shard;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.Skew;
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
public final class Guest implements Part {
  private static final Duration UNLIMITED = Duration.ofDays(365);

  private final Talk talk;
  private final BooleanSupplier interrupted;
  private final Deadline unlimited;
  private long lead;
  private boolean ready;
  private @Nullable Long origin;
  private Skew atStart = Skew.NONE;
  private long calendarOffsetNanos;

  public Guest(Talk talk, BooleanSupplier interrupted) {
    this.talk = talk;
    this.interrupted = interrupted;
    this.unlimited = talk.clock.after(UNLIMITED);
  }

  @Override
  public Set<Integer> assemble() {
    Supplier<Optional<Beat>> fromLead =
        () -> talk.others().stream().filter(beat -> beat.orders() != null).findFirst();
    if (!talk.await(
        talk.clock.after(Lead.JOIN_TIME), interrupted, () -> fromLead.get().isPresent())) {
      throw new CannotRunException(
          "shard 0 made the run's topics, but nothing was heard from it. If an earlier run had this"
              + " --run-id, give a new one.");
    }
    lead = fromLead.get().orElseThrow().nonce();
    if (!lead().plan().equals(talk.plan)) {
      throw Talk.differentPlans(0);
    }
    awaitLead(() -> !orders().roll().isEmpty());
    Long admitted = orders().roll().get(talk.terms.shard().index());
    if (!Objects.equals(admitted, talk.nonce)) {
      throw new CannotRunException(
          admitted == null
              ? "the run began without this shard. Start it sooner, or give a longer --start-wait."
              : "another process is already shard " + talk.terms.shard() + " of this --run-id.");
    }
    return orders().roll().keySet();
  }

  @Override
  public void agreeOnStart(BooleanSupplier consumersReady, LongConsumer setClock) {
    awaitLead(
        () -> {
          if (!ready
              && Math.min(fromLead().before(), toLead().before()) >= Lags.ENOUGH
              && consumersReady.getAsBoolean()) {
            ready = true;
            talk.advance(Beat.Step.READY);
          }
          Long proposed = lead().originNanos();
          if (proposed != null && !proposed.equals(origin)) {
            atStart = Skew.between(fromLead().beforeNanos(), toLead().beforeNanos());
            setClock.accept(proposed + atStart.middleNanos());
            origin = proposed;
            talk.setOrigin(proposed);
          }
          return orders().started();
        });
    talk.advance(Beat.Step.LOADING);
    calendarOffsetNanos = talk.calendarNanos() + atStart.middleNanos() - orders().calendarNanos();
  }

  private void awaitLead(BooleanSupplier condition) {
    talk.await(
        unlimited,
        interrupted,
        () -> {
          if (!orders().started() && (lead().reached(Beat.Step.LEAVING) || talk.silent(lead))) {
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
    return talk.others().stream()
        .filter(beat -> beat.trouble() != null && members.contains(beat.nonce()))
        .findFirst()
        .map(beat -> "shard " + beat.shard() + " stopped, as " + beat.trouble());
  }

  @Override
  public Ending drain(BooleanSupplier giveUp, java.util.function.Consumer<Boolean> closeBooks) {
    talk.advance(Beat.Step.SENT);
    boolean closing = follow(Beat.Step.CLOSING, giveUp);
    boolean complete = orders().complete();
    closeBooks.accept(complete);
    talk.advance(Beat.Step.CLOSING);
    boolean dismissed = closing && follow(Beat.Step.LEAVING, giveUp);
    // Whether a standstill proves anything is for the lead to say.
    return complete ? Ending.COMPLETE : dismissed ? Ending.OPEN : Ending.UNFINISHED;
  }

  private boolean follow(Beat.Step order, BooleanSupplier giveUp) {
    unlimited.await(() -> lead().reached(order) || talk.silent(lead) || giveUp.getAsBoolean());
    return lead().reached(order);
  }

  /** Whether the lead has stopped talking, and so will not remove the topics. */
  public boolean lostLead() {
    return talk.silent(lead);
  }

  @Override
  public Observations.Worker worker() {
    Skew error =
        fromLead().after() == 0 || toLead().after() == 0
            ? null
            : atStart
                .until(Skew.between(fromLead().afterNanos(), toLead().afterNanos()))
                .minus(atStart.middleNanos());
    return new Observations.Worker(lead, error, calendarOffsetNanos);
  }

  private Beat lead() {
    return talk.latest(lead);
  }

  private Beat.Orders orders() {
    return Objects.requireNonNull(lead().orders());
  }

  private Lags.Least fromLead() {
    return talk.lagsOf(lead);
  }

  private Lags.Least toLead() {
    return orders().lags().getOrDefault(talk.nonce, Lags.Least.NONE);
  }
}
