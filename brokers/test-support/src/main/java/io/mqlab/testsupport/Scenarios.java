package io.mqlab.testsupport;

import io.mqlab.api.Names;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/**
 * Takes a test's scenario through the store's resolver and the rules of the one plug-in on the
 * class path.
 */
public final class Scenarios {
  public static final Broker BROKER = ServiceLoader.load(Broker.class).findFirst().orElseThrow();

  private Scenarios() {}

  /** Reads the text as a scenario file in the folder. */
  public static ScenarioDraft read(Path folder, String text) throws IOException {
    return ScenarioFile.read(Files.writeString(folder.resolve("s.yaml"), text));
  }

  public static ResolvedScenario resolve(ScenarioDraft draft, Map<String, String> environment) {
    ResolvedScenario resolved = Resolver.resolve(draft, environment, (target, jar) -> BROKER);
    BROKER.validate(resolved.scenario());
    return resolved;
  }

  public static Scenario check(ScenarioDraft draft) {
    return resolve(draft, Map.of()).scenario();
  }

  /** The draft that flags of the form {@code --key=value} make. */
  public static ScenarioDraft flags(String... flags) {
    ScenarioDraft draft = ScenarioDraft.EMPTY;
    for (String flag : flags) {
      String[] parts = flag.substring(2).split("=", 2);
      draft =
          parts[0].equals("set")
              ? draft.withAssignment(parts[1], "--set")
              : draft.with(Names.parse(Option.class, "flag", parts[0]), parts[1]);
    }
    return draft;
  }

  public static List<String> inForce(ResolvedScenario resolved) {
    return resolved.scenario().settings().all().stream()
        .map(it -> it.name() + "=" + it.value())
        .toList();
  }
}
