package io.mqlab.engine;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.result.Progress;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Resolved;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * One run, ready to go.
 *
 * @param id carried by each of its messages
 * @param interrupted whether the user has asked to stop early
 */
record Run(
    Resolved resolved,
    long id,
    RunFolder folder,
    Progress.Listener progress,
    BooleanSupplier interrupted,
    Controls.StressSearch stressSearch,
    Clock clock) {

  Scenario scenario() {
    return resolved.scenario();
  }

  Broker broker() {
    return resolved.broker();
  }

  List<String> hostNames() {
    return Deployed.hostNames(broker(), scenario());
  }

  String hexId() {
    return HexFormat.of().toHexDigits(id);
  }

  /** What the names of its topics and groups start with. */
  String name() {
    return "mqlab-" + hexId();
  }

  /** Brokers' errors are quoted, so all that is recorded of them passes through this. */
  String scrub(String text) {
    return resolved.secrets().scrub(text);
  }
}
