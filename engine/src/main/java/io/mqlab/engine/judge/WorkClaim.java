package io.mqlab.engine.judge;

import static io.mqlab.result.run.Claim.State.HOLDS;
import static io.mqlab.result.run.Claim.State.UNKNOWN;
import static io.mqlab.result.run.Claim.Subject.WORK_DONE;

import io.mqlab.api.Words;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.Phases;
import java.util.Objects;

/** Whether enough was done, measured and checked. If not, finding nothing wrong proves nothing. */
final class WorkClaim {
  private WorkClaim() {}

  static Claim of(RecordedRun run, MessageAccount account) {
    RunPlan plan = run.plan();
    Phases phases = run.phases();
    if (plan.warmupMs() > 0
        && phases.loadEndMs() <= phases.warmupEndMs()
        && run.cutShort().isEmpty()) {
      return WORK_DONE.is(
          UNKNOWN, "The load ended within the warm-up, so nothing was measured. Shorten --warmup.");
    }
    if (plan.readsOnly()) {
      long received = account.count(MessageCounts::received);
      long wanted = Objects.requireNonNullElse(plan.messages(), 1L) * plan.groups();
      String read = Words.count(received, "message");
      if (received >= wanted) {
        return WORK_DONE.is(HOLDS, "The consumers read " + read + ".");
      }
      String some = "The topic gave only " + read + " of " + Words.count(wanted) + ".";
      return WORK_DONE.is(UNKNOWN, received == 0 ? "The topic gave no messages to read." : some);
    }
    long sent = account.count(MessageCounts::acknowledged);
    long removed = account.count(MessageCounts::removed);
    String all = Words.count(sent, run.cluster().sentMessage());
    if (sent == 0 && run.whole()) {
      return WORK_DONE.is(UNKNOWN, DeliveryClaims.noneAcknowledged(run));
    }
    return removed * 2 > sent
        ? WORK_DONE.is(
            UNKNOWN,
            "Only %s of %s could be checked, since %s removed the rest before they were read."
                .formatted(Words.count(sent - removed), all, run.cluster().remover()))
        : WORK_DONE.is(HOLDS, "The run has " + all + ".");
  }
}
