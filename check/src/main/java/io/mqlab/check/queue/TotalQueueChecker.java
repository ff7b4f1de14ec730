package io.mqlab.check.queue;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import org.jspecify.annotations.Nullable;

/** What goes in must come out. With no guarantee, it judges as Jepsen's checker does. */
public record TotalQueueChecker(@Nullable Guarantee guarantee) implements Checker {
  @Override
  public CheckResult check(History history) {
    QueueOps.requireQueueHistory(history, "total-queue");
    return new QueueBalance(new QueueTraffic(history), Drains.of(history), guarantee).result();
  }
}
