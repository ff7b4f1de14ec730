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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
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

  /** A listing that shrinks more often than anything happens shows only the latest results. */
  private boolean explainsVanishing() {
    return seen.listings() == null
        ? disturbances.anyBy(Long.MAX_VALUE)
        : disturbances.oneForEach(seen.listings().shrankAtMs(), seen.listings().longestRoundMs());
  }

  /**
   * With no sign of a filter, all that is missing near a disturbance is lost. Otherwise only a row
   * of messages is, that is too long to have come about as the others did.
   */
  private void tellLossFromFiltering(BitSet passedOver) {
    BitSet near = disturbances.near();
    int[] sent = ledger.load().filter(it -> ledger.has(it, Mark.ACKNOWLEDGED)).toArray();
    List<IntList> rows = rows(sent, passedOver, message -> 0);
    List<IntList> rowsOfLanes = rows(sent, passedOver, ledger::lane);
    BitSet filtered = new BitSet();
    rows.stream()
        .filter(
            row -> row.intStream().noneMatch(near::get) || row.intStream().anyMatch(this::vanished))
        .forEach(row -> row.forEach((int it) -> filtered.set(it)));
    droppedInCalm = filtered.cardinality();
    sentInCalm = Math.max(IntStream.of(sent).filter(it -> !near.get(it)).count(), droppedInCalm);
    // So is a lone one that no fault met a sign of a filter, and a probe that was passed over.
    rowsOfLanes.stream()
        .filter(row -> row.size() == 1 && !disturbances.met(row.getInt(0)))
        .forEach(row -> filtered.set(row.getInt(0)));
    int[] probes =
        ledger
            .lastProbes()
            .filter(it -> ledger.has(it, Mark.ACKNOWLEDGED) && ledger.passed(it))
            .toArray();
    double signs =
        (double) filtered.cardinality()
            + (double) IntStream.of(probes).filter(it -> !ledger.has(it, Mark.SEEN)).count();
    double sample =
        (double) IntStream.of(sent).filter(it -> !disturbances.met(it) || filtered.get(it)).count()
            + probes.length;
    double highestShare = (signs + 3 * Math.sqrt(signs) + 3) / sample;
    BitSet beyondChance = new BitSet();
    for (List<IntList> kind : List.of(rows, rowsOfLanes)) {
      Map<Boolean, List<IntList>> byFiltered =
          kind.stream()
              .collect(Collectors.partitioningBy(row -> row.intStream().allMatch(filtered::get)));
      int longest =
          byFiltered.getOrDefault(true, List.of()).stream().mapToInt(List::size).max().orElse(0);
      byFiltered.getOrDefault(false, List.of()).stream()
          .filter(row -> row.size() > 2 * longest)
          .filter(row -> ledger.size() * Math.pow(highestShare, row.size()) < FALSE_ALARM)
          .forEach(row -> row.forEach((int it) -> beyondChance.set(it)));
    }
    passedOver.stream()
        .forEach(it -> (signs == 0 || beyondChance.get(it) ? lost : dropped).add(it));
    droppedInCalm = Math.min(droppedInCalm, dropped.size());
  }

  /** The missing messages that follow one another, within each group. */
  private static List<IntList> rows(int[] sent, BitSet missing, IntUnaryOperator group) {
    List<IntList> rows = new ArrayList<>();
    Map<Integer, IntList> open = new HashMap<>();
    for (int message : sent) {
      if (missing.get(message)) {
        IntList row = open.computeIfAbsent(group.applyAsInt(message), any -> new IntArrayList());
        if (row.isEmpty()) {
          rows.add(row);
        }
        row.add(message);
      } else {
        open.remove(group.applyAsInt(message));
      }
    }
    return rows;
  }
}
