package io.mqlab.check;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a checker found.
 *
 * @param explanation the reason for the verdict, in plain words
 * @param details counts and samples: numbers, strings, booleans, and lists and maps of them
 * @param witness the positions in the history that show a failure, the most telling first
 */
public record CheckResult(
    Verdict verdict, String explanation, Map<String, Object> details, List<Integer> witness) {

  /**
   * In the details of a checker that tells kinds of failure apart: each one's evidence, by name.
   */
  public static final String ANOMALIES = "anomalies";

  public CheckResult {
    details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
    witness = List.copyOf(witness);
  }

  public CheckResult(Verdict verdict, String explanation, Map<String, Object> details) {
    this(verdict, explanation, details, List.of());
  }

  public CheckResult(Verdict verdict, String explanation) {
    this(verdict, explanation, Map.of());
  }

  public static CheckResult unknown(String cause) {
    return new CheckResult(Verdict.UNKNOWN, cause);
  }
}
