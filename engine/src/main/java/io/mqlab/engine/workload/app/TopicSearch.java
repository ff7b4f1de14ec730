package io.mqlab.engine.workload.app;

import io.mqlab.api.Deadline;
import io.mqlab.api.app.AppSession;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Looks for missing messages in the input, and in every topic that the user did not name. */
final class TopicSearch {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final Duration ANSWER_TIME = Duration.ofSeconds(10);

  private final AppContext context;
  private final AppLedger ledger;
  private final AppSession session;
  private final Set<String> foundIn = new TreeSet<>();
  private final Set<String> copies = new HashSet<>();

  TopicSearch(AppContext context) {
    this.context = context;
    this.ledger = context.ledger();
    this.session = context.session();
  }

  /** Marks where each of these is, and says whether it could read all the topics to their ends. */
  boolean lookFor(IntSet wanted) {
    Optional<List<String>> others = otherTopics();
    // Twice, and the input last, since the broker moves a message on when its delay is over.
    return others.isPresent()
        && Stream.of(others.get(), others.get(), context.app().reads().stream().toList())
            .flatMap(List::stream)
            .allMatch(topic -> position(topic).filter(it -> read(topic, it, wanted)).isPresent());
  }

  /** The topics, other than the input, in which some were waiting. */
  List<String> foundIn() {
    return List.copyOf(foundIn);
  }

  boolean nothingWaitsElsewhere() {
    return otherTopics()
        .filter(
            all ->
                all.stream()
                    .allMatch(
                        it -> session.position(it).filter(at -> at.waiting() == 0).isPresent()))
        .isPresent();
  }

  /** It asks again if the cluster does not say at once. */
  Optional<AppSession.Position> position(String topic) {
    Deadline deadline = context.supervisor().deadline(ANSWER_TIME);
    Optional<AppSession.Position> position = session.position(topic);
    while (position.isEmpty() && !deadline.passed()) {
      deadline.atMost(POLL_INTERVAL).sleep();
      position = session.position(topic);
    }
    return position;
  }

  /** A list that lacks even the named topics is that of a cluster that did not answer. */
  private Optional<List<String>> otherTopics() {
    List<String> named = context.app().topics();
    return Optional.of(session.topics())
        .filter(all -> named.isEmpty() || all.contains(named.get(0)))
        .map(all -> all.stream().filter(it -> !named.contains(it)).toList());
  }

  private boolean read(String topic, AppSession.Position position, IntSet wanted) {
    boolean input = context.app().reads().equals(Optional.of(topic));
    // An application that commits nothing in its input keeps its place elsewhere.
    boolean unread = !session.keepsLog() || (!input && position.groups().isEmpty());
    BitSet held = new BitSet();
    IntSet waiting = new IntOpenHashSet();
    boolean whole;
    try (AppSession.Reader reader = session.reader(List.of(topic))) {
      whole =
          TopicOutputs.readToEnd(
              context,
              reader,
              (same, partition, offset, parts) -> {
                for (int message : context.messagesIn(parts)) {
                  held.set(message);
                  if (wanted.contains(message) && (unread || position.awaits(partition, offset))) {
                    waiting.add(message);
                  }
                }
              });
    }
    if (input) {
      wanted.intStream().filter(held::get).forEach(it -> ledger.mark(it, Mark.IN_INPUT));
    } else if (unread && isCopy(held)) {
      copies.add(topic);
    }
    if (!waiting.isEmpty() && !copies.contains(topic)) {
      waiting.forEach((int it) -> ledger.mark(it, Mark.WAITING));
      if (!input) {
        foundIn.add(topic);
      }
    }
    return whole;
  }

  /** An audit trail or a changelog also holds what did come through. Nothing waits there. */
  private boolean isCopy(BitSet held) {
    int[] through = ledger.load().filter(it -> ledger.outputs(it) != 0).toArray();
    return 2 * IntStream.of(through).filter(held::get).count() > through.length;
  }
}
