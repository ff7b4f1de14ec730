package io.mqlab.kafka.doctor.rules;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Gathers what a rule had to pass over, so that each reason is told once. */
public final class SkippedChecks {
  public static final String NO_OFFSETS = "Some partitions have no leader that gave their offsets.";

  private final Map<String, Set<String>> subjects = new LinkedHashMap<>();

  public static String reason(Observed<?> observed, String otherwise) {
    return observed instanceof Observed.Missing<?> missing ? missing.reason() : otherwise;
  }

  public void add(String reason, String subject) {
    subjects.computeIfAbsent(reason, unused -> new TreeSet<>()).add(subject);
  }

  /** The value; or nothing, and a gap. */
  public <T> Optional<T> need(Observed<T> observed, String subject) {
    if (observed instanceof Observed.Missing<T> missing) {
      add(missing.reason(), subject);
    }
    return observed.ifSeen();
  }

  void tell(RuleOutput output) {
    subjects.forEach(
        (reason, names) ->
            output.notChecked(reason + " This leaves out " + Words.some(names) + "."));
  }
}
