package io.mqlab.etcd;

import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.Map;

/** Takes a test's scenario through the store's resolver and this plug-in's rules. */
final class Scenarios {
  static final EtcdBroker BROKER = new EtcdBroker();

  private Scenarios() {}

  static ResolvedScenario resolve(ScenarioDraft draft, Map<String, String> environment) {
    ResolvedScenario resolved = Resolver.resolve(draft, environment, (target, jar) -> BROKER);
    BROKER.validate(resolved.scenario());
    return resolved;
  }
}
