package io.mqlab.study.compare;

import io.mqlab.api.BadInputException;
import io.mqlab.result.compare.Comparison.About;
import io.mqlab.result.compare.Comparison.Difference;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.scenario.Option;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings and the environment that are not the same in every run of a scenario. */
final class Differences {
  private static final Set<String> KIND_OF_MACHINE = Set.of("cores", "lab", "data file system");
  private static final Set<String> BROKER_BUILD = Set.of("run.broker-version", "run.broker-home");
  private static final String UNSET = "(not set)";
  private static final Map<String, Option> OPTIONS =
      Stream.of(Option.values()).collect(Collectors.toMap(it -> "run." + it.key(), it -> it));

  private Differences() {}

  static List<Difference> among(List<VariantRuns> sides) {
    List<List<RunResult>> results = sides.stream().map(Differences::results).toList();
    Function<String, About> about = name -> is(Option.Kind.LOAD, name) ? About.LOAD : About.SETTING;
    return Stream.concat(
            of(results, Differences::settings, about),
            of(results, Differences::environment, name -> About.ENVIRONMENT))
        .sorted(Comparator.comparing(Difference::about))
        .toList();
  }

  static Optional<String> settingThatVariesWithin(VariantRuns side) {
    return among(List.of(side)).stream()
        .filter(difference -> difference.about() != About.ENVIRONMENT)
        .map(Difference::name)
        .findFirst();
  }

  /**
   * What like runs have in common: their load and settings, and the kind of machine. A broker's
   * build or the JDK may change within a line, and so explain a shift.
   */
  static Map<String, Object> identity(RunResult run) {
    Map<String, Object> identity = new TreeMap<>();
    shownIdentity(run).forEach((name, value) -> identity.put(name, meaning(name, value)));
    return identity;
  }

  static Map<String, String> shownIdentity(RunResult run) {
    Map<String, String> facts = settings(run);
    facts.keySet().removeAll(BROKER_BUILD);
    run.environment()
        .forEach(
            (name, value) -> {
              if (KIND_OF_MACHINE.contains(name)) {
                facts.put(name, value);
              }
            });
    return facts;
  }

  /** "broker: Apache Kafka 4.3.0 to Apache Kafka 4.4.0". */
  static List<String> ofEnvironment(RunResult before, RunResult after) {
    return of(
            List.of(List.of(before), List.of(after)),
            Differences::environment,
            name -> About.ENVIRONMENT)
        .map(it -> it.name() + ": " + String.join(" to ", it.values()))
        .toList();
  }

  private static Stream<Difference> of(
      List<List<RunResult>> sides,
      Function<RunResult, Map<String, String>> facts,
      Function<String, About> about) {
    List<List<Map<String, String>>> known =
        sides.stream().map(side -> side.stream().map(facts).toList()).toList();
    List<Map<String, String>> all = known.stream().flatMap(List::stream).toList();
    Set<String> names = new TreeSet<>();
    all.forEach(run -> names.addAll(run.keySet()));
    List<Difference> differences = new ArrayList<>();
    for (String name : names) {
      if (values(all, name).map(value -> meaning(name, value)).distinct().count() > 1) {
        List<String> bySide =
            known.stream().map(side -> String.join(" | ", values(side, name).toList())).toList();
        differences.add(new Difference(name, about.apply(name), bySide));
      }
    }
    return differences.stream();
  }

  private static Stream<String> values(List<Map<String, String>> runs, String name) {
    return runs.stream().map(run -> Objects.requireNonNullElse(run.get(name), UNSET)).distinct();
  }

  private static boolean is(Option.Kind kind, String name) {
    Option option = OPTIONS.get(name);
    return option != null && option.kind() == kind;
  }

  /** Options are saved as typed, and 10k is no other load than 10000. */
  private static Object meaning(String name, String value) {
    Option option = OPTIONS.get(name);
    try {
      return option == null ? value : option.read(value);
    } catch (BadInputException unsetOrAReference) {
      return value;
    }
  }

  private static List<RunResult> results(VariantRuns side) {
    return side.runs().stream().flatMap(run -> Stream.ofNullable(run.result())).toList();
  }

  private static Map<String, String> settings(RunResult run) {
    Map<String, String> settings = new TreeMap<>(run.settings());
    settings.keySet().removeIf(name -> is(Option.Kind.INCIDENTAL, name));
    return settings;
  }

  private static Map<String, String> environment(RunResult run) {
    Map<String, String> facts = new TreeMap<>(run.environment());
    facts.put("client", run.client());
    return facts;
  }
}
