package io.mqlab.engine.cluster;

import io.mqlab.api.broker.Broker;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Scenario;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a started cluster runs at first, and after the fault rolling-restart. */
public record Releases(Installation first, @Nullable Installation upgrade) {
  public static Releases install(Broker broker, Scenario scenario, Artifacts artifacts) {
    return new Releases(
        broker.install(scenario, artifacts),
        scenario.upgraded().map(it -> broker.install(it, artifacts)).orElse(null));
  }

  public List<Installation> all() {
    return Stream.concat(Stream.of(first), Stream.ofNullable(upgrade)).toList();
  }
}
