package io.mqlab.check.log;

import io.mqlab.check.Wording;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What can be seen in a log's history. Whether it is forbidden depends on the guarantee. */
public enum LogAnomaly {
  LOST("the group never received %s", "acknowledged message"),
  ERASED("the broker erased %s that the group had not read", "acknowledged message"),
  SKIPPED("the group skipped %s that the log still holds", "acknowledged message"),
  SKIPPED_AFTER_REASSIGNMENT("the group skipped %s after a reassignment", "acknowledged message"),
  SKIPPED_WITHOUT_REASSIGNMENT(
      "a consumer skipped %s with no reassignment to explain it", "acknowledged message"),
  TRUNCATED("the broker erased %s that the group had already read", "acknowledged message"),
  DUPLICATED("the group received %s", "duplicate"),
  REPEATED("%s came from reading an offset again", "duplicate"),
  REPEATED_AFTER_REASSIGNMENT(
      "%s came from reading an offset again after a reassignment", "duplicate"),
  REPEATED_BY_ANOTHER(
      "%s came from two consumers reading one offset, with no reassignment between", "duplicate"),
  REPEATED_WITHOUT_REASSIGNMENT(
      "%s came from a consumer reading an offset again with no reassignment to explain it",
      "duplicate"),
  REORDERED(
      "the group received %s after a later one of the same producer and partition", "message"),
  MISORDERED("the log holds %s behind a later one of the same producer", "message"),
  REUSED_OFFSET("%s held more than one message", "offset"),
  COPIED("%s appeared at more than one offset", "message"),
  WITHDRAWN("the broker erased %s that the group had already read", "unacknowledged message"),
  SKIPPED_UNACKNOWLEDGED("the group skipped %s that the log still holds", "unacknowledged message");

  private final String clause;
  private final String noun;

  LogAnomaly(String clause, String noun) {

    this.clause = clause;
    this.noun = noun;
  }

  /** Its name in a result: {@code REUSED_OFFSET} is {@code reusedOffset}. */
  String key() {
    return Pattern.compile("_(.)")
        .matcher(name().toLowerCase(Locale.ROOT))
        .replaceAll(it -> it.group(1).toUpperCase(Locale.ROOT));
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
