package io.mqlab.engine;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.result.run.Progress;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ResolvedScenario;
import java.util.HexFormat;
import java.util.function.BooleanSupplier;

/**
 * One run, ready to go.
 *
 * @param id carried by each of its messages
 * @param interrupted whether the user has asked to stop early
 */
public record Run(
    ResolvedScenario resolved,
    long id,
    RunFolder folder,
    Progress.Listener progress,
    BooleanSupplier interrupted,
    Clock clock) {

  public Scenario scenario() {
    return resolved.scenario();
  }

  public Broker broker() {
    return resolved.broker();
  }

  public String hexId() {
    return HexFormat.of().toHexDigits(id);
  }

  /** What the names of its topics and groups start with. */
  public String name() {
    return "mqlab-" + hexId();
  }

  /** Brokers' errors are quoted, so all that is recorded of them passes through this. */
  public String scrub(String text) {
    return resolved.secrets().scrub(text);
  }

  public void note(String text) {
    progress.note(text);
  }
}
