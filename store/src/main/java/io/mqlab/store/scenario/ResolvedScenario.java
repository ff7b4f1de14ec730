package io.mqlab.store.scenario;

import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.workload.Workload;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A scenario, with the text that it came from.
 *
 * @param classes the plug-in's and those of {@code --client-jar}, for the clients' threads
 * @param workload empty for the queue
 * @param draft every default filled in; it resolves to the same scenario again
 * @param out the run folder, if the user named one
 */
public record ResolvedScenario(
    Scenario scenario,
    Broker broker,
    ClassLoader classes,
    Optional<Workload> workload,
    ScenarioDraft draft,
    Optional<Path> out,
    Secrets secrets) {
  public ResolvedScenario into(Path folder) {
    return new ResolvedScenario(
        scenario, broker, classes, workload, draft, Optional.of(folder), secrets);
  }

  /** Whether the user has let faults strike a cluster of their own. */
  public boolean allowsFaults() {
    return draft.get(Option.ALLOW_FAULTS).filter(it -> OptionReader.yesOrNo(it.text())).isPresent();
  }

  /** The options and the given settings, as a report may show them. */
  public Map<String, String> describe(Map<String, String> settingsInForce) {
    Map<String, String> shown = new LinkedHashMap<>();
    Secrets.replacedByReferences(draft)
        .options()
        .forEach(
            (option, value) -> {
              if (option != Option.OUT && !option.flagOnly()) {
                shown.put("run." + option.key(), value.text().replace("\n", ", "));
              }
            });
    settingsInForce.forEach(
        (name, value) ->
            shown.put(name, Secrets.isSecret(name, value) ? Secrets.HIDDEN : secrets.scrub(value)));
    return shown;
  }
}
