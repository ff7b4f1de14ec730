package io.mqlab.study.hunt;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.scenario.CatalogEntry;
import io.mqlab.store.scenario.KnownBug;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Finds the entries of the catalogue that a failure is like. That is a likeness, and no proof. */
record KnownFailures(List<CatalogEntry> entries) {
  /**
   * The failure is the rules of the run's critical findings, and the faults those that it needs.
   */
  List<String> like(RunResult run, Collection<String> failure, Collection<FaultKind> faults) {
    return entries.stream()
        .filter(it -> text(it.scenario(), Option.TARGET, "").equals(run.target()))
        .filter(
            it ->
                text(it.scenario(), Option.WORKLOAD, "queue")
                    .equals(run.settings().getOrDefault("run.workload", "queue")))
        .filter(it -> !Collections.disjoint(it.expected(), failure))
        .filter(it -> it.bug().isPresent() ? hasBug(run, it, faults) : hasSettings(run, it))
        .map(CatalogEntry::name)
        .toList();
  }

  private static boolean hasBug(RunResult run, CatalogEntry entry, Collection<FaultKind> faults) {
    KnownBug bug = entry.bug().orElseThrow();
    // A fix names the side that has the bug.
    boolean ofClient = entry.fix().has(Option.CLIENT_VERSION);
    boolean ofBroker = !ofClient || entry.fix().has(Option.BROKER_VERSION);
    boolean affected =
        (ofClient && bug.affects(run.client()))
            || (ofBroker && bug.affects(run.environment().getOrDefault("broker", "")));
    return affected
        && entry.scenario().faults().stream()
            .allMatch(needed -> faults.stream().anyMatch(it -> FaultChoices.standsFor(it, needed)));
  }

  /** Whether the run has the entry's own value for all that the fix changes. */
  private static boolean hasSettings(RunResult run, CatalogEntry entry) {
    return !entry.fix().settings().isEmpty()
        && entry.fix().settings().keySet().stream()
            .allMatch(
                name -> {
                  OptionValue unsafe = entry.scenario().settings().get(name);
                  return unsafe != null && unsafe.text().equals(run.settings().get(name));
                });
  }

  private static String text(ScenarioDraft draft, Option option, String otherwise) {
    return draft.get(option).map(OptionValue::text).orElse(otherwise);
  }
}
