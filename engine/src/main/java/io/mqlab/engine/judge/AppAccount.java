package io.mqlab.engine.judge;


import io.mqlab.check.Guarantee;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.engine.record.app.MovedPast;
import io.mqlab.result.run.AppResult;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.MessageCounts;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sorts the messages that have no result into the lost, the dropped and the undecided. */
final class AppAccount {
  // The chance that a filter alone would be called a loss.
  private static final double FALSE_ALARM = 1e-6;

  final RecordedRun run;
  final AppSeen seen;
  final AppLedger ledger;
  final Disturbances disturbances;

  /** The application moved past them, around a fault or an exit. Or the broker erased them. */
  final IntList lost = new IntArrayList();

  /** It moved past them too, but may filter them on purpose. */
  final IntList dropped = new IntArrayList();

  /** It may yet get to them, or their results could not be looked for. */
  final IntList undecided = new IntArrayList();

  /** How many of the {@link #dropped} had no disturbance near them, and of how many such. */
  long droppedInCalm;

  long sentInCalm;

  AppAccount(RecordedRun run, AppSeen seen, AppLedger ledger) {
    this.run = run;
    this.seen = seen;
    this.ledger = ledger;
    this.disturbances = new Disturbances(run.faults(), seen, ledger);
    AppSeen.Ending ending = seen.ending();
    IntPredicate past = new MovedPast(ledger, seen.keepsLog(), ending.position());
    BitSet passedOver = new BitSet();
    for (int message : ledger.missing()) {
      if (ending.unreadable() != null || !ending.searched()) {
        undecided.add(message);
      } else if (vanished(message) && explainsVanishing() && !ledger.has(message, Mark.WAITING)) {
        lost.add(message);
      } else if (!quiet() || ledger.has(message, Mark.WAITING)) {
        undecided.add(message);
      } else if (erasedFromInput(message)) {
        lost.add(message);
      } else if (past.test(message)) {
        passedOver.set(message);
      } else {
        undecided.add(message);
      }
    }
    if (!passedOver.isEmpty()) {
      tellLossFromFiltering(passedOver);
    }
    lost.sort(null);
  }

  /** Whether no missing message had come out for long enough when the application was stopped. */
  boolean quiet() {
    return seen.ending().quietMs() >= seen.ending().neededQuietMs();
  }

  /** Its result was seen, and was no longer there at the end. */
  boolean vanished(int message) {
    return ledger.has(message, Mark.SEEN) && ledger.outputs(message) == 0;
  }

  boolean erasedFromInput(int message) {
    return seen.reads() != null && seen.keepsLog() && !ledger.has(message, Mark.IN_INPUT);
  }

  long count(Mark mark) {
    return ledger.load().filter(it -> ledger.has(it, mark)).count();
  }

  long deadLetters() {
    return ledger.load().filter(it -> ledger.has(it, Mark.ACKNOWLEDGED) && ledger.dead(it)).count();
  }

  /** A listing's lines need have no order, so only the guarantee of that name holds them to one. */
  boolean checksOrder() {
    return seen.listings() == null || run.plan().guarantee() == Guarantee.ORDERED;
  }

  IntStream overtaken() {
    return ledger
        .load()
        .filter(
            it ->
                checksOrder()
                    && ledger.has(it, Mark.OVERTAKEN)
                    && ledger.has(it, Mark.ACKNOWLEDGED));
  }

  MessageAccount messages() {
    long attempted = ledger.load().count();
    long acknowledged = count(Mark.ACKNOWLEDGED);
    long failed = count(Mark.FAILED);
    long unread = (long) dropped.size() + undecided.size();
    LossSpans spans = new LossSpans(run.phases().endMs());
    lost.forEach((int it) -> spans.add(LossSpan.Kind.LOST, ledger.acknowledgedMs(it), null));
    MessageCounts counts =
        new MessageCounts(
            attempted,
            acknowledged,
            failed,
            attempted - acknowledged - failed,
            ledger.load().filter(it -> ledger.outputs(it) != 0).count(),
            lost.isEmpty() && (unread > 0 || acknowledged == 0) ? null : Long.valueOf(lost.size()),
            null,
            unread,
            seen.deadLetters() == null ? null : deadLetters(),
            ledger.repeats(),
            checksOrder() ? overtaken().count() : null,
            null,
            ledger
                .load()
                .filter(it -> ledger.has(it, Mark.FAILED) && ledger.outputs(it) != 0)
                .count());
    return new MessageAccount(counts, spans.inOrder(), null, Map.of(), List.of());
  }

  AppResult result() {
    return new AppResult(
        seen.instances().size(),
        seen.deadLetters() == null ? null : deadLetters(),
        dropped.size(),
        seen.instances().stream().mapToLong(it -> it.exits().size()).sum(),
        disturbances.recoveries(),
        mostTroubled().logEnd());
  }

  AppSeen.Instance mostTroubled() {
    return Collections.max(seen.instances(), Comparator.comparingInt(it -> it.exits().size()));
  }

  /** "in invoices", to follow "a result". */
  String where() {
    return seen.writes().isEmpty()
        ? "in what --app-results prints"
        : "in " + String.join(" or ", seen.writes());
  }

  /** A listing that shrinks before anything has happened shows only the latest results. */
  private boolean explainsVanishing() {
    Long shrankAtMs = seen.listings() == null ? null : seen.listings().shrankAtMs();
    return disturbances.anyBy(shrankAtMs == null ? Long.MAX_VALUE : shrankAtMs);
  }

  /**
   * With nothing missing in calm times, all that is missing near a disturbance is lost. Otherwise
   * only a row of messages is, that is too long to have come about as the others did.
   */
  private void tellLossFromFiltering(BitSet passedOver) {
    BitSet near = disturbances.near();
    List<IntList> rows = new ArrayList<>();
    boolean inRow = false;
    for (int message : ledger.load().filter(it -> ledger.has(it, Mark.ACKNOWLEDGED)).toArray()) {
      sentInCalm += near.get(message) ? 0 : 1;
      if (passedOver.get(message) && !inRow) {
        rows.add(new IntArrayList());
      }
      inRow = passedOver.get(message);
      if (inRow) {
        rows.get(rows.size() - 1).add(message);
      }
    }
    Map<Boolean, List<IntList>> byNearness =
        rows.stream()
            .collect(
                Collectors.partitioningBy(
                    row ->
                        row.intStream().anyMatch(near::get)
                            && row.intStream().noneMatch(this::vanished)));
    List<IntList> calm = byNearness.getOrDefault(false, List.of());
    calm.forEach(dropped::addAll);
    droppedInCalm = dropped.size();
    sentInCalm = Math.max(sentInCalm, droppedInCalm);
    int longest = calm.stream().mapToInt(List::size).max().orElse(0);
    double highestShare =
        ((double) droppedInCalm + 3 * Math.sqrt((double) droppedInCalm) + 3) / (double) sentInCalm;
    for (IntList row : byNearness.getOrDefault(true, List.of())) {
      boolean beyondChance =
          row.size() > 2 * longest
              && ledger.size() * Math.pow(highestShare, row.size()) < FALSE_ALARM;
      (calm.isEmpty() || beyondChance ? lost : dropped).addAll(row);
    }
  }
}
