package io.mqlab.engine.record.app;

import io.mqlab.api.app.AppSession;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Whether the application has moved past a message: a later one of its lane has come out, or the
 * broker says that it has taken the whole lane. A commit past just that message is not enough,
 * since a timer also commits the one on which an application hangs.
 */
public final class MovedPast implements IntPredicate {
  private final AppLedger ledger;
  private final Set<Integer> taken = new HashSet<>();

  /** The position is that in the input, if it is known. */
  public MovedPast(AppLedger ledger, boolean keepsLog, AppSession.@Nullable Position position) {
    this.ledger = ledger;
    ledger
        .newestAcknowledged()
        .forEach(
            (lane, newest) -> {
              if (position != null
                  && (keepsLog
                      ? !position.groups().isEmpty()
                          && !position.awaits(lane, ledger.offset(newest))
                      : position.waiting() == 0)) {
                taken.add(lane);
              }
            });
  }

  @Override
  public boolean test(int message) {
    return ledger.passed(message) || taken.contains(ledger.lane(message));
  }
}
