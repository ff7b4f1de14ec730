package io.mqlab.engine.judge;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;

import io.mqlab.api.Words;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Finding;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.engine.record.app.MessageIds;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/**
 * Tells which of an application's messages were lost, how far each got, and whose fault that was.
 */
final class AppLossExplanation {
  private static final int MOST_EPISODES = 3;
  // Below this, the ids are hidden from the relay, as by compression.
  private static final double LEGIBLE = 0.9;

  /** How far a lost message got. */
  private enum Fate {
    INPUT_ERASED("The broker lost %s after it had acknowledged them"),
    NOT_DELIVERED("The application was never given %s"),
    NO_RESULT("The broker holds no result of %s"),
    NOT_STORED("The application stored nothing for %s"),
    NEVER_SENT("The application sent no result for %s"),
    UNACKNOWLEDGED("The results of %s were on their way, and never acknowledged"),
    NOT_KEPT("The results of %s reached the broker, which refused, aborted or erased them"),
    PARTLY("Only some of the usual outputs got %s"),
    VANISHED("The results of %s were seen, and later were gone");

    final String sentence;

    Fate(String sentence) {
      this.sentence = sentence;
    }

    String of(int count, int all) {
      return (sentence.formatted(some(count, all)) + ".")
          .replace("The results of them", "Their results")
          .replace("The results of it", "Its results");
    }
  }

  private final AppAccount account;
  private final AppSeen seen;
  private final AppLedger ledger;
  private final boolean seesDeliveries;
  private final boolean seesSends;

  AppLossExplanation(AppAccount account) {
    this.account = account;
    this.seen = account.seen;
    this.ledger = account.ledger;
    this.seesDeliveries = seen.reads() != null && legible(Mark.DELIVERED);
    this.seesSends = !seen.writes().isEmpty() && legible(Mark.FORWARDED);
  }

