package io.mqlab.study.compare;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.compare.Comparison.Case;
import io.mqlab.result.compare.Comparison.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets runs side by side, ready to be judged.
 *
 * @param unmatched scenarios that only one side ran
 */
public record Comparer(
    Kind kind,
    String name,
    List<RunSet> sets,
    List<ScenarioSides> scenarios,
    List<String> unmatched) {
  /** Each scenario's variants, against its first. */
  public static Comparer within(RunSet set, Kind kind) {
    List<ScenarioSides> scenarios = new ArrayList<>();
    set.groups().stream()
        .collect(
            Collectors.groupingBy(VariantRuns::scenario, LinkedHashMap::new, Collectors.toList()))
        .forEach((name, sides) -> scenarios.add(new ScenarioSides(name, sides)));
    return new Comparer(kind, set.name(), List.of(set), scenarios, List.of());
  }

  /** Each scenario and variant of the new, against the same one of the base. */
  public static Comparer between(RunSet base, RunSet other) {
    // Two lone scenarios are meant to be compared, whatever they are called.
    boolean lone = scenarioCount(base) == 1 && scenarioCount(other) == 1;
    Map<String, VariantRuns> before = byTitle(base, lone);
    Map<String, VariantRuns> after = byTitle(other, lone);
    List<ScenarioSides> scenarios = new ArrayList<>();
    before.forEach(
        (title, first) -> {
          VariantRuns second = after.get(title);
          if (second != null) {
            List<VariantRuns> sides = List.of(first.called("base"), second.called("new"));
            scenarios.add(new ScenarioSides(title.isEmpty() ? first.scenario() : title, sides));
          }
        });
    if (scenarios.isEmpty()) {
      throw new BadInputException(
          "nothing matches: the base has %s, and the new has %s."
              .formatted(contents(base), contents(other)));
    }
    List<String> unmatched =
        Stream.concat(before.keySet().stream(), after.keySet().stream())
            .filter(title -> !before.containsKey(title) || !after.containsKey(title))
            .toList();
    return new Comparer(
        Kind.COMPARISON,
        other.name() + " against " + base.name(),
        List.of(base, other),
        scenarios,
        unmatched);
  }

  /** Judges. The result refers to runs by their paths from {@code home}. */
  public Comparison judge(Criteria criteria, Path home) {
    // Bonferroni's rule holds however the metrics are correlated, and they are strongly so.
    int changes = scenarios.stream().mapToInt(it -> it.decidingChanges(criteria)).sum();
    double errorRate = Statistics.ERROR_RATE / Math.max(1, changes);
    Path from = home.toAbsolutePath().normalize();
    List<Case> cases = scenarios.stream().map(it -> it.measure(criteria, errorRate, from)).toList();

    boolean oneSet = sets.size() == 1;
    ComparisonCaveats caveats = new ComparisonCaveats(scenarios);
    caveats.aboutDifferences(cases, kind == Kind.SERIES);
    caveats.aboutPromises();
    caveats.aboutRuns();
    sets.forEach(caveats::aboutUnfinished);
    if (!oneSet) {
      caveats.aboutSeparateSessions();
    }
    ComparisonVerdict verdict = new ComparisonVerdict(scenarios, cases);
    ComparisonVerdict.Judged judged =
        kind == Kind.SERIES
            ? verdict.ofSeries(sets.get(0).notRun())
            : verdict.ofComparison(criteria, unmatched);
    return new Comparison(
        Comparison.FORMAT,
        kind,
        judged.verdict(),
        judged.reason(),
        name,
        oneSet ? sets.get(0).varied().orElse(null) : null,
        criteria.threshold(),
        changes,
        cases,
        caveats.worstFirst());
  }

  private static long scenarioCount(RunSet set) {
    return set.groups().stream().map(VariantRuns::scenario).distinct().count();
  }

  private static Map<String, VariantRuns> byTitle(RunSet set, boolean withoutScenario) {
    Map<String, VariantRuns> groups = new LinkedHashMap<>();
    for (VariantRuns group : set.groups()) {
      String variant = set.varied().map(key -> " " + key + "=" + group.label()).orElse("");
      groups.put(((withoutScenario ? "" : group.scenario()) + variant).strip(), group);
    }
    return groups;
  }

  private static String contents(RunSet set) {
    return Words.some(List.copyOf(byTitle(set, false).keySet()));
  }
}
