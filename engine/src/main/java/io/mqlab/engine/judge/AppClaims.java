package io.mqlab.engine.judge;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.result.run.Claim.State.BROKEN;
import static io.mqlab.result.run.Claim.State.HOLDS;
import static io.mqlab.result.run.Claim.State.UNKNOWN;
import static io.mqlab.result.run.Claim.Subject.ALL_DELIVERED;
import static io.mqlab.result.run.Claim.Subject.WORK_DONE;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Guarantee;
import io.mqlab.engine.record.app.AppLedger;
import io.mqlab.engine.record.app.AppLedger.Mark;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.MessageCounts;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Whether every message that went into the user's application has its result. */
record AppClaims(AppAccount account, MessageAccount messages) {
  private static final double NEARLY_ALL = 0.99;
  private static final int FEW = 10;

  /** The critical findings among these fail the run. */
  List<Finding> violations() {
    Guarantee guarantee = account.run.plan().guarantee();
    AppLedger ledger = account.ledger;
    List<Finding> findings = new ArrayList<>();
    if (!account.lost.isEmpty()) {
      findings.add(new AppLossExplanation(account).finding());
    }
    byGuarantee(
            "duplicated",
            guarantee.forbidsDuplicates(),
            alwaysRepeats()
                ? IntStream.empty()
                : ledger.load().filter(it -> ledger.has(it, Mark.REPEATED)),
            "had more than one result " + account.where(),
            "Write results and commit in one transaction, or make the writes idempotent.")
        .ifPresent(findings::add);
    byGuarantee(
            "reordered",
            guarantee.forbidsReordering(),
            account.overtaken(),
            "came out after a later one of the same " + lane(),
            "Work on one message of each " + lane() + " at a time, and retry it before the next.")
        .ifPresent(findings::add);
    long unexpected = messages.count(MessageCounts::unexpected);
    if (unexpected > 0) {
      String some = Words.count(unexpected, "message");
      findings.add(
          new Finding(
              "unexpected-messages",
              CRITICAL,
              some,
              some + " came out, though certainly refused on the way in.",
              null));
    }
    return findings;
  }

  Claim delivered(List<Finding> violations) {
    String doubts = String.join(" ", doubts());
    return Violations.sentences(violations)
        .map(text -> ALL_DELIVERED.is(BROKEN, (text + " " + doubts).strip()))
        .orElseGet(
            () ->
                doubts.isEmpty()
                    ? ALL_DELIVERED.is(HOLDS, held())
                    : ALL_DELIVERED.is(UNKNOWN, doubts));
  }

  Claim work() {
    long sent = messages.count(MessageCounts::acknowledged);
    long dead = account.deadLetters();
    return dead * 2 > sent
        ? WORK_DONE.is(
            UNKNOWN,
            "The application gave up on %s of %s, so its usual work was hardly tested."
                .formatted(Words.count(dead), Words.count(sent, "message")))
        : WorkClaim.of(account.run, messages);
  }

  private String lane() {
    return account.seen.reads() == null
        ? "instance"
        : account.seen.keepsLog() ? "partition" : "queue";
  }

  private Optional<Finding> byGuarantee(
      String rule, boolean forbidden, IntStream which, String what, String remedy) {
    IntList some = IntArrayList.toList(which);
    if (some.isEmpty()) {
      return Optional.empty();
    }
    String subject = Words.count(some.size(), "message");
    String evidence =
        "%s %s, which the guarantee %s %s."
            .formatted(
                subject, what, account.run.plan().guarantee(), forbidden ? "forbids" : "allows");
    List<String> episodes = forbidden ? AppLossExplanation.episodes(account, some) : List.of();
    return Optional.of(
        new Finding(
            rule + "-messages",
            forbidden ? CRITICAL : INFO,
            subject,
            (evidence + " " + String.join(" ", episodes)).strip(),
            forbidden ? remedy : null));
  }

  private String held() {
    long sent = messages.count(MessageCounts::acknowledged);
    long dead = account.deadLetters();
    Double lowered = account.seen.loweredRate();
    String all = Words.count(sent, "acknowledged message");
    return (dead == 0
            ? "All %s came through the application.".formatted(all)
            : "Of %s, the application put %s in %s, and all the rest came through it."
                .formatted(all, Words.count(dead), account.seen.deadLetters()))
        + (lowered == null
            ? ""
            : " So that it could keep up, it was sent only " + Words.rate(lowered) + ".")
        + exits()
        + (account.checksOrder() || !account.run.plan().guarantee().forbidsReordering()
            ? ""
            : " Their order was not tested, since a listing need have none.");
  }

  private String exits() {
    long exits = account.result().exits();
    return exits == 0
        ? ""
        : " It exited by itself " + Words.count(exits, "time") + ", and was started again.";
  }

