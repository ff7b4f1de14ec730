package io.mqlab.engine.shard;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.Stall;
import io.mqlab.engine.record.Digest;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.Skew;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shard 0's part: it calls the roll, sets the start, and decides when the drain is over. */
public final class Lead implements Part {
  static final Duration JOIN_TIME = Duration.ofSeconds(90);

  private static final Duration FIRST_NOTICE = Duration.ofMillis(500);
  private static final Duration LONGEST_NOTICE = Duration.ofSeconds(32);
  private static final Duration LEAST_STANDSTILL = Duration.ofSeconds(3);
  private static final Duration CLOCK_CHECK_TIME = Duration.ofSeconds(20);
  private static final Duration LEAVING_TIME = Duration.ofSeconds(45);
  private static final Duration UNLIMITED = Duration.ofDays(365);

  private final Talk talk;
  private final Scenario scenario;
  private final BooleanSupplier interrupted;
  private final Clock clock;
  private final Map<Integer, Long> roll = new TreeMap<>();
  private @Nullable Deadline leaving;

  public Lead(Talk talk, Scenario scenario, BooleanSupplier interrupted) {
    this.talk = talk;
    this.scenario = scenario;
    this.interrupted = interrupted;
    this.clock = talk.clock;
  }

  @Override
  public Set<Integer> assemble() {
    roll.put(0, talk.nonce);
    talk.await(talk.terms.lastCall(clock), interrupted, this::callRoll);
    talk.settleRoll(roll);
    return Set.copyOf(roll.keySet());
  }

  private boolean callRoll() {
    for (Beat beat : talk.others()) {
      if (!beat.plan().equals(talk.plan)) {
        throw Talk.differentPlans(beat.shard());
      }
      if (beat.reached(Beat.Step.GONE) || talk.silent(beat.nonce())) {
        // It can be started again.
        roll.remove(beat.shard(), beat.nonce());
      } else if (roll.computeIfAbsent(beat.shard(), unused -> beat.nonce()) != beat.nonce()) {
        throw new BadInputException("two processes were started as shard " + beat.shard() + ".");
      }
    }
    return roll.size() == talk.terms.shard().count();
  }

  @Override
  public void agreeOnStart(BooleanSupplier ready, LongConsumer setClock) {
    Deadline start = clock.after(talk.terms.untilStart());
    Deadline joining = clock.after(talk.terms.untilStart().plus(JOIN_TIME));
    if (!awaitGuests(joining, beat -> beat.reached(Beat.Step.READY))
        || !talk.await(joining, interrupted, ready)) {
      throw new CannotRunException(
          "the shards' consumers had not formed their group after "
              + Words.seconds(JOIN_TIME.toMillis())
              + ".");
    }
    Deadline nearly = new Deadline(clock, start.atNanos() - 2 * FIRST_NOTICE.toNanos());
    talk.await(nearly, interrupted, this::checkGuests);
    // No message may flow until every clock is set, so a start that some miss is put off.
    for (Duration notice = FIRST_NOTICE;
        notice.compareTo(LONGEST_NOTICE) <= 0;
        notice = notice.multipliedBy(2)) {
      long origin = clock.nanos() + Math.max(start.remaining().toNanos(), notice.toNanos());
      setClock.accept(origin);
      talk.setOrigin(origin);
      // The order to start needs as long again to get there.
      Deadline half = clock.after(notice.dividedBy(2));
      if (awaitGuests(half, beat -> Objects.equals(beat.originNanos(), origin))) {
        talk.advance(Beat.Step.LOADING);
        return;
      }
    }
    throw new CannotRunException("the shards answer too slowly to agree on a start.");
  }

  private boolean awaitGuests(Deadline deadline, Predicate<Beat> condition) {
    return talk.await(deadline, interrupted, () -> checkGuests() || guests().allMatch(condition));
  }

