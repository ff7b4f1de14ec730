package io.mqlab.check.queue;

import static io.mqlab.check.Wording.count;

import io.mqlab.check.Anomaly;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.ResultBuilder;
import io.mqlab.check.ValueIds;
import io.mqlab.check.Wording;
import io.mqlab.check.format.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What goes in must come out: balances sends against deliveries, as multisets. With no guarantee,
 * it judges as Jepsen's checker does.
 */
public final class TotalQueueChecker {
  private final QueueTraffic traffic;
  private final History history;
  private final Drains drains;
  private final @Nullable Guarantee guarantee;
  private final ResultBuilder builder = new ResultBuilder();

  private final ValueIds messages = new ValueIds();
  private final Anomaly lost = new Anomaly("lost", messages);
  private final Anomaly unread = new Anomaly("unread", messages);
  private final Anomaly unexpected = new Anomaly("unexpected", messages);
  private final Anomaly duplicated = new Anomaly("duplicated", messages);
  private final Anomaly recovered = new Anomaly("recovered", messages);
  private final Anomaly failedDelivered = new Anomaly("failedDelivered", messages);
  private final Anomaly premature = new Anomaly("premature", messages);
  private final Anomaly reordered = new Anomaly("reordered", messages);
  private final int[] overtakers;
  private long acknowledged;
  private long failed;
  private long ok;

  public static CheckResult check(History history, @Nullable Guarantee guarantee) {
    QueueOps.requireQueueHistory(history, "total-queue");
    return new TotalQueueChecker(history, guarantee).result();
  }

  private TotalQueueChecker(History history, @Nullable Guarantee guarantee) {
    this.history = history;
    this.traffic = new QueueTraffic(history, messages);
    this.drains = Drains.of(history);
    this.guarantee = guarantee;
    overtakers = guarantee == null ? new int[0] : Reordering.overtakers(traffic);
    for (int message = 0; message < messages.size(); message++) {
      tally(message);
    }
  }

  private void tally(int message) {
    int attempts = traffic.attempts[message];
    int acks = traffic.acknowledgements[message];
    int deliveries = traffic.deliveries[message];
    int delivery = traffic.firstDelivery[message];
    int matched = Math.min(attempts, deliveries);
    acknowledged += acks;
    failed += traffic.failures[message];
    ok += matched;
    Anomaly missing = drains.doubt() == null ? lost : unread;
    missing.add(message, acks - deliveries, traffic.lastAcknowledgement[message]);
    if (attempts == 0) {
      unexpected.add(message, deliveries, delivery);
      return;
    }
    duplicated.add(message, deliveries - attempts, traffic.lastDelivery[message]);
    recovered.add(message, matched - acks, delivery);
    if (guarantee != null && deliveries > 0) {
      // If one send of a value failed and another did not, a second delivery may be a duplicate.
      int possible = attempts - traffic.failures[message];
      if (possible == 0 || guarantee.forbidsDuplicates()) {
        failedDelivered.add(message, matched - possible, traffic.lastDelivery[message]);
      }
      premature.add(message, delivery < traffic.firstSend[message] ? 1 : 0, delivery);
      reordered.add(message, overtakers[message] == History.NONE ? 0 : 1, delivery);
    }
  }

  private CheckResult result() {
    explainLoss();
    if (unexpected.found()) {
      int at = unexpected.firstPosition();
      builder.fail(
          count(unexpected.count(), "message") + " came out that nobody sent: " + got(unexpected),
          at);
    }
    if (guarantee != null) {
      explainBreaches(guarantee);
    }
    explainDoubts();
    if (builder.passing()) {
      builder.note(
          "every acknowledged message was delivered (" + count(acknowledged, "message") + ")");
    }
    if (duplicated.found() && (guarantee == null || !guarantee.forbidsDuplicates())) {
      builder.note("allowed: " + count(duplicated.count(), "duplicate"));
    }
    if (reordered.found() && guarantee != null && !guarantee.forbidsReordering()) {
      builder.note("allowed: " + count(reordered.count(), "message") + " out of order");
    }
    return builder.result(details());
  }

