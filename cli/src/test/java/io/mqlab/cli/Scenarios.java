package io.mqlab.cli;

import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.result.Finding;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.engine.Brokers;
import io.mqlab.lab.Cache;
import io.mqlab.lab.Downloads;
import io.mqlab.store.scenario.Draft;
import io.mqlab.store.scenario.Resolved;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.store.scenario.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Takes a test's scenario through the steps that a command would. */
final class Scenarios {
  private Scenarios() {}

  static Value value(String text) {
    return new Value(text, "the test");
  }

  /** Reads the text as a scenario file in the folder. */
  static Draft read(Path folder, String text) throws IOException {
    return ScenarioFile.read(Files.writeString(folder.resolve("s.yaml"), text));
  }

  static Resolved resolve(Draft draft) {
    return Resolver.resolve(draft, Map.of(), Brokers::serving);
  }

  /** Resolves it, and holds it to its plug-in's rules. */
  static Resolved check(Draft draft, Map<String, String> environment) {
    Resolved resolved = Resolver.resolve(draft, environment, Brokers::serving);
    resolved.broker().validate(resolved.scenario());
    return resolved;
  }

  static Scenario check(Draft draft) {
    return check(draft, Map.of()).scenario();
  }

  static Installation install(Scenario scenario, Cache cache) {
    return Brokers.serving(scenario.target())
        .install(scenario, new Downloads(cache, progress -> {}, () -> false));
  }

  /** What the session would say now of its clients' disconnections. */
  static List<String> disconnections(MessageSession session) {
    return session.ability(Remarks.class).orElseThrow().findings(Instant.now()).stream()
        .filter(it -> it.rule().equals("client-disconnected"))
        .map(Finding::evidence)
        .toList();
  }

  /** Opens a session on the running cluster that the draft names. */
  static MessageSession connect(Draft draft, String runName) {
    Resolved resolved = resolve(draft);
    Scenario scenario = resolved.scenario();
    return (MessageSession)
        resolved.broker().connect(scenario, (Target.Running) scenario.target(), runName);
  }
}
