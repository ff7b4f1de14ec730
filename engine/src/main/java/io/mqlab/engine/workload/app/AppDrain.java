package io.mqlab.engine.workload.app;


import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.app.AppSession;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.engine.record.app.MovedPast;
import io.mqlab.engine.workload.Supervisor;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** After the load: waits for the application, stops it, and gathers the evidence on loss. */
final class AppDrain {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final Duration BEFORE_PROBES = Duration.ofSeconds(2);
  // For a repeat that follows the last result.
  private static final Duration STRAGGLER_TIME = Duration.ofSeconds(1);
  private static final Duration ANSWER_TIME = Duration.ofSeconds(10);
  private static final int FEWEST_PROBES = 100;

  private final AppContext context;
  private final AppLedger ledger;
  private final AppSession session;
  private final Supervisor supervisor;
  private final Instances instances;
  private final List<Outputs> outputs;
  private final Set<String> foundIn = new TreeSet<>();
  private long quietMs;
  private long neededQuietMs;

  AppDrain(AppContext context, Instances instances, List<Outputs> outputs) {
    this.context = context;
    this.ledger = context.ledger();
    this.session = context.session();
    this.supervisor = context.supervisor();
    this.instances = instances;
    this.outputs = outputs;
  }

  /**
   * Returns once every message has come out, or the application has moved past the rest and gone
   * quiet, or time is up. Probes push out a batch that is not full, and show that it is at work.
   *
   * @param patience how long it may still take
   */
  void await(Feeder feeder, FirstMessage.Through start, Duration patience) {
    Clock clock = context.clock();
    neededQuietMs = Math.max(context.app().quiet().toMillis(), 2 * start.latency().toMillis());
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
      if (missing.length == 0) {
        supervisor.deadline(STRAGGLER_TIME).sleep();
        return;
      }
      if (deadline.passed() || (quietMs >= neededQuietMs && leftBehind(missing))) {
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
    Optional<AppSession.Position> position = context.app().reads().flatMap(this::position);
    outputs.forEach(Outputs::stopFollowing);
    List<String> troubles =
        outputs.stream().flatMap(it -> (loaded ? it.recount() : it.trouble()).stream()).toList();
    instances.stop();
    if (ledger.missing().length > 0 && troubles.isEmpty()) {
      outputs.forEach(Outputs::addLast);
    }
    int[] wanted = loaded ? ledger.missing() : ledger.firstProbes().toArray();
    boolean searched = wanted.length == 0 || search(new IntOpenHashSet(wanted));
    return new AppSeen.Ending(
        quietMs,
        neededQuietMs,
        position.orElse(null),
        troubles.stream().findFirst().map(context.secrets()::scrub).orElse(null),
        searched,
        List.copyOf(foundIn));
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
        && otherTopics().stream()
            .allMatch(it -> session.position(it).filter(there -> there.waiting() == 0).isPresent());
  }

  private List<String> otherTopics() {
    return session.topics().stream().filter(it -> !context.app().topics().contains(it)).toList();
  }

  /** Says whether it has read the input, and every topic that the user did not name, to the end. */
  private boolean search(IntSet wanted) {
    return Stream.concat(context.app().reads().stream(), otherTopics().stream())
        .allMatch(topic -> position(topic).filter(it -> search(topic, it, wanted)).isPresent());
  }

  private boolean search(String topic, AppSession.Position position, IntSet wanted) {
    boolean input = context.app().reads().equals(Optional.of(topic));
    // An application that commits nothing in its input keeps its place elsewhere.
    boolean unread = !session.keepsLog() || (!input && position.groups().isEmpty());
    try (AppSession.Reader reader = session.reader(List.of(topic))) {
      return TopicOutputs.readToEnd(
          context,
          reader,
          (same, partition, offset, parts) -> {
            IntSet messages = context.messagesIn(parts);
            messages.retainAll(wanted);
            boolean waits = unread || position.awaits(partition, offset);
            if (input) {
              messages.forEach((int it) -> ledger.mark(it, Mark.IN_INPUT));
            } else if (waits && !messages.isEmpty()) {
              foundIn.add(topic);
            }
            if (waits) {
              messages.forEach((int it) -> ledger.mark(it, Mark.WAITING));
            }
          });
    }
  }

  private Optional<AppSession.Position> position(String topic) {
    Deadline deadline = supervisor.deadline(ANSWER_TIME);
    Optional<AppSession.Position> position = session.position(topic);
    while (position.isEmpty() && !deadline.passed()) {
      deadline.atMost(POLL_INTERVAL).sleep();
      position = session.position(topic);
    }
    return position;
  }
}
