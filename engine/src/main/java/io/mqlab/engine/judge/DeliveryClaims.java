package io.mqlab.engine.judge;

import static io.mqlab.result.run.Claim.State.BROKEN;
import static io.mqlab.result.run.Claim.State.HOLDS;
import static io.mqlab.result.run.Claim.State.NOT_TESTED;
import static io.mqlab.result.run.Claim.State.UNKNOWN;
import static io.mqlab.result.run.Claim.Subject.ALL_DELIVERED;
import static io.mqlab.result.run.Claim.Subject.NONE_ERASED;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.MessageCounts;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Whether every acknowledged message was delivered, and none was erased. */
record DeliveryClaims(RecordedRun run, MessageAccount account) {
  private static final String CUT =
      "the log lost its start when no known rule of retention could have caused that";

  Claim delivered(List<Finding> violations) {
    return Violations.sentences(violations)
        .map(text -> ALL_DELIVERED.is(BROKEN, text))
        .or(() -> doubt().map(text -> ALL_DELIVERED.is(UNKNOWN, text)))
        .orElseGet(this::held);
  }

  /** Empty where there is no log, or the claim on delivery is all that can be said. */
  Optional<Claim> noneErased(List<Finding> violations) {
    Optional<Claim> broken = Violations.sentences(violations).map(it -> NONE_ERASED.is(BROKEN, it));
    if (broken.isPresent()
        || !run.cluster().keepsLog()
        || run.plan().readsOnly()
        || doubt().isPresent()) {
      return broken;
    }
    Evidence evidence = run.evidence();
    MessageCounts counts = account.counts();
    if (run.plan().consumers() > 0 ? counts.truncated() != null : counts.lost() != null) {
      // With no consumers, the read of the log is what the claim on delivery rests on.
      return Optional.of(NONE_ERASED.is(HOLDS, "None was erased from the log."))
          .filter(any -> run.plan().consumers() > 0);
    }
    boolean calm =
        run.plan().mode() != Mode.VERIFY
            && run.plan().faults().isEmpty()
            && run.faults().isEmpty()
            && run.cluster().crashes().isEmpty()
            && run.ledger().sent().beyond(evidence.logEnds()) == 0
            && !evidence.disturbed();
    if (calm) {
      return Optional.of(
          NONE_ERASED.is(NOT_TESTED, "Nothing disturbed the log, so it was not read again."));
    }
    String why =
        evidence.cutWithoutRule()
            ? StringUtils.capitalize(CUT)
            : evidence.logRead()
                ? "Compaction or retention may have thinned the log"
                : "The last read of the log did not finish";
    return Optional.of(NONE_ERASED.is(UNKNOWN, why + ", so erased messages cannot be ruled out."));
  }

  /** For producers that ask for no answer, in a run with no consumers. */
  static String logGain(MessageAccount account) {
    long sent = account.count(MessageCounts::acknowledged);
    return ("Nothing was acknowledged, since the producers asked for no answer. The log gained %s"
            + " of the %s that they sent.")
        .formatted(Words.count(sent - account.undelivered()), Words.count(sent, "message"));
  }

  static String noneAcknowledged(RecordedRun run) {
    return "No send was acknowledged, so the run proves nothing." + run.measured().commonestError();
  }

  private Optional<String> doubt() {
    if (run.plan().readsOnly()) {
      return Optional.empty();
    }
    if (!run.whole()) {
      return Optional.of("Loss can be neither shown nor ruled out.");
    }
    if (account.count(MessageCounts::acknowledged) == 0) {
      return Optional.of(noneAcknowledged(run));
    }
    long unread = account.count(MessageCounts::unread);
    String some = Words.count(unread, run.cluster().sentMessage());
    if (unread > 0 && run.cluster().unconfirmed() && run.plan().consumers() == 0) {
      return Optional.of(logGain(account) + " Nothing shows what became of the rest.");
    }
    if (!run.evidence().drained()) {
      return Optional.of(
          "The drain did not finish"
              + (unread == 0 ? "" : ", with " + some + " still unread")
              + ", so loss can be neither shown nor ruled out. Try a longer --drain-timeout.");
    }
    String why =
        run.evidence().cutWithoutRule()
            ? ": " + CUT + ". Something else deleted records, as an operator or a tool can."
            : ", but compaction, retention or another of its rules may have removed them, and the"
                + " broker gave no way to tell.";
    return Optional.of(some + " never arrived" + why).filter(any -> unread > 0);
  }

  private Claim held() {
    MessageCounts counts = account.counts();
    boolean unconfirmed = run.cluster().unconfirmed();
    if (run.plan().readsOnly()) {
      return ALL_DELIVERED.is(
          NOT_TESTED,
          Words.count(account.count(MessageCounts::received), "message")
              + " read. This run did not send them, so loss and latency were not checked.");
    }
    long sent = account.count(MessageCounts::acknowledged);
    if (counts.lost() == null) {
      return ALL_DELIVERED.is(
          NOT_TESTED,
          Words.count(sent, "message")
              + (unconfirmed ? " sent, with no acknowledgement asked for." : " acknowledged.")
              + " Nothing read them, so loss was not checked.");
    }
    String all = Words.count(sent, run.cluster().sentMessage());
    long removed = account.count(MessageCounts::removed);
    if (removed > 0) {
      return ALL_DELIVERED.is(
          HOLDS,
          "Of %s, %s removed %s before they were read, and none of the rest was lost."
              .formatted(all, run.cluster().remover(), Words.count(removed)));
    }
    return ALL_DELIVERED.is(
        HOLDS,
        counts.received() != null
            ? "All " + all + " were delivered."
            : unconfirmed ? logGain(account) : "All " + all + " are in the log.");
  }
}
