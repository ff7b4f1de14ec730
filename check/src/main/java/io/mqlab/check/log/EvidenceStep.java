package io.mqlab.check.log;

import io.mqlab.check.History;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One step in the evidence for an anomaly. */
sealed interface EvidenceStep {
  /** An acknowledgement, a delivery, or a message in the last read. */
  record Seen(int occurrence) implements EvidenceStep {}

  /** The last read finished without finding the message. */
  record Absent(int message) implements EvidenceStep {}

  record Reassigned(int position) implements EvidenceStep {}

  /** The occurrences, leaving out any that is {@link History#NONE}. */
  static List<EvidenceStep> seen(int... occurrences) {
    return Arrays.stream(occurrences)
        .filter(it -> it != History.NONE)
        .<EvidenceStep>mapToObj(Seen::new)
        .toList();
  }

  /**
   * Two deliveries and the reassignment that explains the second, of which only that must exist.
   */
  static List<EvidenceStep> step(int earlier, int reassignment, int later) {
    List<EvidenceStep> steps = new ArrayList<>(seen(earlier));
    if (reassignment != History.NONE) {
      steps.add(new Reassigned(reassignment));
    }
    steps.add(new Seen(later));
    return steps;
  }
}