  private void explainLoss() {
    if (!lost.found()) {
      return;
    }
    int ack = lost.firstPosition();
    builder.fail(
        "lost %s of %s. The first is %s, which was acknowledged to %s %s and %s"
            .formatted(
                count(lost.count(), "message"),
                String.format(Locale.ROOT, "%,d acknowledged", acknowledged),
                lost.first(),
                Wording.who(history, ack),
                when(ack),
                traffic.deliveries[lost.firstId()] == 0
                    ? "never delivered"
                    : "delivered less often than it was sent"),
        ack,
        drains.lastFinished());
    if (drains.lastFinished() == History.NONE) {
      builder.note("the history has no finished drain, so what was still queued counts as lost");
    }
    if (drains.indeterminateDequeues() > 0) {
      builder.note(
          count(drains.indeterminateDequeues(), "dequeue")
              + " with an unknown outcome may have removed messages that no client saw");
    }
  }

  private void explainBreaches(Guarantee promise) {
    if (failedDelivered.found()) {
      int send = traffic.firstSend[failedDelivered.firstId()];
      builder.fail(
          "%s came out whose send had certainly failed: %s, and its send began %s"
              .formatted(
                  count(failedDelivered.count(), "message"), got(failedDelivered), when(send)),
          failedDelivered.firstPosition(),
          send);
    }
    if (premature.found()) {
      int send = traffic.firstSend[premature.firstId()];
      builder.fail(
          "%s came out before being sent: %s, but its send began only %s"
              .formatted(count(premature.count(), "message"), got(premature), when(send)),
          premature.firstPosition(),
          send);
    }
    if (duplicated.found() && promise.forbidsDuplicates()) {
      int first = traffic.firstDelivery[duplicated.firstId()];
      builder.fail(
          "%s came out: %s, and it was first delivered %s"
              .formatted(count(duplicated.count(), "duplicate"), got(duplicated), when(first)),
          duplicated.firstPosition(),
          first);
    }
    if (reordered.found() && promise.forbidsReordering()) {
      int late = reordered.firstId();
      int early = overtakers[late];
      String other = Values.brief(messages.value(early));
      builder.fail(
          "%s came out of order: %s sent %s and then %s, but %s was delivered first, %s, and then %s"
              .formatted(
                  count(reordered.count(), "message"),
                  Wording.who(history, traffic.firstSend[late]),
                  reordered.first(),
                  other,
                  other,
                  when(traffic.firstDelivery[early]),
                  got(reordered)),
          reordered.firstPosition(),
          traffic.firstDelivery[early],
          traffic.firstSend[late],
          traffic.firstSend[early]);
    }
  }

  private void explainDoubts() {
    if (unread.found()) {
      builder.doubt(
          "%s had not been delivered (the first is %s), but %s, so that is no proof of loss"
              .formatted(
                  count(unread.count(), "acknowledged message"), unread.first(), drains.doubt()),
          unread.firstPosition());
    } else if (drains.readsUnrecorded()) {
      builder.doubt("no acknowledged message is missing, but " + drains.doubt());
    }
    if (acknowledged == 0) {
      builder.doubt("no send was acknowledged, so the history cannot show that nothing is lost");
    }
  }

  private Map<String, Object> details() {
    Map<String, Object> details = new LinkedHashMap<>();
    long attempts = traffic.sentAt.size();
    details.put("attemptCount", attempts);
    details.put("acknowledgedCount", acknowledged);
    details.put("failedCount", failed);
    details.put("indeterminateCount", attempts - acknowledged - failed);
    details.put("receivedCount", (long) traffic.deliveredAt.size());
    details.put("okCount", ok);
    List.of(lost, unread, unexpected, duplicated, recovered).forEach(a -> a.report(details));
    if (guarantee != null) {
      List.of(failedDelivered, premature, reordered).forEach(a -> a.report(details));
      details.put("guarantee", guarantee.toString());
    }
    return details;
  }

  private String got(Anomaly anomaly) {
    int at = anomaly.firstPosition();
    return Wording.who(history, at) + " received " + anomaly.first() + " " + when(at);
  }

  private String when(int position) {
    return Wording.when(history, position);
  }
}
