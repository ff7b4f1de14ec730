package io.mqlab.check.transaction;

import io.mqlab.check.Wording;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** One kind of anomaly: how many cases, some of them, and the evidence of the first. */
final class AnomalyCases {
  private static final int SAMPLE_SIZE = 20;

  final String rule;
  private final String key;
  private final String noun;
  private final Set<Object> cases = new LinkedHashSet<>();
  private String firstEvidence = "";
  private int[] witness = {};

  /** The key leads its figures' names, and the noun is what it counts. */
  AnomalyCases(String rule, String key, String noun) {
    this.rule = rule;
    this.key = key;
    this.noun = noun;
  }

  /** A case counts once, however often it shows. */
  void add(Object which, Supplier<String> evidence, int... positions) {
    if (cases.isEmpty()) {
      firstEvidence = evidence.get();
      witness = positions;
    }
    cases.add(which);
  }

  boolean found() {
    return !cases.isEmpty();
  }

  String clause() {
    return Wording.count(cases.size(), noun)
        + (cases.size() == 1 ? ": " : ". The first: ")
        + firstEvidence;
  }

  int[] witness() {
    return witness;
  }

  void report(Map<String, Object> details) {
    details.put(key + "Count", (long) cases.size());
    if (found()) {
      details.put(key, cases.stream().limit(SAMPLE_SIZE).toList());
    }
  }
}
