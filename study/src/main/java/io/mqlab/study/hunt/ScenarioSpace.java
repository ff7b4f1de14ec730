package io.mqlab.study.hunt;

import io.mqlab.ability.SafeSettings;
import io.mqlab.ability.SafeSettings.Choice;
import io.mqlab.api.BadInputException;
import io.mqlab.api.MqlabException;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.workload.Workload;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Draws scenarios within the user's options. Each has only some of the faults and settings, since
 * one that is always on can keep another from ever reaching its bug.
 */
final class ScenarioSpace {
  private static final int MOST_ATTEMPTS = 300;
  private static final double SHARE_OF_CHOICES = 0.35;
  private static final int RUNS_TO_FULL_SHARE = 16;
  private static final String PLACE = "the hunt's draw";

  private static final List<Choice> OF_ANY_RUN =
      List.of(
          Choice.of("timeouts", "frantic"),
          Choice.of("fault-overlap", "2", "3"),
          Choice.of("fault-target", "leader", "follower", "controller", "coordinator"),
          Choice.of("partitions", "2", "6"),
          Choice.of("topics", "2"),
          Choice.of("in-flight", "5", "50"),
          Choice.of("size", "100B..16KiB"),
          Choice.of("processing-time", "1ms"));
  private static final List<Choice> OF_READERS =
      List.of(Choice.of("consumers", "1", "3"), Choice.of("app-instances", "2"));
  private static final Choice QUIET_TIME = Choice.of("fault-interval", "500ms", "2s", "3s");

  /** Resolves a scenario, and throws if it cannot be run as written. */
  @FunctionalInterface
  interface Check {
    ResolvedScenario resolve(ScenarioDraft draft);
  }

  private final ScenarioDraft given;
  private final Check check;
  private final Consumer<ResolvedScenario> install;
  private final Preferences preferences;
  private final SplittableRandom random;
  private final Broker broker;
  // The keys of the user's settings, whether typed or in files, and in whichever scope.
  private final Set<String> settled;
  private final Optional<SafeSettings> safe;
  private final FaultChoices faults;
  // By workload and fault.
  private final Map<List<Object>, Boolean> possible = new HashMap<>();

  /**
   * Makes the space.
   *
   * @param install throws if this machine or the release cannot do it. It is slower
   * @param kinds the faults to draw from
   */
  ScenarioSpace(
      ScenarioDraft given,
      Check check,
      Consumer<ResolvedScenario> install,
      List<FaultKind> kinds,
      Preferences preferences,
      long seed) {
    this.given = given;
    this.check = check;
    this.preferences = preferences;
    this.random = new SplittableRandom(seed);
    this.install = install;
    ResolvedScenario calm = check.resolve(withoutFaults(given));
    install.accept(calm);
    this.broker = calm.broker();
    this.settled =
        calm.scenario().settings().all().stream().map(Setting::key).collect(Collectors.toSet());
    this.safe = broker.ability(SafeSettings.class);
    this.faults = new FaultChoices(kinds, given, preferences, random);
  }

  static ScenarioDraft withoutFaults(ScenarioDraft draft) {
    return draft
        .forFaults(List.of())
        .without(Option.TIMELINE, Option.FAULT_TARGET)
        .with(Option.FAULT, FaultKind.NONE.name());
  }

  /** Refuses, with the last obstacle, options that leave nothing to draw. */
  Draw next() {
    for (int attempt = 1; ; attempt++) {
      try {
        return new Attempt().draw();
      } catch (MqlabException refused) {
        if (attempt == MOST_ATTEMPTS) {
          throw refused;
        }
      }
    }
  }

  /** Plain runs come first: they are quicker, do more work, and leave less to shrink. */
  private double shareOfChoices() {
    return SHARE_OF_CHOICES * Math.min(1, (preferences.runs() + 1.0) / RUNS_TO_FULL_SHARE);
  }

