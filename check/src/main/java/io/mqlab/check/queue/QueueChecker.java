package io.mqlab.check.queue;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.History;
import io.mqlab.check.ResultBuilder;
import io.mqlab.check.ValueIds;
import io.mqlab.check.Wording;
import io.mqlab.check.format.Values;
import java.util.Map;

/**
 * Every dequeue must come from somewhere. As in Jepsen, each enqueue counts from its invocation
 * whatever its outcome, only {@code :ok} dequeues count, and drains do not.
 */
public final class QueueChecker implements Checker {
  @Override
  public CheckResult check(History history) {
    QueueOps.requireQueueHistory(history, "queue");
    QueueTraffic traffic = new QueueTraffic(history, new ValueIds());
    ResultBuilder builder = new ResultBuilder();
    int[] queued = new int[traffic.messages.size()];
    int[] lastTaken = History.none(queued.length);
    int sends = 0;
    long dequeues = 0;
    for (int i = 0; i < traffic.deliveredAt.size() && builder.passing(); i++) {
      int at = traffic.deliveredAt.getInt(i);
      if (!history.f(at).equals(QueueOps.DEQUEUE)) {
        continue;
      }
      while (sends < traffic.sentAt.size() && traffic.sentAt.getInt(sends) < at) {
        queued[traffic.sentMessage.getInt(sends++)]++;
      }
      int message = traffic.deliveredMessage.getInt(i);
      if (queued[message]-- == 0) {
        String cause =
            lastTaken[message] == History.NONE
                ? "nobody had begun to enqueue it"
                : "it had already been dequeued " + Wording.when(history, lastTaken[message]);
        builder.fail(
            "%s dequeued %s %s, but %s"
                .formatted(
                    Wording.who(history, at),
                    Values.brief(history.value(at)),
                    Wording.when(history, at),
                    cause),
            at,
            lastTaken[message]);
      }
      lastTaken[message] = at;
      dequeues++;
    }
    if (dequeues == 0) {
      builder.doubt("no dequeue succeeded, so there is nothing to judge");
    } else if (builder.passing()) {
      builder.note(
          "every dequeue took a message that had been sent ("
              + Wording.count(dequeues, "dequeue")
              + "). Drains and losses are for total-queue to judge");
    }
    return builder.result(Map.of("dequeueCount", dequeues));
  }
}
