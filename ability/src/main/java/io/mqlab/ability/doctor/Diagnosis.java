package io.mqlab.ability.doctor;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/**
 * What rules made of a snapshot.
 *
 * @param checked the rules that had evidence for at least a part of their job
 * @param files for the run folder, by name
 * @param facts such as the version and the number of brokers, in the order to show them
 */
public record Diagnosis(
    List<Finding> findings,
    List<String> checked,
    List<NotChecked> notChecked,
    Map<String, String> files,
    Map<String, String> facts,
    List<HeatMap> heatMaps) {
  public static final Diagnosis EMPTY =
      new Diagnosis(List.of(), List.of(), List.of(), Map.of(), Map.of(), List.of());

  private static final int MOST_FINDINGS_OF_A_RULE = 20;

  public static <S> Diagnosis of(S snapshot, List<Rule<S>> rules) {
    return rules.stream().map(rule -> of(snapshot, rule)).reduce(EMPTY, Diagnosis::and).linked();
  }

  /** Keeps the links that lead somewhere, and puts causes before their equals in severity. */
  private Diagnosis linked() {
    Set<String> fired = findings.stream().map(Finding::rule).collect(Collectors.toSet());
    Set<String> causes =
        findings.stream().flatMap(it -> Stream.ofNullable(it.cause())).collect(Collectors.toSet());
    List<Finding> linked =
        findings.stream()
            .map(it -> fired.contains(it.cause()) ? it : it.withCause(null))
            .sorted(Comparator.comparing(it -> !causes.contains(it.rule())))
            .toList();
    return new Diagnosis(worstFirst(linked), checked, notChecked, files, facts, heatMaps);
  }

  private static <S> Diagnosis of(S snapshot, Rule<S> rule) {
    RuleOutput output = new RuleOutput(rule.name());
    List<String> checked = List.of(rule.name());
    try {
      rule.check().accept(snapshot, output);
    } catch (Observed.Unseen e) {
      output.notChecked(e.reason());
      checked = List.of();
    }
    return new Diagnosis(
        shortened(output.findings), checked, output.gaps(), output.files, Map.of(), List.of());
  }

  private static List<Finding> shortened(List<Finding> findings) {
    List<Finding> all = worstFirst(findings);
    if (all.size() <= MOST_FINDINGS_OF_A_RULE + 1) {
      return all;
    }
    List<Finding> kept = new ArrayList<>(all.subList(0, MOST_FINDINGS_OF_A_RULE));
    List<Finding> rest = all.subList(MOST_FINDINGS_OF_A_RULE, all.size());
    kept.add(
        new Finding(
            rest.get(0).rule(),
            rest.get(0).severity(),
            Words.count(rest.size()) + " more",
            "The rule also found " + Words.some(rest.stream().map(Finding::subject).toList()) + ".",
            null));
    return kept;
  }

  private static List<Finding> worstFirst(List<Finding> findings) {
    return findings.stream().sorted(Comparator.comparing(Finding::severity).reversed()).toList();
  }

  /** Lists rules that lacked their evidence, or a part of it. */
  public Diagnosis withUnchecked(Stream<String> rules, String reason) {
    List<NotChecked> gaps = rules.map(rule -> new NotChecked(rule, reason)).toList();
    return and(new Diagnosis(List.of(), List.of(), gaps, Map.of(), Map.of(), List.of()));
  }

  /** Adds a fact, unless it asks for something that was not seen. */
  public Diagnosis withFact(String name, Supplier<String> value) {
    Map<String, String> fact = Observed.attempt(() -> Map.of(name, value.get())).orElse(Map.of());
    return new Diagnosis(findings, checked, notChecked, files, merged(facts, fact), heatMaps);
  }

  public Diagnosis withCount(String name, LongSupplier count) {
    return withFact(name, () -> Words.count(count.getAsLong()));
  }

  /** Adds a heat map, unless it has no cell. */
  public Diagnosis with(HeatMap.Builder cells) {
    List<HeatMap> maps = joined(heatMaps, cells.build().stream().toList());
    return new Diagnosis(findings, checked, notChecked, files, facts, maps);
  }

  public Diagnosis and(Diagnosis other) {
    return new Diagnosis(
        worstFirst(joined(findings, other.findings)),
        joined(checked, other.checked),
        joined(notChecked, other.notChecked),
        merged(files, other.files),
        merged(facts, other.facts),
        joined(heatMaps, other.heatMaps));
  }

  /**
   * The findings as a run's report shows them, for {@link io.mqlab.api.broker.Remarks}. None is
   * critical, which there means a violation.
   */
  public List<Finding> annotations() {
    return findings.stream().map(Diagnosis::annotation).toList();
  }

  private static Finding annotation(Finding found) {
    Finding.Severity severity = ObjectUtils.min(found.severity(), Finding.Severity.WARNING);
    String evidence = found.evidence() + (found.why() == null ? "" : " " + found.why());
    return new Finding(found.rule(), severity, found.subject(), evidence, found.remedy());
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }

  private static Map<String, String> merged(Map<String, String> first, Map<String, String> second) {
    Map<String, String> both = new LinkedHashMap<>(first);
    both.putAll(second);
    return both;
  }
}
