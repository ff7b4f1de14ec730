package io.mqlab.study.doctor;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A diagnosis as a verdict. A finding that fails outranks doubt. */
record DoctorVerdict(Verdict verdict, String reason) {
  static DoctorVerdict of(
      Diagnosis found, Optional<Finding.Severity> failOn, Optional<String> doubt) {
    long unchecked = found.notChecked().stream().map(NotChecked::rule).distinct().count();
    String gaps =
        unchecked == 0
            ? ""
            : "; " + Words.count(unchecked, "rule") + " could not be checked in full";
    String reason =
        doubt.map(it -> it + " ").orElse("") + "Found " + tally(found.findings()) + gaps + ".";
    Optional<Finding.Severity> worst =
        found.findings().stream().map(Finding::severity).max(Comparator.naturalOrder());
    if (failOn.isPresent() && worst.filter(it -> it.compareTo(failOn.get()) >= 0).isPresent()) {
      return new DoctorVerdict(Verdict.FAIL, reason);
    }
    if (worst.filter(it -> it != Finding.Severity.INFO).isPresent()) {
      reason += " None reaches --fail-on " + failOn.map(Names::of).orElse("never") + ".";
    }
    return new DoctorVerdict(doubt.isPresent() ? Verdict.UNKNOWN : Verdict.PASS, reason);
  }

  /** Finding nothing says little when most of a plug-in's rules were blind. */
  static Optional<String> doubtAbout(Diagnosis own) {
    long blind =
        own.notChecked().stream()
            .map(NotChecked::rule)
            .distinct()
            .filter(rule -> !own.checked().contains(rule))
            .count();
    return blind >= own.checked().size()
        ? Optional.of("Too little could be seen to judge.")
        : Optional.empty();
  }

  private static String tally(List<Finding> findings) {
    List<String> parts = new ArrayList<>();
    count(parts, findings, Finding.Severity.CRITICAL, "critical problem");
    count(parts, findings, Finding.Severity.WARNING, "warning");
    count(parts, findings, Finding.Severity.INFO, "note");
    return parts.isEmpty() ? "nothing wrong" : Words.list(parts);
  }

  private static void count(
      List<String> parts, List<Finding> findings, Finding.Severity severity, String noun) {
    long count = findings.stream().filter(it -> it.severity() == severity).count();
    if (count > 0) {
      parts.add(Words.count(count, noun));
    }
  }
}
