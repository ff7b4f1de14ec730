package io.mqlab.engine.workload.app;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.app.AppSession;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.engine.record.app.MovedPast;
import io.mqlab.engine.workload.Supervisor;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** After the load: waits for the application, stops it, and gathers the evidence on loss. */
final class AppDrain {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final Duration BEFORE_PROBES = Duration.ofSeconds(2);
  // For a repeat that follows the last result.
  private static final Duration STRAGGLER_TIME = Duration.ofSeconds(1);
  private static final int FEWEST_PROBES = 300;
  // Where no commit shows that it is done: a lock of 30 s may have to run out, or an outbox retry.
  private static final int TIMES_WITHOUT_COMMITS = 3;

  private final AppContext context;
  private final AppLedger ledger;
  private final AppSession session;
  private final Supervisor supervisor;
  private final Instances instances;
  private final List<Outputs> outputs;
  private final TopicSearch search;
  private long quietMs;
  private long neededQuietMs;
  private boolean mayRepeat;

  AppDrain(AppContext context, Instances instances, List<Outputs> outputs) {
    this.context = context;
    this.ledger = context.ledger();
    this.session = context.session();
    this.supervisor = context.supervisor();
    this.instances = instances;
    this.outputs = outputs;
    this.search = new TopicSearch(context);
  }

  /**
   * Returns once every message has come out, or the application has moved past the rest and gone
   * quiet, or time is up. Probes push out a batch that is not full, and show that it is at work.
   *
   * @param patience how long it may still take
   * @param healedMs when the last fault ended
   */
  void await(Feeder feeder, FirstMessage.Through start, Duration patience, long healedMs) {
    Clock clock = context.clock();
    boolean commits =
        context.app().reads().flatMap(search::position).stream()
            .anyMatch(it -> !session.keepsLog() || !it.groups().isEmpty());
    neededQuietMs =
        Math.max(
            context.app().quiet().toMillis() * (commits ? 1 : TIMES_WITHOUT_COMMITS),
            2 * start.latency().toMillis());
    Deadline deadline =
        clock.after(
            Duration.ofMillis(
                Math.max(patience.toMillis(), neededQuietMs + BEFORE_PROBES.toMillis())));
    int probes = Math.max(FEWEST_PROBES, 2 * start.probes() + (int) ledger.firstProbes().count());
    long progressMs = clock.millis();
    int fewest = Integer.MAX_VALUE;
    while (!supervisor.outOfTime()) {
      context.workload().watch().refresh();
      int[] missing = ledger.missing();
      if (missing.length < fewest) {
        fewest = missing.length;
        progressMs = clock.millis();
      }
      quietMs = clock.millis() - progressMs;
      mayRepeat = forbidsRepeats() && !ledger.cameOutSince(healedMs) && !allCommitted();
      if (missing.length == 0 && !mayRepeat) {
        supervisor.deadline(STRAGGLER_TIME).sleep();
        return;
      }
      if (deadline.passed() || (quietMs >= neededQuietMs && !mayRepeat && leftBehind(missing))) {
        return;
      }
      Deadline next = clock.after(POLL_INTERVAL);
      for (; probes > 0 && quietMs >= BEFORE_PROBES.toMillis() && !next.passed(); probes--) {
        feeder.probe();
        next.atMost(FirstMessage.SPACING).sleep();
      }
      next.sleep();
    }
  }

  /** Reads the results once more and stops the application. Then it looks for what is missing. */
  AppSeen.Ending finish(boolean loaded) {
    Optional<AppSession.Position> position = context.app().reads().flatMap(search::position);
    outputs.forEach(Outputs::stopFollowing);
    List<String> troubles =
        outputs.stream().flatMap(it -> (loaded ? it.recount() : it.trouble()).stream()).toList();
    instances.stop();
    if ((ledger.missing().length > 0 || forbidsRepeats()) && troubles.isEmpty()) {
      outputs.forEach(Outputs::addLast);
    }
    int[] wanted = loaded ? ledger.missing() : ledger.firstProbes().toArray();
    boolean searched = wanted.length == 0 || search.lookFor(new IntOpenHashSet(wanted));
    return new AppSeen.Ending(
        quietMs,
        neededQuietMs,
        position.orElse(null),
        troubles.stream().findFirst().map(it -> context.secrets().and(it).scrub(it)).orElse(null),
        searched,
        mayRepeat,
        search.foundIn());
  }

  private boolean forbidsRepeats() {
    return context.workload().scenario().guarantee().forbidsDuplicates();
  }

  private boolean allCommitted() {
    return context
        .position()
        .filter(it -> it.waiting() == 0 && !(session.keepsLog() && it.groups().isEmpty()))
        .isPresent();
  }

  /** Whether more waiting would be in vain. */
  private boolean leftBehind(int[] missing) {
    Optional<AppSession.Position> position = context.position();
    if (position.isEmpty() && context.app().reads().isPresent()) {
      return false;
    }
    IntPredicate past = new MovedPast(ledger, session.keepsLog(), position.orElse(null));
    IntPredicate waits =
        message ->
            position
                .filter(
                    it ->
                        session.keepsLog()
                            ? it.awaits(ledger.lane(message), ledger.offset(message))
                            : it.waiting() > 0)
                .isPresent();
    return IntStream.of(missing).allMatch(past.and(waits.negate()))
        && search.nothingWaitsElsewhere();
  }
}
