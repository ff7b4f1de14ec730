package io.mqlab.study.hunt;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** Draws a run's faults: a few, each from another family, so that no large family crowds it. */
record FaultChoices(
    List<FaultKind> kinds, ScenarioDraft given, Preferences preferences, RandomGenerator random) {
  private static final int MOST_FAMILIES = 4;

  /** One way to strike: a fault, with its kind of request if it takes one. */
  record Strike(FaultKind kind, Optional<String> request) {}

  record Drawn(Map<String, String> options, List<Strike> ingredients) {}

  private enum Family {
    PROCESS,
    PARTITION,
    LINK,
    REQUEST,
    DISK,
    CLIENT,
    /** What an operator does on purpose. */
    OPERATION
  }

  Drawn draw(List<String> requests, Predicate<FaultKind> possible) {
    Map<Family, List<Strike>> families =
        kinds.stream()
            .flatMap(kind -> strikes(kind, requests).stream())
            .collect(
                Collectors.groupingBy(
                    it -> familyOf(it.kind()), LinkedHashMap::new, Collectors.toList()));
    List<List<Strike>> left = new ArrayList<>(families.values());
    List<Strike> chosen = new ArrayList<>();
    // To start a cluster costs as much as several faults, so while there is much to try, it takes
    // many.
    boolean exploring =
        left.stream()
                .flatMap(List::stream)
                .filter(it -> preferences.isUntried(it) && possible.test(it.kind()))
                .count()
            > left.size();
    int wanted = exploring ? MOST_FAMILIES : 1 + random.nextInt(MOST_FAMILIES);
    while (wanted > 0 && !left.isEmpty()) {
      List<Strike> family = Preferences.pick(left, this::weight, random);
      Strike strike = preferences.pick(family, random);
      boolean taken = possible.test(strike.kind());
      if (taken) {
        wanted--;
        chosen.add(strike);
        if (exploring && strike.request().isPresent()) {
          // They share the run's --request, and leave the cluster nothing to recover from.
          family.stream()
              .filter(it -> it.request().equals(strike.request()) && !it.equals(strike))
              .forEach(chosen::add);
        }
      }
      family.remove(strike);
      left.removeIf(it -> it.isEmpty() || (taken && it.equals(family)));
    }
    if (chosen.isEmpty()) {
      // The refusal of the scenario then says why.
      chosen.add(new Strike(kinds.get(0), Optional.empty()));
    }
    chosen.addAll(stillNeeded(chosen, requests));
    Map<String, String> options = new LinkedHashMap<>();
    options.put(
        Option.FAULT.key(),
        chosen.stream().map(it -> it.kind().name()).collect(Collectors.joining(",")));
    chosen.forEach(it -> it.request().ifPresent(name -> options.put(Option.REQUEST.key(), name)));
    return new Drawn(options, chosen);
  }

  /** An option such as --to-version is refused without a fault that reads it. */
  private List<Strike> stillNeeded(List<Strike> chosen, List<String> requests) {
    List<FaultKind> present = new ArrayList<>(chosen.stream().map(Strike::kind).toList());
    List<Strike> added = new ArrayList<>();
    for (FaultKind kind : kinds) {
      int read = given.forFaults(present).options().size();
      present.add(kind);
      if (given.forFaults(present).options().size() > read) {
        added.add(strikes(kind, requests).get(0));
      } else {
        present.remove(present.size() - 1);
      }
    }
    return added;
  }

  private double weight(List<Strike> family) {
    return family.stream().mapToDouble(preferences::weight).max().orElse(0);
  }

  private List<Strike> strikes(FaultKind kind, List<String> requests) {
    return kind.needs(Need.REQUESTS) && !given.has(Option.REQUEST) && !requests.isEmpty()
        ? requests.stream().map(name -> new Strike(kind, Optional.of(name))).toList()
        : List.of(new Strike(kind, Optional.empty()));
  }

  /** Whether the one could do what the other did. Only a power cut takes just what is unsynced. */
  static boolean standsFor(FaultKind one, FaultKind other) {
    return familyOf(one) == familyOf(other)
        && one.losesData() == other.losesData()
        && (one.needs(Need.POWER_CUT) || !other.needs(Need.POWER_CUT));
  }

  private static Family familyOf(FaultKind kind) {
    if (kind.needs(Need.REQUESTS)) {
      return Family.REQUEST;
    } else if (kind.strikesClient()) {
      return Family.CLIENT;
    } else if (kind.losesData() || kind.needs(Need.VOLUME)) {
      return Family.DISK;
    } else if (kind.has(FaultKind.Trait.RUNS_ITS_COURSE)) {
      return Family.OPERATION;
    }
    return kind.needs(Need.PARTITION)
        ? Family.PARTITION
        : kind.onNetwork() ? Family.LINK : Family.PROCESS;
  }
}
