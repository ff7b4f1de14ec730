package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Step;
import io.mqlab.lab.fault.Faults;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A scenario as text, before it is read for meaning. Flags and files both make one.
 *
 * @param settings by {@code scope.key}
 */
public record ScenarioDraft(Map<Option, OptionValue> options, Map<String, OptionValue> settings) {
  public static final ScenarioDraft EMPTY = new ScenarioDraft(Map.of(), Map.of());

  public Optional<OptionValue> get(Option option) {
    return Optional.ofNullable(options.get(option));
  }

  public boolean has(Option option) {
    return options.containsKey(option);
  }

  public ScenarioDraft with(Option option, OptionValue value) {
    Map<Option, OptionValue> changed = new TreeMap<>(options);
    changed.put(option, value);
    return new ScenarioDraft(changed, settings);
  }

  /** With a value that mqlab has worked out. */
  public ScenarioDraft with(Option option, String text) {
    return with(option, new OptionValue(text, "--" + option.key()));
  }

  /** With values by name: an option's, or a setting's {@code scope.key}. */
  public ScenarioDraft withAll(Map<String, String> values, String place) {
    ScenarioDraft draft = this;
    for (Map.Entry<String, String> it : values.entrySet()) {
      draft =
          it.getKey().contains(".")
              ? draft.withSetting(it.getKey(), new OptionValue(it.getValue(), place))
              : draft.with(Names.parse(Option.class, "option", it.getKey()), it.getValue());
    }
    return draft;
  }

  /** What may be written down: no secret, no run folder, and nothing that only a flag may say. */
  ScenarioDraft forRecord() {
    Option[] flagOnly = Option.having(Option.Trait.FLAG_ONLY).toArray(Option[]::new);
    return Secrets.replacedByReferences(this).without(Option.OUT).without(flagOnly);
  }

  public ScenarioDraft without(Option... dropped) {
    Map<Option, OptionValue> kept = new TreeMap<>(options);
    Stream.of(dropped).forEach(kept::remove);
    return new ScenarioDraft(kept, settings);
  }

  /** Those that its timeline or its schedule names. */
  public List<FaultKind> faults() {
    OptionReader reader = new OptionReader(this, System.getenv());
    return Stream.concat(
            reader.list(Option.FAULT, FaultKind.class).stream(),
            reader.list(Option.TIMELINE, Step.class).stream()
                .flatMap(step -> step.fault().map(Faults::kind).stream()))
        .filter(FaultKind::injected)
        .distinct()
        .toList();
  }

  /** Without the options that only other faults read. */
  public ScenarioDraft forFaults(List<FaultKind> kinds) {
    ScenarioDraft draft =
        without(
            options.keySet().stream()
                .filter(
                    it ->
                        it.ofFault()
                            .filter(own -> Collections.disjoint(Faults.reading(own), kinds))
                            .isPresent())
                .toArray(Option[]::new));
    return kinds.stream().anyMatch(it -> it.has(FaultKind.Trait.UPGRADES))
        ? draft
        : draft.without(Option.TO_VERSION, Option.TO_HOME, Option.AFTER_UPGRADE);
  }

  /** Adds a setting written as {@code scope.key=value}. */
  public ScenarioDraft withAssignment(String assignment, String place) {
    int equals = assignment.indexOf('=');
    if (equals < 0) {
      // The text is not repeated: it may be a password that lacks only its name.
      throw new BadInputException("a setting is written SCOPE.KEY=VALUE; this one has no '='.")
          .at(place);
    }
    return withSetting(
        assignment.substring(0, equals),
        new OptionValue(assignment.substring(equals + 1).strip(), place));
  }

  public ScenarioDraft withSetting(String name, OptionValue value) {
    Map<String, OptionValue> changed = new LinkedHashMap<>(settings);
    changed.put(settingName(name, value), value);
    return new ScenarioDraft(options, changed);
  }

  /** This draft under another: flags over a file. What the other rules out is dropped. */
  public ScenarioDraft overriddenBy(ScenarioDraft other) {
    Map<Option, OptionValue> merged = new TreeMap<>(options);
    merged.keySet().removeIf(mine -> other.options.keySet().stream().anyMatch(mine::excludes));
    if (other.get(Option.TARGET).filter(target -> target.text().contains("://")).isPresent()) {
      merged.keySet().removeIf(it -> it.is(Option.Trait.STARTED_ONLY));
    }
    merged.putAll(other.options);
    Map<String, OptionValue> mergedSettings = new LinkedHashMap<>(settings);
    mergedSettings
        .keySet()
        .removeIf(
            name ->
                name.matches("(producer|consumer)\\..*")
                    && other.settings.containsKey(
                        Scope.CLIENT + name.substring(name.indexOf('.'))));
    mergedSettings.putAll(other.settings);
    return new ScenarioDraft(merged, mergedSettings);
  }

  /** The name with its scope in the usual spelling. */
  static String settingName(String typed, OptionValue value) {
    String name = typed.strip();
    if (!name.matches("[\\w.-]+")) {
      throw value.problem("a setting's name holds only letters, digits, '.', '-' and '_'.");
    }
    int dot = name.indexOf('.');
    try {
      String first = dot < 0 ? name : name.substring(0, dot);
      String scope = isNode(first) ? first : Scope.parse(first).toString();
      if (dot < 0 || dot == name.length() - 1) {
        throw new BadInputException("it has a scope and no key.");
      }
      return scope + name.substring(dot);
    } catch (BadInputException e) {
      throw e.at(value.place() + ": '" + name + "' must be SCOPE.KEY, such as producer.acks");
    }
  }

  /** Whether a setting's name starts with a node's in place of a scope. */
  static boolean isNode(String firstPart) {
    return firstPart.matches("[nc]\\d+");
  }
}