  Finding finding() {
    IntList lost = account.lost;
    Map<Fate, Integer> fates = new EnumMap<>(Fate.class);
    lost.forEach((int message) -> fates.merge(fate(message), 1, Integer::sum));
    Fate chief = Collections.max(fates.entrySet(), Map.Entry.comparingByValue()).getKey();
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "%s of %s %s lost, with no result %s."
            .formatted(
                Words.count(lost.size()),
                Words.count(account.count(Mark.ACKNOWLEDGED), "acknowledged message"),
                lost.size() == 1 ? "was" : "were",
                chief == Fate.PARTLY ? "in one of " + Words.list(seen.writes()) : account.where()));
    sentences.addAll(episodes(account, lost));
    if (chief != Fate.INPUT_ERASED) {
      sentences.add(input());
    }
    fates.forEach((fate, count) -> sentences.add(fate.of(count, lost.size())));
    Optional<Advice.Cause> cause = cause(chief);
    cause.map(Advice.Cause::mechanism).ifPresent(sentences::add);
    sentences.add(blame(chief, cause.isPresent()));
    MessageIds ids =
        new MessageIds(seen.ids(), HexFormat.fromHexDigitsToLong(account.run.first().runId()));
    sentences.add("The first is " + ids.of(lost.getInt(0)) + ", and missing.csv lists all.");
    return new Finding(
        "lost-messages",
        CRITICAL,
        Words.count(lost.size(), "message"),
        String.join(" ", sentences),
        remedy(chief, cause));
  }

  /** One sentence for each disturbance that the messages gather round, the largest first. */
  static List<String> episodes(AppAccount account, IntList messages) {
    Map<Optional<Disturbances.Disturbance>, LongSummaryStatistics> byCause = new LinkedHashMap<>();
    for (int message : messages) {
      byCause
          .computeIfAbsent(account.disturbances.around(message), any -> new LongSummaryStatistics())
          .accept(account.ledger.dueMs(message));
    }
    return byCause.entrySet().stream()
        .sorted(Comparator.comparingLong(it -> -it.getValue().getCount()))
        .limit(MOST_EPISODES)
        .map(
            it ->
                "%s sent %s, %s."
                    .formatted(
                        it.getValue().getCount() < messages.size()
                            ? Words.count(it.getValue().getCount())
                                + (it.getValue().getCount() == 1 ? " was" : " were")
                            : messages.size() == 1 ? "It was" : "They were",
                        span(it.getValue()),
                        it.getKey()
                            .map(one -> "around " + one.words())
                            .orElse("with no fault near")))
        .toList();
  }

  private static String span(LongSummaryStatistics millis) {
    String from = Words.seconds(millis.getMin());
    String to = Words.seconds(millis.getMax());
    return from.equals(to) ? "at " + from : "between " + from + " and " + to;
  }

  private static String some(int count, int all) {
    return count < all ? Words.count(count) : all == 1 ? "it" : "them";
  }

  private boolean legible(Mark mark) {
    long through = account.count(Mark.SEEN);
    long marked =
        ledger.load().filter(it -> ledger.has(it, Mark.SEEN) && ledger.has(it, mark)).count();
    return marked > 0 && (double) marked >= LEGIBLE * (double) through;
  }

  private Fate fate(int message) {
    if (ledger.has(message, Mark.SEEN)) {
      return account.vanished(message) ? Fate.VANISHED : Fate.PARTLY;
    }
    if (account.erasedFromInput(message)) {
      return Fate.INPUT_ERASED;
    }
    if (seesDeliveries && !ledger.has(message, Mark.DELIVERED)) {
      // A queue forgets a message by itself only under auto-ack.
      return seen.keepsLog() || causeOf(Advice.Anomaly.SKIPPED).isPresent()
          ? Fate.NOT_DELIVERED
          : Fate.INPUT_ERASED;
    }
    if (seen.writes().isEmpty()) {
      return Fate.NOT_STORED;
    }
    if (ledger.has(message, Mark.FORWARDED)) {
      return Fate.NOT_KEPT;
    }
    return ledger.has(message, Mark.DROPPED)
        ? Fate.UNACKNOWLEDGED
        : seesSends ? Fate.NEVER_SENT : Fate.NO_RESULT;
  }

  /** What shows that the application is done with them. */
  private String input() {
    String them = account.lost.size() == 1 ? "it" : "them";
    AppSession.Position position = seen.ending().position();
    if (seen.reads() == null) {
      return "The application had answered for " + them + " with 2xx.";
    }
    if (!seen.keepsLog()) {
      return "The queue " + seen.reads() + " no longer holds " + them + ".";
    }
    return "%s still holds %s, and %s."
        .formatted(
            "The topic " + seen.reads(),
            them,
            position == null || position.groups().isEmpty()
                ? "later messages came through"
                : "the group " + Words.list(position.groups()) + " has committed past " + them);
  }

  private Optional<Advice.Cause> cause(Fate fate) {
    return switch (fate) {
      case INPUT_ERASED, NOT_KEPT -> causeOf(Advice.Anomaly.ERASED);
      case VANISHED -> causeOf(Advice.Anomaly.ERASED).filter(any -> seen.listings() == null);
      case NOT_DELIVERED -> causeOf(Advice.Anomaly.SKIPPED);
      case NO_RESULT, NOT_STORED, NEVER_SENT, UNACKNOWLEDGED, PARTLY ->
          seen.keepsLog()
              ? Optional.empty()
              : causeOf(Advice.Anomaly.SKIPPED).or(() -> causeOf(Advice.Anomaly.ERASED));
    };
  }

  private Optional<Advice.Cause> causeOf(Advice.Anomaly anomaly) {
    return account.run.cluster().causeOf(anomaly);
  }

  private String blame(Fate fate, boolean causeKnown) {
    return switch (fate) {
      case INPUT_ERASED -> "That is the broker's doing, and not the application's.";
      case VANISHED ->
          seen.listings() == null
              ? "The broker did not keep what it had been sent."
              : "The application, or its store, did not keep what it had stored.";
      case NOT_KEPT ->
          causeKnown
              ? "The application went on all the same."
              : "Either the application overlooked an error, or the broker broke its word.";
      case NO_RESULT ->
          "Its sends could not be read on their way, as when they are compressed, so whether it"
              + " sent any is not known.";
      case PARTLY -> "Either the application overlooked an error there, or the broker lost them.";
      case NOT_DELIVERED, NOT_STORED, NEVER_SENT, UNACKNOWLEDGED ->
          "That is the application's doing, and not the broker's.";
    };
  }

  private String remedy(Fate fate, Optional<Advice.Cause> cause) {
    String done =
        seen.reads() == null ? "Answer" : seen.keepsLog() ? "Commit" : "Acknowledge a message";
    String inOrder =
        done
            + (seen.writes().isEmpty()
                ? " only after the result is stored."
                : " only after the sends are acknowledged, and read their errors.");
    Optional<String> setting = cause.map(Advice.Cause::remedy);
    return switch (fate) {
      case INPUT_ERASED ->
          setting.orElse(
              "Keep the run folder: it is the evidence for a report to the broker's makers.");
      case VANISHED -> setting.orElse("Keep results where they outlast a restart.");
      case NOT_KEPT -> setting.orElse(inOrder);
      case NOT_DELIVERED ->
          seen.keepsLog()
              ? setting.orElse(inOrder)
              : setting.map(it -> it + " ").orElse("") + inOrder;
      case NO_RESULT, NOT_STORED, NEVER_SENT, UNACKNOWLEDGED, PARTLY ->
          setting.map(it -> it + " ").orElse("") + inOrder;
    };
  }
}
