package io.mqlab.engine.judge;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.api.Names;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.log.LogAnomaly;
import io.mqlab.check.log.LogReport;
import java.util.List;
import java.util.Optional;

/**
 * What the log checker adds to the counts. None of it is critical: where an anomaly breaks the
 * guarantee, {@link Violations} has already failed the run, and this tells how it came about.
 */
final class LogFindings {
  private LogFindings() {}

  static List<Finding> of(List<LogReport.Observation> observations) {
    return observations.stream().flatMap(it -> finding(it).stream()).toList();
  }

  private static Optional<Finding> finding(LogReport.Observation seen) {
    return switch (seen.anomaly()) {
      case LOST, ERASED, SKIPPED, TRUNCATED, DUPLICATED, REPEATED, REORDERED -> Optional.empty();
      case REUSED_OFFSET ->
          finding(seen, WARNING, "An offset is given out again when the log has lost its end.");
      case WITHDRAWN ->
          finding(
              seen,
              WARNING,
              "The guarantee allows this, but a later reader will not see what the group acted"
                  + " on.");
      case SKIPPED_UNACKNOWLEDGED ->
          finding(
              seen,
              WARNING,
              "The guarantee allows this, but an acknowledged message there would have been lost.");
      case SKIPPED_WITHOUT_REASSIGNMENT, REPEATED_WITHOUT_REASSIGNMENT ->
          finding(seen, WARNING, "The client or the broker moved the consumer's position.");
      case SKIPPED_AFTER_REASSIGNMENT ->
          finding(seen, INFO, "The group resumed beyond what it had processed.");
      case REPEATED_AFTER_REASSIGNMENT ->
          finding(seen, INFO, "The group resumed before the end of what it had processed.");
      case REPEATED_BY_ANOTHER ->
          finding(seen, INFO, "A consumer can lose a message or a partition before it hears so.");
      case COPIED -> finding(seen, INFO, "A send that is retried can be written twice.");
      case MISORDERED -> finding(seen, INFO, "Every later reader will get that order.");
    };
  }

  private static Optional<Finding> finding(
      LogReport.Observation seen, Finding.Severity severity, String meaning) {
    LogAnomaly anomaly = seen.anomaly();
    return Optional.of(
        new Finding(
            "log-" + Names.of(anomaly),
            severity,
            anomaly.amount(seen.count()),
            seen.headline() + " " + meaning + " From history.edn: " + seen.example() + ".",
            null));
  }
}
