package io.mqlab.api.deploy;

import io.mqlab.api.scenario.Scenario;
import java.util.List;

/**
 * The ability of a broker whose started cluster other programs can use, under {@code mqlab up} or
 * {@code --app}. Its deployments implement {@link Deployment#open}.
 */
public interface OutsideClients {
  /** The usual port at which clients first connect. */
  int usualPort();

  /** The host of the first address, whose port {@code --port} fixes. */
  default String firstHost() {
    return "n1";
  }

  /**
   * The scenario with the settings that clients need if they keep their usual defaults. The user's
   * own stand over those, and one that would have no effect is refused.
   *
   * @param topics those that {@link OpenCluster#create} will be given
   */
  default Scenario prepare(Scenario scenario, List<String> topics) {
    return scenario;
  }
}
