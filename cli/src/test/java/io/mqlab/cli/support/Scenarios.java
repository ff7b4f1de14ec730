package io.mqlab.cli.support;

import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.engine.PlugIns;
import io.mqlab.engine.record.DisconnectionFindings;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.lab.fetch.Downloads;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes a test's scenario through the steps that a command would. */
public final class Scenarios {
  private Scenarios() {}

  public static OptionValue value(String text) {
    return new OptionValue(text, "the test");
  }

  /** Reads the text as a scenario file in the folder. */
  public static ScenarioDraft read(Path folder, String text) throws IOException {
    return ScenarioFile.read(Files.writeString(folder.resolve("s.yaml"), text));
  }

  static ResolvedScenario resolve(ScenarioDraft draft) {
    return Resolver.resolve(draft, Map.of(), PlugIns::serving);
  }

  /** Resolves it, and holds it to its plug-in's rules. */
  public static Scenario check(ScenarioDraft draft) {
    ResolvedScenario resolved = resolve(draft);
    resolved.broker().validate(resolved.scenario());
    return resolved.scenario();
  }

  static Installation install(Scenario scenario, Cache cache) {
    return PlugIns.serving(scenario.target(), Optional.empty())
        .install(scenario, new Downloads(cache, progress -> {}, () -> false));
  }

  /** What the session would say now of its clients' disconnections. */
  public static List<String> disconnections(MessageSession session) {
    return DisconnectionFindings.of(
            session.ability(Disconnections.class).orElseThrow(), Instant.now(), List.of())
        .stream()
        .map(Finding::evidence)
        .toList();
  }

  /** Opens a session on the running cluster that the draft names. */
  public static MessageSession connect(ScenarioDraft draft, String runName) {
    ResolvedScenario resolved = resolve(draft);
    Scenario scenario = resolved.scenario();
    return (MessageSession)
        resolved.broker().connect(scenario, (Target.Running) scenario.target(), runName);
  }
}
