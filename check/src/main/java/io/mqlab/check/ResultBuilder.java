package io.mqlab.check;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects a checker's sentences, and with them its verdict and witness. */
public final class ResultBuilder {
  private final List<String> sentences = new ArrayList<>();
  private final Set<Integer> witness = new LinkedHashSet<>();
  private Verdict verdict = Verdict.PASS;

  public void fail(String clause, int... positions) {
    add(Verdict.FAIL, clause, positions);
  }

  public void doubt(String clause, int... positions) {
    add(Verdict.UNKNOWN, clause, positions);
  }

  public void note(String clause) {
    add(Verdict.PASS, clause);
  }

  public boolean passing() {
    return verdict == Verdict.PASS;
  }

  public CheckResult result(Map<String, Object> details) {
    return new CheckResult(verdict, String.join(" ", sentences), details, List.copyOf(witness));
  }

  private void add(Verdict found, String clause, int... positions) {
    verdict = verdict.and(found);
    sentences.add(Wording.sentence(clause));
    for (int position : positions) {
      if (position != History.NONE) {
        witness.add(position);
      }
    }
  }
}
