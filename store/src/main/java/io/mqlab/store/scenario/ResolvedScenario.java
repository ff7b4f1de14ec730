package io.mqlab.store.scenario;

import io.mqlab.ability.Durability;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.ClientReleases;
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
 * @param out the run folder, if the user named one
 */
public record ResolvedScenario(
    Scenario scenario,
    Broker broker,
    ClassLoader classes,
    Optional<Workload> workload,
    OptionReader options,
    Optional<Path> out,
    Secrets secrets) {
  public ResolvedScenario into(Path folder) {
    return new ResolvedScenario(
        scenario, broker, classes, workload, options, Optional.of(folder), secrets);
  }

  public ResolvedScenario with(Scenario changed) {
    return new ResolvedScenario(changed, broker, classes, workload, options, out, secrets);
  }

  /** With the jars of any --client-version, which come from the cache once they are fetched. */
  public ResolvedScenario withClientJars(Artifacts artifacts) {
    return scenario.clientRelease().isEmpty()
        ? this
        : with(
            scenario.withClients(
                broker.ability(ClientReleases.class).orElseThrow().install(scenario, artifacts)));
  }

  /** With every default filled in. It resolves to the same scenario again. */
  public ScenarioDraft draft() {
    return options.completed();
  }

  /**
   * An option's value, or the default in its definition. Only what a plug-in must see needs a place
   * in {@link Scenario}.
   */
  public <T> T get(Option option, Class<T> type) {
    return options.get(option, type);
  }

  /** The user's cluster may have fewer nodes than the promise takes, which shows only now. */
  public void checkDurability(Map<String, String> settingsInForce) {
    if (options
        .optional(Option.DURABILITY, Durability.Level.class)
        .equals(Optional.of(Durability.Level.REPLICATED))) {
      broker
          .ability(Durability.class)
          .flatMap(it -> it.promise(settingsInForce))
          .filter(it -> !it.replicated())
          .ifPresent(
              it -> {
                throw options.problem(
                    Option.DURABILITY,
                    "on this cluster an acknowledgement promises " + it.text() + ".");
              });
    }
  }

  /** Lets libraries find the {@link #classes} on this thread, and on those that it starts. */
  public void useClasses() {
    Thread.currentThread().setContextClassLoader(classes);
  }

  /** The options and the given settings, as a report may show them. */
  public Map<String, String> describe(Map<String, String> settingsInForce) {
    Map<String, String> shown = new LinkedHashMap<>();
    ScenarioDraft safe = draft().forRecord();
    safe.options()
        .forEach(
            (option, value) -> shown.put("run." + option.key(), value.text().replace("\n", ", ")));
    settingsInForce.forEach(
        (name, value) ->
            shown.put(name, Secrets.isSecret(name, value) ? Secrets.HIDDEN : secrets.scrub(value)));
    return shown;
  }
}