  /** Throws if a shard has dropped out. It never ends a wait in any other way. */
  private boolean checkGuests() {
    for (Beat beat : guests().toList()) {
      if (isOut(beat)) {
        throw new CannotRunException(
            "shard "
                + beat.shard()
                + " dropped out before the load began: "
                + Objects.requireNonNullElse(beat.trouble(), "it fell silent")
                + ".");
      }
    }
    return false;
  }

  @Override
  public Optional<String> trouble() {
    return guests()
        .filter(beat -> beat.trouble() != null)
        .findFirst()
        .map(beat -> "shard " + beat.shard() + " stopped, as " + beat.trouble());
  }

  @Override
  public Ending drain(BooleanSupplier giveUp, java.util.function.Consumer<Boolean> closeBooks) {
    talk.advance(Beat.Step.SENT);
    // A shard that is still sending ends that by itself, so the drain's time starts only then.
    awaitOrOut(clock.after(UNLIMITED), giveUp, beat -> beat.reached(Beat.Step.SENT));
    Ending ending = awaitDeliveries(giveUp);
    if (ending == Ending.COMPLETE) {
      talk.declareComplete();
    }
    closeBooks.accept(ending == Ending.COMPLETE);
    talk.advance(Beat.Step.CLOSING);
    awaitOrOut(
        clock.after(CLOCK_CHECK_TIME),
        () -> false,
        beat -> talk.lagsOf(beat.nonce()).after() >= Lags.ENOUGH);
    boolean alone = dismiss().isEmpty();
    return ending == Ending.OPEN && !alone ? Ending.UNFINISHED : ending;
  }

  private Ending awaitDeliveries(BooleanSupplier giveUp) {
    Duration standstill =
        Collections.max(List.of(LEAST_STANDSTILL, scenario.drainTimeout().dividedBy(4)));
    Stall stall =
        new Stall(
            () -> total(Beat::delivered).count(),
            standstill.plus(scenario.load().processingTime()),
            clock);
    clock
        .after(scenario.drainTimeout())
        .await(() -> complete() || stall.tooLong() || giveUp.getAsBoolean());
    if (complete()) {
      return Ending.COMPLETE;
    }
    return stall.tooLong() && allSent() && roll.size() == talk.terms.shard().count()
        ? Ending.OPEN
        : Ending.UNFINISHED;
  }

  private boolean allSent() {
    return guests().allMatch(beat -> beat.reached(Beat.Step.SENT));
  }

  private boolean complete() {
    return allSent()
        && total(Beat::delivered)
            .equals(total(Beat::acknowledged).inEachOf(scenario.load().readingGroups()));
  }

  private Digest total(Function<Beat, Digest> part) {
    return guests().map(part).reduce(part.apply(talk.beat()), Digest::plus);
  }

  /** Tells the others to leave, and returns those that have not said that they did. */
  public List<Integer> dismiss() {
    talk.advance(Beat.Step.LEAVING);
    leaving = leaving == null ? clock.after(LEAVING_TIME) : leaving;
    // One that is not on the roll still talks, and a broker may make a deleted topic anew for it.
    leaving.await(() -> talk.others().stream().allMatch(this::isOut));
    return talk.others().stream()
        .filter(
            beat -> roll.containsValue(beat.nonce()) ? !beat.reached(Beat.Step.GONE) : !isOut(beat))
        .map(Beat::shard)
        .distinct()
        .sorted()
        .toList();
  }

  private void awaitOrOut(Deadline deadline, BooleanSupplier giveUp, Predicate<Beat> condition) {
    deadline.await(
        () -> giveUp.getAsBoolean() || guests().allMatch(it -> isOut(it) || condition.test(it)));
  }

  private boolean isOut(Beat beat) {
    return beat.reached(Beat.Step.GONE) || talk.silent(beat.nonce());
  }

  private Stream<Beat> guests() {
    return roll.values().stream().filter(nonce -> nonce != talk.nonce).map(talk::latest);
  }

  @Override
  public Observations.Worker worker() {
    return new Observations.Worker(talk.nonce, Skew.NONE, 0);
  }
}
