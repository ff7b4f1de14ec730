package io.mqlab.ability.doctor;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Gathers a rule's like findings, and writes one for each severity. */
public final class GroupedFindings {
  private static final int MOST_DETAILED = 3;

  private record Case(String name, double weight, String evidence, @Nullable String command) {}

  private final RuleOutput output;
  private final String noun;
  private final Map<Finding.Severity, List<Case>> cases = new EnumMap<>(Finding.Severity.class);

  GroupedFindings(RuleOutput output, String noun) {
    this.output = output;
    this.noun = noun;
  }

  /** The heaviest come first. The evidence follows the subject: "holds 5 messages". */
  public void add(Finding.Severity severity, String name, double weight, String evidence) {
    add(severity, name, weight, evidence, null);
  }

  public void add(
      Finding.Severity severity,
      String name,
      double weight,
      String evidence,
      @Nullable String command) {
    cases
        .computeIfAbsent(severity, unused -> new ArrayList<>())
        .add(new Case(name, weight, evidence, command));
  }

  public void report(String why, String remedy) {
    report(why, remedy, null);
  }

  /** The cause is as in {@link RuleOutput#causedBy}. */
  public void report(String why, String remedy, @Nullable String cause) {
    cases.forEach(
        (severity, found) -> {
          found.sort(Comparator.comparingDouble(Case::weight).reversed().thenComparing(Case::name));
          Case worst = found.get(0);
          boolean alone = found.size() == 1;
          output.add(
              severity,
              alone ? noun + " " + worst.name() : Words.count(found.size(), noun),
              evidence(found),
              why,
              remedy,
              output.together(
                  found.stream().flatMap(it -> Stream.ofNullable(it.command())).toList()));
          if (cause != null) {
            output.causedBy(cause);
          }
        });
  }

  private String evidence(List<Case> found) {
    String subject = StringUtils.capitalize(noun);
    String detailed =
        found.stream()
            .limit(MOST_DETAILED)
            .map(it -> subject + " " + it.name() + " " + it.evidence() + ".")
            .collect(Collectors.joining(" "));
    List<String> rest = found.stream().skip(MOST_DETAILED).map(Case::name).toList();
    return rest.isEmpty() ? detailed : detailed + " Likewise " + Words.some(rest) + ".";
  }
}