  private List<String> doubts() {
    List<String> doubts = new ArrayList<>();
    if (messages.count(MessageCounts::acknowledged) == 0) {
      doubts.add(DeliveryClaims.noneAcknowledged(account.run));
    }
    if (!account.undecided.isEmpty()) {
      doubts.add(undecided());
    }
    if (!account.dropped.isEmpty()) {
      doubts.add(dropped());
    }
    if (account.seen.ending().mayRepeat()) {
      doubts.add(
          "After the last fault the application had neither committed all nor passed a newer"
              + " message on, so a repeat may still have been to come.");
    }
    if (alwaysRepeats() && account.run.plan().guarantee().forbidsDuplicates()) {
      doubts.add(
          ("Every message had more than one result %s, with a fault near or not. If that is meant,"
                  + " a repeat cannot be told from it: give a --message that has one result.")
              .formatted(account.where()));
    }
    return doubts;
  }

  private boolean alwaysRepeats() {
    long repeated = account.count(Mark.REPEATED);
    return repeated > FEW && (double) repeated >= NEARLY_ALL * (double) account.count(Mark.SEEN);
  }

  private String dropped() {
    long others = account.dropped.size() - account.droppedInCalm;
    if (account.dropped.intStream().anyMatch(account::vanished)) {
      return "The results of %s were seen and later were gone, with no fault near. %s"
          .formatted(
              Words.count(account.dropped.size(), "message"),
              account.seen.listings() == null
                  ? "Retention or compaction may have removed them."
                  : "The command of --app-results must print all that was ever stored.");
    }
    if (account.droppedInCalm == 0) {
      return ("%s no result %s, though the application has moved past them. It also passed over"
              + " lone messages that met no fault, so it may filter on purpose; if not, they are"
              + " lost. For a verdict, give a --message that it always passes on.")
          .formatted(
              Words.count(others, "message") + (others == 1 ? " has" : " have"), account.where());
    }
    return ("%s of the %s that were sent with no fault near have no result %s, though the"
            + " application has moved past them%s. It may filter them on purpose; if not, they are"
            + " lost. For a verdict, give a --message that it always passes on.")
        .formatted(
            Words.count(account.droppedInCalm),
            Words.count(account.sentInCalm, "message"),
            account.where(),
            others == 0
                ? ""
                : ", and so have "
                    + Words.count(others)
                    + " near faults, which that could explain");
  }

  private String undecided() {
    AppSeen.Ending ending = account.seen.ending();
    IntList waiting = account.undecided;
    String some = Words.count(waiting.size(), "acknowledged message");
    if (ending.unreadable() != null) {
      return "Loss can be neither shown nor ruled out, since " + ending.unreadable() + ".";
    }
    String open =
        "%s had no result %s at the end, with no proof of loss".formatted(some, account.where());
    if (!account.quiet()) {
      return open + ": " + slow() + ".";
    }
    if (!ending.foundIn().isEmpty()) {
      return open
          + ": some are in %s. If that is where they belong, name it with --app-writes or --app-dead-letters. If they wait there for a retry, raise --drain-timeout."
              .formatted(Words.list(ending.foundIn()));
    }
    if (!ending.searched()) {
      return open
          + ": the cluster's other topics could not be read, to see whether they wait there.";
    }
    return "%s: the application is stuck%s, and gave none of them a result in the last %s.%s %s"
        .formatted(
            open,
            stuckAt(),
            Words.seconds(ending.quietMs()),
            exits(),
            IdleExplanation.logEnd(account.mostTroubled()));
  }

  private String slow() {
    if (account.run.cutShort().filter(why -> why.contains("interrupted")).isPresent()) {
      return "the run was stopped first";
    }
    long received = messages.count(MessageCounts::received);
    return "the application was still at work%s. It did %s over the run. Lower --rate, or raise --drain-timeout"
        .formatted(
            stuckAt(),
            Words.rate(
                1000.0 * (double) received / (double) Math.max(1, account.run.phases().endMs())));
  }

  /** The oldest message that waits, in each of the first few lanes. */
  private String stuckAt() {
    AppLedger ledger = account.ledger;
    int oldest = account.undecided.getInt(0);
    String sent = "the message that was sent at " + Words.seconds(ledger.dueMs(oldest));
    if (account.seen.reads() == null || !account.seen.keepsLog()) {
      return " at "
          + sent
          + (ledger.has(oldest, Mark.WAITING) ? ", which is still in " + account.seen.reads() : "");
    }
    Map<Integer, String> places = new TreeMap<>();
    account.undecided.forEach(
        (int it) ->
            places.computeIfAbsent(
                ledger.lane(it), lane -> "offset " + ledger.offset(it) + " of partition " + lane));
    return " in %s at %s, from %s on"
        .formatted(account.seen.reads(), Words.some(places.values()), sent);
  }
}
