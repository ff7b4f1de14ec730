package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.Phrases;
import io.mqlab.report.page.Tone;
import io.mqlab.result.run.AppResult;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of the message account.
 *
 * @param toneIfAny how much it matters that the count is not zero
 */
record CountView(String name, @Nullable Long value, Tone toneIfAny, String meaning) {
  static List<CountView> all(RunResult result) {
    MessageCounts m = result.messages();
    if (result.app() != null) {
      return ofApp(m, result.app());
    }
    return List.of(
        new CountView("attempted", m.attempted(), Tone.PLAIN, "Sends that were begun."),
        new CountView(
            Phrases.acknowledged(result),
            m.acknowledged(),
            Tone.PLAIN,
            result.unconfirmed() == null
                ? "The broker said it had them."
                : "The producers asked for no answer. The counts below take these as"
                    + " acknowledged."),
        new CountView(
            "failed", m.failed(), Tone.PLAIN, "Not acknowledged, and certainly not written."),
        new CountView(
            "indeterminate",
            m.indeterminate(),
            Tone.PLAIN,
            "Not acknowledged, but perhaps written, as after a time-out."),
        new CountView(
            "received",
            m.received(),
            Tone.PLAIN,
            "Distinct messages delivered, added up over the consumer groups."),
        new CountView(
            "lost",
            m.lost(),
            Tone.BAD,
            "Acknowledged, and never delivered to some group after a complete drain."),
        new CountView(
            "truncated",
            m.truncated(),
            Tone.BAD,
            "Acknowledged and delivered, but missing from a last read of the log."),
        new CountView(
            "unread",
            m.unread(),
            Tone.DOUBTFUL,
            "Acknowledged and not delivered to some group, with no proof of loss."),
        new CountView(
            "removed",
            m.removed(),
            Tone.DOUBTFUL,
            "Acknowledged, and deleted by retention before some group read them."),
        new CountView(
            "duplicated",
            m.duplicated(),
            Tone.DOUBTFUL,
            "Deliveries beyond the first to the same group."),
        new CountView(
            "reordered",
            m.reordered(),
            Tone.DOUBTFUL,
            "Delivered after a later message of the same producer and partition."),
        new CountView("corrupted", m.corrupted(), Tone.BAD, "Delivered with a wrong checksum."),
        new CountView(
            "unexpected",
            m.unexpected(),
            Tone.BAD,
            "Delivered, though never sent or certainly not written."));
  }

  private static List<CountView> ofApp(MessageCounts m, AppResult app) {
    Long unread = m.unread() == null ? null : m.unread() - app.dropped();
    return List.of(
        new CountView(
            "attempted",
            m.attempted(),
            Tone.PLAIN,
            "Messages for the application, once it was at work."),
        new CountView(
            "acknowledged",
            m.acknowledged(),
            Tone.PLAIN,
            "The broker said it had them, or the application answered 2xx."),
        new CountView(
            "failed", m.failed(), Tone.PLAIN, "Not acknowledged, and certainly not taken."),
        new CountView(
            "indeterminate", m.indeterminate(), Tone.PLAIN, "Not acknowledged, but perhaps taken."),
        new CountView(
            "received",
            m.received(),
            Tone.PLAIN,
            "Those whose result came out of the application."),
        new CountView(
            "lost",
            m.lost(),
            Tone.BAD,
            "Acknowledged and with no result, though the application had moved past them."),
        new CountView(
            "dropped",
            app.dropped(),
            Tone.DOUBTFUL,
            "The same, but with no fault near, so perhaps filtered on purpose."),
        new CountView(
            "unread",
            unread,
            Tone.DOUBTFUL,
            "Acknowledged and with no result, but the application may yet get to them."),
        new CountView(
            "dead-lettered",
            app.deadLetters(),
            Tone.DOUBTFUL,
            "The application gave up on them, and said so."),
        new CountView(
            "duplicated",
            m.duplicated(),
            Tone.DOUBTFUL,
            "Results beyond the first in the same output."),
        new CountView(
            "reordered",
            m.reordered(),
            Tone.DOUBTFUL,
            "Came out after a later message of the same partition."),
        new CountView(
            "unexpected", m.unexpected(), Tone.BAD, "Came out, though certainly not taken."));
  }

  /** "2,140 lost". */
  String phrase() {
    return value == null ? name + " " + Phrases.NOT_MEASURED : Words.count(value) + " " + name;
  }

  boolean isPositive() {
    return value != null && value > 0;
  }

  Tone tone() {
    return isPositive() ? toneIfAny : Tone.PLAIN;
  }
}
