package io.mqlab.engine.judge;

import io.mqlab.api.broker.Advice;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.Checkers;
import io.mqlab.check.History;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * What judging a history takes beside the record.
 *
 * @param ofWorkload the checkers of a workload other than the queue, which may be a plug-in's
 * @param causes the setting that allows a finding of theirs, by its rule
 * @param timeLimit after this, or a {@code stop}, a checker's verdict is unknown
 */
public record CheckOptions(
    Map<String, Checker> ofWorkload,
    Function<String, Optional<Advice.Cause>> causes,
    Duration timeLimit,
    BooleanSupplier stop) {

  public static final CheckOptions USUAL =
      new CheckOptions(Map.of(), rule -> Optional.empty(), Duration.ofMinutes(10), () -> false);

  Map<String, CheckResult> run(Map<String, Checker> checkers, History history) {
    return Checkers.checkAll(checkers, history, timeLimit, stop);
  }
}