  /** Readers that compete for a queue's messages finish them in any order. */
  private Stream<Choice> ofAnyRun(Scenario calm) {
    boolean alone = broker.consumersSharePartitions() && calm.guarantee().forbidsReordering();
    return Stream.concat(OF_ANY_RUN.stream(), alone ? Stream.of() : OF_READERS.stream());
  }

  private final class Attempt {
    private final Map<String, String> drawn = new LinkedHashMap<>();
    private final List<Object> ingredients = new ArrayList<>();

    Draw draw() {
      take(Choice.of("workload", workloads()));
      Scenario calm = check.resolve(withoutFaults(draft())).scenario();
      List<String> requests = safe.map(it -> it.requests(calm)).orElse(List.of());
      if (!given.has(Option.TIMELINE)) {
        FaultChoices.Drawn some =
            faults.draw(
                requests,
                kind ->
                    possible.computeIfAbsent(
                        List.of(calm.workload(), kind), any -> canRunAlone(kind)));
        drawn.putAll(some.options());
        ingredients.addAll(some.ingredients());
      }
      check.resolve(draft());
      take(QUIET_TIME);
      take(Choice.of("duration", "20s"));
      Stream.concat(ofAnyRun(calm), safe.stream().flatMap(it -> it.choices(calm).stream()))
          .filter(any -> random.nextDouble() < shareOfChoices())
          .forEachOrdered(this::take);
      drawn.put(Option.SEED.key(), String.valueOf(random.nextInt(1_000_000)));
      ResolvedScenario resolved = check.resolve(draft());
      Scenario scenario = resolved.scenario();
      Optional<String> excess = Promises.exceeded(scenario, safe);
      if (excess.isPresent()) {
        throw new BadInputException(excess.get());
      }
      String request = drawn.get(Option.REQUEST.key());
      if (request != null && !safe.orElseThrow().requests(scenario).contains(request)) {
        throw new BadInputException("these clients make no request " + request + ".");
      }
      install.accept(resolved);
      return new Draw(draft(), drawn, ingredients);
    }

    private String[] workloads() {
      return Stream.concat(
              Stream.of(Workload.QUEUE).filter(any -> broker.hasQueues()),
              broker.workloads().stream().map(Workload::name))
          .filter(name -> !given.has(Option.APP))
          .toArray(String[]::new);
    }

    private boolean canRunAlone(FaultKind kind) {
      try {
        install.accept(
            check.resolve(
                withoutFaults(draft()).with(Option.FAULT, new OptionValue(kind.name(), PLACE))));
        return true;
      } catch (MqlabException refused) {
        return false;
      }
    }

    /** Takes one of the alternatives that the user has left open, and that fit what is drawn. */
    private void take(Choice choice) {
      List<Map<String, String>> open = new ArrayList<>(choice.alternatives());
      open.removeIf(it -> it.entrySet().stream().anyMatch(this::isGiven));
      while (!open.isEmpty()) {
        Map<String, String> alternative = preferences.pick(open, random);
        open.remove(alternative);
        drawn.putAll(new TreeMap<>(alternative));
        try {
          check.resolve(
              drawn.containsKey(Option.FAULT.key()) || given.has(Option.TIMELINE)
                  ? draft()
                  : withoutFaults(draft()));
          ingredients.add(alternative);
          return;
        } catch (MqlabException refused) {
          drawn.keySet().removeAll(alternative.keySet());
        }
      }
    }

    /** Whether the user's options would stand over it. */
    private boolean isGiven(Map.Entry<String, String> value) {
      ScenarioDraft alone = ScenarioDraft.EMPTY.withAll(Map.ofEntries(value), PLACE);
      return settled.contains(value.getKey().replaceFirst("^\\w+\\.", ""))
          || alone.overriddenBy(given).equals(ScenarioDraft.EMPTY.overriddenBy(given));
    }

    private ScenarioDraft draft() {
      return given.withAll(drawn, PLACE);
    }
  }
}
