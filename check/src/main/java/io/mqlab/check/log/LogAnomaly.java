package io.mqlab.check.log;

import io.mqlab.check.Wording;
import java.util.List;

/** What can be seen in a log's history. Whether it is forbidden depends on the guarantee. */
public enum LogAnomaly {
  LOST("lost", "the group never received %s", "acknowledged message"),
  ERASED("erased", "the broker erased %s that the group had not read", "acknowledged message"),
  SKIPPED("skipped", "the group skipped %s that the log still holds", "acknowledged message"),
  SKIPPED_AFTER_REASSIGNMENT(
      "skippedAfterReassignment",
      "the group skipped %s after a reassignment",
      "acknowledged message"),
  SKIPPED_WITHOUT_REASSIGNMENT(
      "skippedWithoutReassignment",
      "a consumer skipped %s with no reassignment to explain it",
      "acknowledged message"),
  TRUNCATED(
      "truncated", "the broker erased %s that the group had already read", "acknowledged message"),
  DUPLICATED("duplicated", "the group received %s", "duplicate"),
  REPEATED("repeated", "%s came from reading an offset again", "duplicate"),
  REPEATED_AFTER_REASSIGNMENT(
      "repeatedAfterReassignment",
      "%s came from reading an offset again after a reassignment",
      "duplicate"),
  REPEATED_BY_ANOTHER(
      "repeatedByAnother",
      "%s came from two consumers reading one offset, with no reassignment between",
      "duplicate"),
  REPEATED_WITHOUT_REASSIGNMENT(
      "repeatedWithoutReassignment",
      "%s came from a consumer reading an offset again with no reassignment to explain it",
      "duplicate"),
  REORDERED(
      "reordered",
      "the group received %s after a later one of the same producer and partition",
      "message"),
  MISORDERED("misordered", "the log holds %s behind a later one of the same producer", "message"),
  REUSED_OFFSET("reusedOffset", "%s held more than one message", "offset"),
  COPIED("copied", "%s appeared at more than one offset", "message"),
  WITHDRAWN(
      "withdrawn",
      "the broker erased %s that the group had already read",
      "unacknowledged message"),
  SKIPPED_UNACKNOWLEDGED(
      "skippedUnacknowledged",
      "the group skipped %s that the log still holds",
      "unacknowledged message");

  private final String key;
  private final String clause;
  private final String noun;

  LogAnomaly(String key, String clause, String noun) {
    this.key = key;
    this.clause = clause;
    this.noun = noun;
  }

  /** Its name in a result. */
  String key() {
    return key;
  }

  /** "3 offsets". */
  public String amount(long count) {
    return Wording.count(count, noun);
  }

  String headline(long count) {
    return clause.formatted(amount(count));
  }

  /** The narrower kinds, which share no case and need not cover all of them. */
  List<LogAnomaly> parts() {
    return switch (this) {
      case LOST -> List.of(ERASED, SKIPPED);
      case SKIPPED -> List.of(SKIPPED_AFTER_REASSIGNMENT, SKIPPED_WITHOUT_REASSIGNMENT);
      case DUPLICATED -> List.of(REPEATED);
      case REPEATED ->
          List.of(REPEATED_AFTER_REASSIGNMENT, REPEATED_BY_ANOTHER, REPEATED_WITHOUT_REASSIGNMENT);
      default -> List.of();
    };
  }
}
